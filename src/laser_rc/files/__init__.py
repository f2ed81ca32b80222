"""Columns of numbers from the files that a lab has.

Every cluster job imports this package, so each parser is imported only where it is used.
"""

from laser_rc.files.columns import read_columns, read_long_column, read_matrix
from laser_rc.files.reading import Reading
from laser_rc.files.source import Column, ColumnInFile
from laser_rc.files.text import read_text

__all__ = [
    "Column",
    "ColumnInFile",
    "Reading",
    "read_columns",
    "read_long_column",
    "read_matrix",
    "read_text",
]
