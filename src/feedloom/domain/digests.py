"""Short, stable digests. They are stored, so changing one needs a migration."""

import hashlib


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def digest(*parts: object) -> str:
    return digest_bytes("\0".join(map(str, parts)).encode("utf-8", "backslashreplace"))
