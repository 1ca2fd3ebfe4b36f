"""Small changes to Python's library in a confined process, so that ordinary code works there."""

import errno
import mmap
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, Self

from bots.isolation.sandbox import LARGEST_SHARED_REGION

assert sys.platform == "linux"


class Mmap(mmap.mmap):
    """Makes large anonymous memory private. With no other process, a bot cannot tell."""

    def __new__(cls, fileno: int, length: int, *args: Any, **kwargs: Any) -> Self:
        if fileno == -1 and length > LARGEST_SHARED_REGION:
            return super().__new__(cls, -1, length, flags=mmap.MAP_PRIVATE)
        return super().__new__(cls, fileno, length, *args, **kwargs)


def only_in_scratch(function: Callable[..., None]) -> Callable[..., None]:
    """The sandbox makes this call do nothing. Outside the scratch folder, say that it failed."""

    @wraps(function)
    def checked(path: Any, *args: Any, **kwargs: Any) -> None:
        if not isinstance(path, int) and kwargs.get("dir_fd") is None:
            real = os.path.realpath(os.fsdecode(path))
            if not real.startswith(os.environ["TMPDIR"]):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        function(path, *args, **kwargs)

    return checked


def install() -> None:
    vars(mmap)["mmap"] = Mmap
    for name in ("chmod", "utime"):
        setattr(os, name, only_in_scratch(getattr(os, name)))
