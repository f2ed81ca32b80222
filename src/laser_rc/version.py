"""Which laser-rc this is."""

from functools import cache
from pathlib import Path

from laser_rc.digest import digest

RELEASE = "0.2.0"


@cache
def source_digest() -> str:
    """Tells apart even two checkouts of one release."""
    files = sorted(Path(__file__).parent.rglob("*"))
    return digest(b"".join(path.read_bytes() for path in files if path.suffix in (".py", ".html")))
