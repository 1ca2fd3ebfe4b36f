"""Loads a bot's class from the bytes of a Python file."""

import hashlib
import inspect
import linecache
import os
import sys
import traceback
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from bots.base import Bot
from bots.loading.missing import advice_on_missing
from engine.errors import ArenaError, UsageError, quote, quote_path, shortage_behind, suggest

MOST_BYTES = 5 * 1024 * 1024
LONGEST_REASON = 400
MODULE_PREFIX = "arena_bot_"
AUTHORS_PATHS: set[str] = set()


def read_bot_file(path: Path) -> bytes:
    source = str(path)
    try:
        if not path.exists():
            beside = [each.name for each in path.parent.glob("*.py")]
            hint = suggest(path.name, beside) if beside else "Check the path."
            raise UsageError(f"There is no file {quote_path(source)}. {hint}")
        if not path.is_file() or path.suffix.casefold() != ".py":
            raise UsageError(f"{quote(path.name or source)} is not a .py file, a folder or a zip.")
        if path.stat().st_size > MOST_BYTES:
            raise UsageError(f"{path.name} is larger than the limit of {MOST_BYTES >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        unreadable = ArenaError(f"Cannot read {quote_path(source)}: {error.strerror}.")
        raise shortage_behind(error) or unreadable from None


@cache
def class_in(code: bytes, path: str, has_siblings: bool = False) -> type[Bot]:
    # Named by content, so that a `random.py`, or two files called `bot.py`, clash with nothing.
    module = ModuleType(MODULE_PREFIX + hashlib.sha256(code).hexdigest()[:16])
    module.__file__ = path
    sys.modules[module.__name__] = module
    AUTHORS_PATHS.add(str(Path(path).parent) + os.sep if has_siblings else path)
    if has_siblings:
        adopt_folder(module, Path(path))
    try:
        program = compile(code, path, "exec", dont_inherit=True)
        # Tracebacks must show these bytes, whatever has become of the file since.
        linecache.cache[path] = (len(code), None, decode_source(code).splitlines(True), path)
        exec(program, vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ArenaError(f"{Path(path).name} failed to load: {explain(error)}.") from error
    return only_bot(module, Path(path).name)


def adopt_folder(module: ModuleType, path: Path) -> None:
    """Let a bot import the modules beside it, in place of any other bot's of the same names."""
    for name, other in list(sys.modules.items()):
        is_an_authors = str(getattr(other, "__dict__", {}).get("__file__")).startswith(
            tuple(AUTHORS_PATHS)
        )
        if is_an_authors and not name.startswith(MODULE_PREFIX):
            del sys.modules[name]
    module.__path__ = [str(path.parent)]
    module.__package__ = module.__name__
    # A main file called `random.py` must not find itself when it imports `random`.
    sys.path.insert(len(sys.path) if path.stem in sys.stdlib_module_names else 0, str(path.parent))
    if (working := Path.cwd()) in path.resolve().parent.parents:  # it is in a project's subfolder
        AUTHORS_PATHS.add(str(working) + os.sep)
        sys.path.append(str(working))


def only_bot(module: ModuleType, file: str) -> type[Bot]:
    found = {
        each: None
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Bot) and each.__module__ == module.__name__
    }
    # A main file may only hand on a class from a module beside it.
    found = found or {
        each: None
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Bot) and is_authors(each)
    }
    # Base classes and _private ones are helpers.
    leaves = [each for each in found if not any(each in other.__mro__[1:] for other in found)]
    bots = [each for each in leaves if not each.__name__.startswith("_")] or leaves
    if not bots:
        raise ArenaError(f"{file} has no bot. Define a class that derives from arena.Bot.")
    if len(bots) > 1:
        names = ", ".join(each.__name__ for each in bots)
        raise ArenaError(
            f"{file} has several bots ({names}). Keep one, or start the others' names with _."
        )
    if inspect.isabstract(bots[0]):
        raise ArenaError(f"{bots[0].__name__} in {file} needs a method act(self, view).")
    return bots[0]


def is_authors(cls: type) -> bool:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return str(file).startswith(tuple(AUTHORS_PATHS))


def explain(error: BaseException) -> str:
    """An exception in one line, with the last place in the author's own code that it passed."""
    try:
        message = " ".join(str(error).split()).rstrip(".")[:LONGEST_REASON]
    except Exception:  # the exception's own __str__ is the author's code too
        message = ""
    message = message.encode("utf-8", "replace").decode()
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(tuple(AUTHORS_PATHS))
    ]
    if places:
        file, line = places[-1]
        text += f" ({Path(file).name}, line {line})"
        if type(error) is ModuleNotFoundError and error.name and "." not in error.name:
            # Under a contest's list of libraries, the advice comes as a note.
            notes = getattr(error, "__notes__", None)
            text += (
                f". {notes[0] if notes else advice_on_missing(error.name, file in AUTHORS_PATHS)}"
            )
    if isinstance(error, AttributeError) and "__main__'" in message:
        text += ". A pickle cannot find a class of the script that made it: move it to a module"
    return text
