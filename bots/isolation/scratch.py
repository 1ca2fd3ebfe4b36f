"""Measures and removes folders that a bot has filled, however deep or locked they are."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

DEEPEST = 16  # a folder below this level is moved to the top, so that no path grows too long


def size_on_disk(facts: os.stat_result) -> int:
    blocks: int | None = getattr(facts, "st_blocks", None)  # Windows does not count them
    return facts.st_size if blocks is None else 512 * blocks


def is_folder(facts: os.stat_result) -> bool:
    """Return False for a link to a folder too, and for Windows's junctions."""
    return stat.S_ISDIR(facts.st_mode) and not getattr(facts, "st_reparse_tag", 0)


def measure(top: Path, most_files: int) -> tuple[int, int]:
    """Return the bytes in a folder, and its files and folders. Counting stops past `most_files`.

    Raises `OSError` if a part of it cannot be read.
    """
    size = 0
    count = 0
    waiting = [os.fspath(top)]
    while waiting:
        # The bot may be changing it meanwhile.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                count += 1
                if count > most_files:
                    return size, count
                with suppress(FileNotFoundError):
                    facts = entry.stat(follow_symlinks=False)
                    size += size_on_disk(facts)
                    if is_folder(facts):
                        waiting.append(entry.path)
    return size, count


def remove_tree(top: Path) -> None:
    """Remove as much of a folder as can be removed. Nothing may be writing to it."""
    with suppress(OSError):
        top.rmdir()  # which needs no file handle
        return
    folders = [(top, 0)]
    for folder, depth in folders:  # the list grows as folders are found
        with suppress(OSError):
            folder.chmod(0o700)
            for path in folder.iterdir():
                with suppress(OSError):
                    if not is_folder(path.lstat()):
                        path.unlink()
                    elif depth < DEEPEST:
                        folders.append((path, depth + 1))
                    else:
                        path.chmod(0o700)
                        shelf = Path(tempfile.mkdtemp(dir=top))
                        path.rename(shelf / "moved")
                        folders.append((shelf, 1))
    for folder, _ in reversed(folders):
        with suppress(OSError):
            folder.rmdir()
