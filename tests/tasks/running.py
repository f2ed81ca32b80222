import laser_rc


def one_map(tmp_path, task, parameters=None, report=False, **sweep):
    """The map of one sweep of one task: by default on eight taps, at one seed."""
    study = {
        "seeds": 1,
        "baselines": sweep.pop("baselines", []),
        "parameters": parameters or {"model": "taps", "nodes": 8},
        "tasks": {"task": task},
        "sweeps": {"map": {"task": "task"} | sweep},
    }
    maps = laser_rc.run(study, results=tmp_path, progress=False, cores=1, report=report)
    return maps["map"].to_dataset()
