"""Keeps the latest products of one's own folders, so that each command need not compile again."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

MOST_KEPT = 20
CHECKSUM = hashlib.sha256().digest_size


def place_for(code: bytes, tools: Iterable[Path], circumstances: object) -> Path:
    """Return the file for a product. Another compiler, or a new version of one, gives another."""
    digest = hashlib.sha256(code)
    stamps = [(tool.resolve(), tool.stat().st_size, tool.stat().st_mtime_ns) for tool in tools]
    digest.update(ascii((stamps, circumstances)).encode())
    return user_cache_path("academia-arena", appauthor=False) / "builds" / digest.hexdigest()


def recall(place: Path) -> bytes | None:
    with suppress(OSError):
        data = place.read_bytes()
        product = data[CHECKSUM:]
        if hashlib.sha256(product).digest() == data[:CHECKSUM]:
            place.touch()
            return product
    return None


def keep(place: Path, product: bytes) -> None:
    """With a cache that is full or cannot be written, the bot is only built again."""
    with suppress(OSError):
        place.parent.mkdir(0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=place.parent)
        with os.fdopen(handle, "wb") as file:
            file.write(hashlib.sha256(product).digest() + product)
        Path(draft).replace(place)
        oldest_first = sorted(place.parent.iterdir(), key=lambda path: path.stat().st_mtime_ns)
        for path in oldest_first[:-MOST_KEPT]:
            path.unlink()
