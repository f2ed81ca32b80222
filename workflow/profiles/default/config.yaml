# Snakemake reads this on every call. For the root Snakefile, profiles/default links here.
nolock: true # laser-rc locks the results folder itself, with a lock that a killed run gives up
rerun-incomplete: true
scheduler: greedy
