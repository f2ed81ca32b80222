"""The `laser-rc` command."""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from laser_rc import __version__
from laser_rc.jobs.plan import STUDY_VARIABLE
from laser_rc.machine import collect_garbage_seldom, usable_cores
from laser_rc.report.outputs import Outputs, find_store
from laser_rc.report.ownership import check_owner
from laser_rc.report.stale import clear_partial_figures
from laser_rc.study.grids import Grids
from laser_rc.study.lasers import characteristics, in_words
from laser_rc.study.loading import find_study, shipped
from laser_rc.study.outlook import Outlook
from laser_rc.validation import InputError

_STARTER_FILES = {"starter.yaml": "study.yaml", "study.schema.json": "study.schema.json"}


def _init(options: argparse.Namespace) -> None:
    study = options.folder / "study.yaml"
    if study.exists():
        raise InputError(f"{study} exists; move it away or give another folder")
    options.folder.mkdir(parents=True, exist_ok=True)
    for source, name in _STARTER_FILES.items():
        shutil.copyfile(shipped("config") / source, options.folder / name)
    print(f"Wrote {study}. Edit it, then: laser-rc run {study}")


def _run(options: argparse.Namespace) -> None:
    from laser_rc.jobs.quiet import run_snakemake

    study = find_study(options.study)
    command = [*options.snakemake, "--snakefile", str(shipped("workflow") / "Snakefile")]
    if options.slurm:
        if options.cores != "all":
            raise InputError("--cores has no effect with --slurm; set shard_cores in the study")
        command += ["--profile", str(shipped("workflow") / "profiles" / "slurm")]
    else:
        command += ["--cores", str(usable_cores()) if options.cores == "all" else options.cores]
    given = {key: getattr(options, key) for key in ("results", "store", "scheduler")}
    if config := [f"{key}={value}" for key, value in given.items() if value is not None]:
        command += ["--config", *config]
    # With --configfile, Snakemake would read the file first and word its faults less well.
    os.environ[STUDY_VARIABLE] = str(study)
    sys.exit(run_snakemake(command))


def _progress(options: argparse.Namespace) -> tuple[Grids, dict[str, Any]]:
    grids = Grids.read(options.study)
    work = grids.work(find_store(options.results, options.store))
    outlook = Outlook(grids, work)
    for damage in outlook.damage:
        print(f"laser-rc: {damage}", file=sys.stderr)
    return outlook.grids, {**outlook.summary(), "jobs": outlook.count_jobs()}


def _plan(options: argparse.Namespace) -> None:
    grids, summary = _progress(options)
    summary |= {"readings": grids.readings(), "lasers": characteristics(grids)}
    lines = [
        f"runs            {summary['total']:,}",
        f"already stored  {summary['done']:,}",
        f"to score        {summary['unscored']:,}",
        f"core-hours      {summary['core_hours']:.3g}",
        f"to be stored    {summary['bytes'] / 1e9:.3g} GB in {summary['files']:,} files",
        f"jobs            {summary['jobs']:,}",
        *(f"read            {reading}" for reading in summary["readings"]),
        *(f"laser           {name}: {in_words(each)}" for name, each in summary["lasers"].items()),
    ]
    print(json.dumps(summary) if options.json else "\n".join(lines))


def _status(options: argparse.Namespace) -> None:
    grids, summary = _progress(options)
    lines = [
        f"{grids.study.name}: {summary['done']:,} of {summary['total']:,} runs done "
        f"({summary['done'] * 100 // summary['total']}%), {summary['unscored']:,} to score, "
        f"about {summary['core_hours']:.2g} core-hours left",
        *(
            f"search {name}: {search['done']:,} of {search['generations']:,} generations"
            for name, search in summary.get("searches", {}).items()
        ),
    ]
    if options.draw:
        from laser_rc.report.plots.figures import save_figure
        from laser_rc.report.searches import draw_searches_so_far
        from laser_rc.runs.evaluate import read_scores
        from laser_rc.study.maps import make_maps

        outputs = Outputs.of(options.results, grids.study.name)
        check_owner(outputs, grids.file)
        clear_partial_figures(outputs, grids.study)
        store = find_store(options.results, options.store)
        maps = make_maps(grids, read_scores(grids.trials, store, partial=True))
        for name in maps:
            save_figure(grids.study, name, maps, [outputs.partial_figure(name)])
        draw_searches_so_far(outputs, grids)
        summary["figures"] = str(outputs.partial)
        lines.append(f"The maps so far are in {outputs.partial}")
    print(json.dumps(summary) if options.json else "\n".join(lines))


