# Each shard becomes one SLURM job, with the cores, memory and time that it needs.
executor: slurm

# Your site's names go here. Left out, SLURM's defaults apply.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

jobs: 50 # in the queue at once
retries: 2 # each with twice the time and memory, and only for the runs that are missing
keep-going: true
local-cores: 2
latency-wait: 60 # shared file systems show files late
seconds-between-status-checks: 10
slurm-status-command: squeue # so that the plugin does not ask for accounting
