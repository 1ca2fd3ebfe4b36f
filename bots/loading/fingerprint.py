"""A hash of all that decides how an object behaves: its state, its code, and what they use."""

import copyreg
import dis
import hashlib
import random
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

from bots.base import Bot, ModelBot
from bots.loading.manifest import OUR_PACKAGES
from engine.game import Game

PLAIN = (type(None), bool, float, complex, str)
SET_BY_REFEREE = ("rng", "note")
BILLING_FIELDS = ("prices", "timeout", "reconnects")
NUMPY_GENERATORS = ("Generator", "RandomState")


class Fingerprint(NamedTuple):
    digest: str
    is_whole: bool
    """False if some part could not be looked into, and so might change unseen."""


def fingerprint(value: object) -> Fingerprint:
    reader = Reader()
    try:
        reader.read(value)
    except RecursionError:
        return Fingerprint(hashlib.sha256().hexdigest(), is_whole=False)
    return Fingerprint(reader.hash.hexdigest(), reader.is_whole)


def is_installed(module: str | None) -> bool:
    """Whether a module is Python's, a library's or ours, and so is not being edited."""
    if module is None or module == "__main__" or module not in sys.modules:
        return False
    package = module.partition(".")[0]
    if package in OUR_PACKAGES or package in sys.builtin_module_names:
        return True
    file = file_of(module) or file_of(package)
    return is_a_librarys(file) if file else package in sys.stdlib_module_names


def file_of(module: str) -> str | None:
    return getattr(sys.modules.get(module), "__file__", None)


@cache
def is_a_librarys(file: str) -> bool:
    path = Path(file)
    is_packaged = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_packaged or path.is_relative_to(sysconfig.get_path("stdlib"))


def contents_of(cell: CellType) -> list[object]:
    """Return what a closure's variable holds, or nothing if it has not been given a value."""
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def names_in(code: CodeType, *operations: str) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in operations:
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant, *operations)


def own_imports_in(code: CodeType) -> Iterator[ModuleType]:
    """Yield the author's own modules that a function imports as it runs."""
    for name in names_in(code, "IMPORT_NAME"):
        with suppress(Exception):  # then it fails in the game too, where that is reported
            found = find_spec(name.partition(".")[0])
            if found and found.has_location and not is_a_librarys(found.origin):
                yield import_module(name)


def release_of(cls: type) -> object:
    """Return what changes when an installed bot does, as for a plugin."""
    if not issubclass(cls, Bot):
        return None
    file = None if cls.__module__.partition(".")[0] in OUR_PACKAGES else file_of(cls.__module__)
    return cls.version, file and Path(file).is_file() and Path(file).read_bytes()


def is_source_of_chance(value: object) -> bool:
    kind = type(value)
    is_numpys = kind.__module__.startswith("numpy.random") and kind.__name__ in NUMPY_GENERATORS
    return is_numpys or isinstance(value, random.Random)


def unbilled(server: Any) -> Any:
    """Return a model's server at the default prices and time-outs, which change no move."""
    if not is_dataclass(server) or isinstance(server, type):
        return server
    usual: dict[str, Any] = {each.name: each.default for each in fields(server)}
    return replace(server, **{name: usual[name] for name in usual.keys() & BILLING_FIELDS})


def members_of(owner: type | ModuleType) -> dict[str, object]:
    """Return what its author put in a class or a module, without Python's own bookkeeping."""
    return {
        name: member
        for name, member in sorted(vars(owner).items())
        if callable(member) or not name.startswith(("__", "_abc_"))
        if not name.startswith("__annotate")
    }