def _prune(options: argparse.Namespace) -> None:
    from laser_rc.study.prune import find_unused, size_of

    store = find_store(options.results, options.store)
    unused = {path: size_of(path) for path in find_unused(map(Grids.read, options.studies), store)}
    for path, size in unused.items():
        print(f"{size / 1e6:10.1f} MB  {path}")
    print(f"{len(unused):,} entries, {sum(unused.values()) / 1e9:.3g} GB, are not needed.")
    if not unused:
        return
    if options.yes or (sys.stdin.isatty() and input("Remove them? [y/N] ").lower() in ("y", "yes")):
        for path in unused:
            store.discard(path)
        print(f"Removed {sum(not path.exists() for path in unused):,}.")
    else:
        print("Nothing was removed; --yes removes them without asking.")


def _export(options: argparse.Namespace) -> None:
    from laser_rc.report.drive_files import write_drive
    from laser_rc.report.export import export
    from laser_rc.study.drives import Drive

    at = dict(choice.partition("=")[::2] for choice in options.at)
    is_drive, store = options.sample_rate is not None, find_store(options.results, options.store)
    grid = Grids.read(options.study, with_recordings=not is_drive).stored_grid(options.sweep, store)
    if is_drive:
        drive = Drive.of(grid, options.sample_rate, at)
        write_drive(drive, options.target)
        print(f"Wrote {options.target}: {drive.summary()}")
    else:
        export(grid, store, options.target, at)
        print(f"Wrote {options.target}")


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"give 'all' or a number from 1, not {text!r}")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "laser-rc", description="Reservoir computing with small, noisy lasers."
    )
    parser.add_argument("--version", action="version", version=f"laser-rc {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any, meaning: str, *, study: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(action.__name__[1:], help=meaning, description=meaning)
        sub.set_defaults(action=action)
        if study:
            sub.add_argument("study", help="a study's file, or paper, quick, readings or beyond")
        if action is not _init:
            sub.add_argument("--results", metavar="DIR", help="default: results")
            sub.add_argument("--store", metavar="DIR", help="default: responses, under the results")
        return sub

    init = command(_init, "write a commented study.yaml and its schema", study=False)
    init.add_argument("folder", nargs="?", type=Path, default=Path())

    run = command(_run, "run or resume a study; arguments after -- go to Snakemake")
    run.add_argument("--cores", type=_cores, default="all", help="default: all")
    run.add_argument("--slurm", action="store_true", help="submit the work as SLURM jobs")
    run.add_argument(
        "--scheduler", metavar="ADDRESS", help="a dask scheduler, or its scheduler file"
    )

    plan = command(_plan, "estimate what is left of a study")
    status = command(_status, "show a study's progress")
    status.add_argument("--draw", action="store_true", help="draw the maps so far")
    for each in plan, status:
        each.add_argument("--json", action="store_true", help="print one JSON object")

    prune = command(
        _prune, "remove the cubes and searches that none of these studies uses", study=False
    )
    prune.add_argument("studies", nargs="+", metavar="study")
    prune.add_argument("--yes", action="store_true", help="do not ask")

    export = command(_export, "write a sweep's responses, one run, or the drive of a cell")
    export.add_argument("sweep", help="a sweep, or a search for its winner")
    export.add_argument(
        "target",
        type=Path,
        help=".zarr for a sweep, .nc or .mat for a run, .csv or .mat for a drive",
    )
    export.add_argument(
        "--sample-rate",
        metavar="RATE",
        help="write the drive for a waveform generator, at this rate",
    )
    export.add_argument(
        "--at", action="append", default=[], metavar="AXIS=VALUE", help="fix an axis"
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    end = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
    options = _parser().parse_args(words[:end], argparse.Namespace(snakemake=words[end + 1 :]))
    collect_garbage_seldom()
    try:
        options.action(options)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (InputError, OSError) as error:
        print(f"laser-rc: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
