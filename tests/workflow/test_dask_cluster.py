import json
import os
import shutil

import numpy as np
import pytest
from distributed import Security

import laser_rc
from laser_rc.validation import InputError
from tests.equations.test_own_models import own_study
from tests.lab import ROOT, long_study, small_study, wait_until
from tests.recorded import bench

pytestmark = pytest.mark.slow

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def start_cluster(lab, *options, env=None, workers=2):
    """A scheduler and its worker processes; gives the address and the workers."""
    file = lab.folder / "scheduler.json"
    common = (*ON_LOOPBACK, "--scheduler-file", file, *options)
    lab.start("dask", "scheduler", "--port", 0, *common, env=env)
    worker = ("dask", "worker", "--nthreads", 1, "--no-nanny", "--local-directory", "scratch")
    started = [lab.start(*worker, *common, env=env) for _ in range(workers)]
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    wait_until(lambda: all("Registered to" in each.log.read_text() for each in started))
    return json.loads(file.read_text())["address"], started


def test_cluster__gives_the_local_map_although_a_worker_is_killed(lab):
    lab.write(long_study())
    address, workers = start_cluster(lab)
    process = lab.start_snakemake("--config", f"scheduler={address}", cores=1)
    wait_until(lambda: len(lab.cubes()) >= 4)
    workers[0].kill()
    lab.finish(process)
    assert "Remove worker" in (lab.folder / "output-0.log").read_text()
    lab.assert_map_is_right(long_study())
    assert len(lab.cubes()) <= 16 + 2


def test_scheduler_file__works_with_dasks_tls_settings(lab):
    keys = Security.temporary()
    certificate, key = lab.folder / "cert.pem", lab.folder / "key.pem"
    certificate.write_text(keys.tls_client_cert)
    key.write_text(keys.tls_client_key)
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": certificate}
    for role in "SCHEDULER", "WORKER", "CLIENT":
        settings |= {f"TLS__{role}__CERT": certificate, f"TLS__{role}__KEY": key}
    env = os.environ | {f"DASK_DISTRIBUTED__COMM__{name}": str(v) for name, v in settings.items()}

    address, _ = start_cluster(lab, "--protocol", "tls", env=env)
    assert address.startswith("tls://")
    lab.write(small_study())
    lab.command("run", "study.yaml", "--scheduler", "scheduler.json", env=env)
    lab.assert_map_is_right(small_study())
    assert "Receive client connection" in (lab.folder / "output-0.log").read_text()


def test_worker_with_other_code__is_refused_and_stores_nothing(lab):
    package = lab.folder / "other/laser_rc"
    shutil.copytree(ROOT / "src/laser_rc", package)
    (package / "version.py").write_text((package / "version.py").read_text().replace('"0.', '"9.'))
    address, _ = start_cluster(lab, env=os.environ | {"PYTHONPATH": str(package.parent)}, workers=1)
    with pytest.raises(InputError, match=r"a worker has another laser-rc \(9\."):
        laser_rc.run(small_study(), results=lab.results, scheduler=address)
    assert not [*lab.cubes(), *lab.store.scores.glob("*")]


def test_scheduler_without_workers__says_so_and_then_stops(lab):
    address, _ = start_cluster(lab, workers=0)
    lab.write(small_study(worker_minutes=0.01))
    output = lab.command("run", "study.yaml", "--scheduler", address, succeeds=False)
    assert "has no workers; waiting" in output
    assert "has had no workers for 0.01 minutes; start some" in output


@pytest.mark.system
def test_recording_and_own_equations__travel_to_the_workers(lab):
    np.save(lab.folder / "scope.npy", bench.scope(bench.laser_run()[1]))
    address, _ = start_cluster(lab, workers=1)
    found = laser_rc.run(lab.write(bench.study()), store=lab.folder / "other", scheduler=address)
    assert found["map"].to_dataset().identical(lab.compute(bench.study())["map"])
    own = lab.write(own_study(lab), "own")
    found = laser_rc.run(own, store=lab.folder / "other", scheduler=address)
    assert found.identical(laser_rc.run(own, results=lab.results))
