"""The hash behind every key."""

import hashlib


def digest(content: str | bytes, size: int = 16) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.blake2b(data, digest_size=size).hexdigest()
