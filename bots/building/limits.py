"""What a build is allowed. Each limit is for all of its processes together."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 60
    wall_seconds: float = 180
    memory: int = 2048
    """In MB, as are `disk` and `product`."""
    processes: int = 500
    """Started from first to last, as are `threads`."""
    threads: int = 2000
    processes_at_once: int = 64
    disk: int = 300
    """Beside the entry's own files, as are `files`."""
    files: int = 10_000
    output: int = 1024
    """In KB."""
    product: int = 50
    product_files: int = 2000


LIMITS = Limits()
