"""From a user's file to a recording. A file that does not answer to the input is refused."""

from pathlib import Path

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.files import read_long_column, read_matrix
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.recording import Recording
from laser_rc.models.recorded.tables import from_table
from laser_rc.models.recorded.traces import from_trace
from laser_rc.validation import InputError, located

_LEAST_TRAINING = 100


def read_recording(recorded: Recorded, folder: Path, u: Floats, training: slice) -> Recording:
    """`u` has shape (sample, channel). Only its `training` samples are compared with the file."""
    recorded.layout(Extent.of(u))
    if recorded.path is None:
        raise InputError("model recorded needs a `path`; add the file of the trace or the states")
    if len(u[training]) < _LEAST_TRAINING:
        raise InputError(
            f"a recording needs {_LEAST_TRAINING} training samples to be matched with its input, "
            f"not {len(u[training])}; use more"
        )
    if not np.ptp(u[training] @ recorded.mask_values(u.shape[1]), axis=0).any():
        raise InputError("a recording is matched with its drive, but this one is constant")
    if recorded.sample_rate is None:
        columns = read_matrix(recorded, folder, recorded.nodes)
        with located(recorded.path):
            return from_table(recorded, columns, u, training)
    trace = read_long_column(recorded, folder)
    with located(recorded.path):
        return from_trace(recorded, trace, u, training)
