"""The short rule, which runs beside the main process."""


localrules:
    all,
    reduce_maps,


onstart:
    session.start(log)
    if workflow.local_exec:
        # The limit on submissions protects clusters. Here its timer only delays the exit by 1 s.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    session.finish(succeeded=True)


onerror:
    session.finish(succeeded=False)


RECEIPTS = session.receipts + [PLAN.receipt(CONFIRMATION)] * session.confirms
CATEGORIES = {".png": "Figures", ".yaml": "Study"}


def for_snakemakes_report(path):
    category = "Study" if path == session.outputs.claims else CATEGORIES.get(path.suffix)
    return report(str(path), category=category) if category else path


rule all:
    input:
        RECEIPTS,
        PLAN.summary,
        session.files,
        session.outputs.report,


rule reduce_maps:
    input:
        RECEIPTS,
    output:
        PLAN.summary,
        [for_snakemakes_report(path) for path in session.files],
        session.outputs.report,
    threads: min(8, usable_cores())
    shell:
        "exec {JOB:q} reduce_maps {threads}"