class Reader:
    """Walks an object into a hash. File names, line numbers and addresses are left out."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.is_whole = True
        self._seen: dict[int, tuple[int, object]] = {}  # which holds each, so that no id is reused
        self._is_in_code = False

    def read(self, value: Any) -> None:
        kind = type(value)
        if kind in PLAIN:
            self._write(repr(value))
        elif kind is int:
            self._write(hex(value))
        elif kind in (bytes, bytearray):
            self._write(f"bytes {len(value)}")
            self.hash.update(value)
        elif kind is tuple:
            self._read_all("tuple", *value)
        elif kind in (set, frozenset):
            self._read_set(value)
        elif id(value) in self._seen:
            self._write(f"again {self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value
            self._read_new(value)

    def _write(self, text: str) -> None:
        self.hash.update(f"{text}\0".encode(errors="backslashreplace"))

    def _read_all(self, title: str, *values: object) -> None:
        self._write(f"{title} {len(values)}")
        for value in values:
            self.read(value)

    def _read_set(self, members: set[object]) -> None:
        """A set's order differs from one process to the next."""
        outer = self.hash
        digests = []
        for member in members:
            self.hash = hashlib.sha256()
            known = len(self._seen)
            self.read(member)
            digests.append(self.hash.digest())
            while len(self._seen) > known:
                self._seen.popitem()
        self.hash = outer
        self._read_all("set", *sorted(digests))

    def _read_new(self, value: Any) -> None:
        if type(value) is list:
            self._read_all("list", *value)
        elif type(value) in (dict, MappingProxyType):
            self._read_all("dict", *value.items())
        elif isinstance(value, type | ModuleType | FunctionType):
            was_in_code = self._is_in_code
            self._is_in_code = True
            self._read_code(value)
            self._is_in_code = was_in_code
        elif isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            self._read_all("code", value.co_code, value.co_exceptiontable, value.co_consts, names)
        elif isinstance(value, property):
            self._read_all("property", value.fget, value.fset)
        elif isinstance(value, cached_property):
            self._read_all("cached", value.func)
        elif isinstance(value, staticmethod | classmethod):
            self._read_all(type(value).__name__, value.__func__)
        elif isinstance(value, Game):
            setup = value.setup
            self._read_all("game", setup.name, setup.options, setup.deck and setup.deck.json)
        elif self._is_in_code and is_source_of_chance(value):
            self._write("chance")  # it moves on with every game, and the bot is still the same
        else:
            self._read_instance(value)

    def _read_code(self, value: type | ModuleType | FunctionType) -> None:
        if isinstance(value, FunctionType):
            self._read_function(value)
        elif isinstance(value, ModuleType):
            members = None if is_installed(value.__name__) else members_of(value)
            self._read_all("module", value.__name__, members)
        elif is_installed(value.__module__):
            self._read_all("class", value.__module__, value.__qualname__, release_of(value))
        else:
            self._read_all("class", value.__name__, value.__bases__, members_of(value))

    def _read_function(self, function: FunctionType) -> None:
        # Even a library's function may close over one of the author's, as a decorator's does.
        self._read_all("closure", *map(contents_of, function.__closure__ or ()))
        scope = function.__globals__
        if is_installed(scope.get("__name__")):
            self._read_all("function", scope["__name__"], function.__qualname__)
            return
        code = function.__code__
        names = names_in(code, "LOAD_GLOBAL", "LOAD_NAME")
        used = {name: scope[name] for name in names if name in scope}
        defaults = function.__defaults__, function.__kwdefaults__
        self._read_all("function", code, defaults, vars(function), used, *own_imports_in(code))

    def _read_instance(self, value: Any) -> None:
        """Read the parts from which `copy` would rebuild it."""
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            parts = reducer(value) if reducer else value.__reduce_ex__(4)
        except RecursionError:
            raise
        except Exception:  # a lock, a file, or a library's session
            self.is_whole = False
            self._write(f"opaque {id(value)}")
            return
        if isinstance(parts, str):  # its name, as for a built-in or a cached function
            self._read_all("named", parts, getattr(value, "__wrapped__", None))
            return
        maker, arguments, state, items, pairs = (*parts, None, None, None)[:5]
        if isinstance(value, Bot) and isinstance(state, dict):
            given = (*SET_BY_REFEREE, "service") if isinstance(value, ModelBot) else SET_BY_REFEREE
            state = {key: each for key, each in state.items() if key not in given} or None
            if isinstance(value, ModelBot) and state and "server" in state:
                state["server"] = unbilled(state["server"])
        contents = tuple(items or ()), tuple(pairs or ())
        self._read_all("instance", type(value), maker, arguments, state, contents)
