"""The short rules, which run beside the main process."""


localrules:
    all,
    reduce_maps,
    write_report,


onstart:
    session.start(log)
    if workflow.local_exec:
        # The limit on submissions protects clusters. Here its timer only delays the exit by 1 s.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    session.finish(succeeded=True)


onerror:
    session.finish(succeeded=False)


rule all:
    input:
        session.receipts,
        PLAN.summary,
        session.maps,
        session.claims,
        CONFIRMATIONS,
        session.figures,
        session.outputs.study,
        session.outputs.report,


rule reduce_maps:
    input:
        session.receipts,
    output:
        PLAN.summary,
        session.maps,
        [report(str(path), category="Study") for path in (session.outputs.study, *session.claims)],
    shell:
        "exec {JOB:q} reduce_maps"


rule write_report:
    input:
        PLAN.summary,
        session.maps,
        session.outputs.study,
        session.claims,
        CONFIRMATIONS,
    output:
        [
            report(str(path), category="Figures") if path.suffix == ".png" else path
            for path in session.figures
        ],
        session.outputs.report,
    threads: min(8, usable_cores())
    shell:
        "exec {JOB:q} write_report {threads}"
