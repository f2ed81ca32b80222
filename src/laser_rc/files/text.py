"""From bytes to text."""

import math
from pathlib import Path
from typing import TextIO

import charset_normalizer

# In order of preference. Latin-1 takes any bytes: the digits of other code pages survive it.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_SAMPLE_BYTES = 1 << 20


def open_text(path: Path) -> TextIO:
    """The file as text, without its byte-order mark, and with every line ending in a newline."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # at a line's end and an even length, no character is cut
        sample = sample[: (max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1) & ~1]
    # The library's own ranking goes by prose, and takes a short 'µs' in UTF-8 for Western text.
    fits = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    encoding = min((fit.encoding for fit in fits), key=_ENCODINGS.index)
    return path.open(encoding=encoding.replace("utf_8", "utf_8_sig"), errors="replace")


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows Western."""
    with open_text(path) as file:
        return file.read()
