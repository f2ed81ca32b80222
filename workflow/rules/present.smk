"""The short rules, which run beside the main process."""


localrules:
    all,
    reduce_maps,
    check_claims,
    draw_figures,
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
        session.conclusions,
        session.figures,
        session.outputs.study,
        session.outputs.report,


rule reduce_maps:
    input:
        session.receipts,
    output:
        PLAN.summary,
        session.maps,
        report(str(session.outputs.study), category="Study"),
    shell:
        "exec {JOB:q} reduce_maps"


rule check_claims:
    input:
        session.maps,
    output:
        report(str(session.outputs.claims), category="Study"),
    # It is brief, and need not keep the figures waiting for a core.
    threads: 0
    shell:
        "exec {JOB:q} check_claims"


rule draw_figures:
    input:
        session.maps,
    output:
        [
            report(str(path), category="Figures") if path.suffix == ".png" else path
            for path in session.figures
        ],
    threads: min(8, usable_cores())
    shell:
        "exec {JOB:q} draw_figures {threads}"


rule write_report:
    input:
        PLAN.summary,
        session.outputs.study,
        session.conclusions,
        session.figures,
    output:
        session.outputs.report,
    shell:
        "exec {JOB:q} write_report"
