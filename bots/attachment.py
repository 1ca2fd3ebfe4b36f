"""A file that a bot's option names. It is copied with the bot, and is part of its identity."""

import hashlib
from dataclasses import dataclass

from engine.errors import ArenaError, UsageError, quote_path
from engine.paths import expand_home

MOST_BYTES = 20 * 1024 * 1024


class MissingFile(UsageError):
    def __init__(self, path: str) -> None:
        super().__init__(f"There is no file {quote_path(path)}. Check the path.")
        self.path = path


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes

    @classmethod
    def read(cls, path: str) -> "Attachment":
        file = expand_home(path)
        try:
            if file.is_dir():
                raise UsageError(f"{quote_path(path)} is a folder. Name a file.")
            if not file.is_file():
                raise MissingFile(path)
            if file.stat().st_size > MOST_BYTES:
                raise UsageError(f"{file.name} is larger than the limit of {MOST_BYTES >> 20} MB.")
            return cls(file.name, file.read_bytes())
        except OSError as error:
            raise ArenaError(f"Cannot read {quote_path(path)}: {error.strerror}.") from None

    def __repr__(self) -> str:
        return hashlib.sha256(self.data).hexdigest()
