import pytest

from laser_rc.files import ColumnInFile, read_columns, tables


@pytest.fixture
def reading(tmp_path):
    """Read one column of a file in the test's folder."""

    def reading(name, column=None, **keys):
        return read_columns(ColumnInFile(path=str(name), **keys), tmp_path, [column])[0]

    return reading


@pytest.fixture
def read(tmp_path, reading):
    """Save a text, and read one column of it as a list."""

    def read(text, column=None, encoding="utf-8", **keys):
        (tmp_path / "trace.csv").write_bytes(text.encode(encoding))
        return reading("trace.csv", column, **keys).values.tolist()

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Send even a short table through pandas, a few lines at a time."""
    monkeypatch.setattr(tables, "BLOCK_CHARACTERS", 120)
    monkeypatch.setattr(tables, "TAIL_CHARACTERS", 60)
    monkeypatch.setattr(tables, "HEAD_ROWS", 40)
