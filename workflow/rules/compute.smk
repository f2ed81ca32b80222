"""The rules that become cluster jobs. Their real output is the store, which no rule declares,
because Snakemake deletes the outputs of failed and repeated jobs."""


def threads_for(job):
    if workflow.is_main_process and not workflow.local_exec:
        return needs(job).threads
    # Snakemake lowers this to its --cores, which inside a cluster job are all of the node's.
    if workflow.is_main_process:
        return min(usable_cores(), session.cores_of(job))
    return usable_cores()


rule simulate_shard:
    output:
        str(PLAN.receipt("{job}")),
    params:
        name="{job}",
    threads: lambda wildcards: threads_for(wildcards.job)
    resources:
        mem_mb=lambda wildcards, attempt: needs(wildcards.job).megabytes(attempt),
        runtime=lambda wildcards, attempt: needs(wildcards.job).minutes(attempt),
    shell:
        "exec {JOB:q} simulate_shard {wildcards.job:q} {threads}"


rule advance_search:
    input:
        lambda wildcards: PLAN.receipts_before(wildcards.job),
    output:
        str(PLAN.receipt("{job}")),
    wildcard_constraints:
        job=f"{LEG}.+",
    params:
        name="{job}",
    threads: lambda wildcards: threads_for(wildcards.job)
    resources:
        mem_mb=lambda wildcards, attempt: needs(wildcards.job).megabytes(attempt),
        runtime=lambda wildcards, attempt: needs(wildcards.job).minutes(attempt),
    shell:
        "exec {JOB:q} advance_search {wildcards.job:q} {threads}"


rule confirm_best:
    input:
        session.receipts if workflow.is_main_process else [],
    output:
        str(PLAN.receipt(CONFIRMATION)),
    params:
        name=CONFIRMATION,
    threads: lambda wildcards: threads_for(CONFIRMATION)
    resources:
        mem_mb=lambda wildcards, attempt: needs(CONFIRMATION).megabytes(attempt),
        runtime=lambda wildcards, attempt: needs(CONFIRMATION).minutes(attempt),
    shell:
        "exec {JOB:q} confirm_best {threads}"


ruleorder: confirm_best > advance_search > simulate_shard
