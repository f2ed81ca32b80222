"""Time and memory to read one column of a 400 MB CSV, against a plain pandas.read_csv."""

import io
import json
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import python_output, show
from tests.lab import ROOT

SIZE = 400_000_000
READERS = {
    "pandas.read_csv": "values = pandas.read_csv(path)['light']",
    "laser-rc": "values = read_columns(ColumnInFile(path=path), Path(), ['light'])[0].values",
}
SCRIPT = """
import json, resource, time
from pathlib import Path
import pandas
from laser_rc.files import ColumnInFile, read_columns
path = {path!r}
started = time.perf_counter()
{reader}
seconds = time.perf_counter() - started
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
print(json.dumps([seconds, peak, len(values)]))
"""


def write_trace(path):
    """Three columns as an oscilloscope writes them. One block is repeated, to be quick."""
    block = io.StringIO()
    times = np.arange(100_000) * 5e-9
    signals = np.random.default_rng(0).normal(size=(2, len(times)))
    np.savetxt(block, np.c_[times, *signals], "%.6e", ",")
    with path.open("w") as file:
        file.write("time,drive,light\n")
        while file.tell() < SIZE:
            file.write(block.getvalue())


def main():
    with tempfile.TemporaryDirectory(dir=ROOT / "results") as folder:
        path = Path(folder, "trace.csv")
        write_trace(path)
        time.sleep(5)  # a file that has only just been written is also hashed
        show("Reader", "Values", "Seconds", "Times pandas", "Peak memory (GB)")
        show(*["---"] * 5)
        plain = None
        for name, reader in READERS.items():
            script = SCRIPT.format(path=str(path), reader=reader)
            seconds, peak, count = min(json.loads(python_output(script)) for _ in range(3))
            plain = plain or seconds
            show(name, f"{count:,}", f"{seconds:.1f}", f"{seconds / plain:.2f}", f"{peak:.2f}")


if __name__ == "__main__":
    main()
