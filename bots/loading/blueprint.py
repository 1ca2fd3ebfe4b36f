"""A bot's code and options, from which any process can build it."""

import atexit
import hashlib
import inspect
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from bots.attachment import Attachment
from bots.base import Bot, ModelBot, games_of, remembers
from bots.catalog import EARLIER, PLUGINS, QUICK, built_in_class, latest_version
from bots.loading.arguments import arguments_for, defaults_of, parameters_of
from bots.loading.bundle import thaw, unpack
from bots.loading.manifest import manifest_of, working_folder
from bots.loading.python_file import class_in, explain
from engine.errors import ArenaError, UsageError, quote
from engine.plugins import load_plugin

BILLING_OPTIONS = ("price_in", "price_cached", "price_out", "timeout", "reconnects")
"""What a model's calls cost, and how long they are waited for. They change no move."""
SERVER_OPTIONS = ("base_url", "key_env", "extra", *BILLING_OPTIONS)
LARGE_FILE = 64 * 1024
ONE_WORKING_FOLDER = threading.RLock()


@dataclass(frozen=True)
class Blueprint:
    label: str
    """Only what it is shown as."""
    identity: str
    kind: str
    """One of "built-in", "plugin", "file", "bundle", "prompt", "object" and "person"."""
    source: str
    version: str
    options: tuple[tuple[str, str], ...]
    code: bytes | None = None
    """A file's bytes, or a bundle's archive."""
    entry: str | None = None
    """For a submitted bot, its name and version: `ada@2`."""
    attachments: tuple[tuple[str, Attachment], ...] = ()
    """The files that its options name, by option."""
    model: str | None = None
    """The language model that it asks, if any."""
    has_files: bool = True
    """False when its code and attachments were left in the database, so that it cannot play."""
    product: bytes | None = None
    """What its `build` made. It goes with its code, but is no part of its identity."""

    @property
    def runs_own_code(self) -> bool:
        return self.kind in ("file", "bundle")

    @property
    def is_quick(self) -> bool:
        return self.kind == "built-in" and self.source in QUICK

    @property
    def owner(self) -> str:
        """For a submitted bot, the name that it was entered under. For any other, nothing."""
        return (self.entry or "").rpartition("@")[0]

    @property
    def number(self) -> int:
        """For a submitted bot, the number of its version. For any other, 0."""
        return int(self.entry.rpartition("@")[2]) if self.entry else 0

    @property
    def files(self) -> Mapping[str, bytes]:
        """Its own code and data, by name."""
        if self.code is None:
            return {}
        return {Path(self.source).name: self.code} if self.kind == "file" else thaw(self.code)

    @property
    def large_files(self) -> list[bytes]:
        """Those of its code and attachments that are slow to send to another process."""
        files = [
            self.code or b"",
            self.product or b"",
            *(file.data for _, file in self.attachments),
        ]
        return [data for data in files if len(data) > LARGE_FILE]

    @property
    def spec(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.options)
        return ":".join(filter(None, [self.entry or self.source, options]))

    def build(self) -> Bot:
        """Make an instance in this process."""
        with self.at_home():
            cls, arguments = prepare(self)
            return cls(**arguments)

    @contextmanager
    def at_home(self) -> Iterator[None]:
        """Make a bundle's folder the working folder meanwhile, as it is in its own process."""
        if self.kind != "bundle" or self.code is None:
            yield
            return
        with ONE_WORKING_FOLDER, chdir(working_folder(folder_of(self.code))):
            yield


class Profile(NamedTuple):
    """What can be learned of a bot only by loading it."""

    arguments: dict[str, Any]
    """With defaults filled in. One that is no plain value is left out: the code fixes it."""
    games: tuple[str, ...] | None
    act_at: str
    """The file and line of its `act`."""
    model: str | None = None
    product: bytes | None = None
    """What its `build` made."""


def given_arguments(cls: type[Bot], options: Mapping[str, str], name: str) -> dict[str, Any]:
    """Convert a spec's options to the arguments of a bot's constructor.

    The host reads a model server's options itself, so a constructor of one's own may omit them.
    """
    if issubclass(cls, ModelBot):
        omitted = set(SERVER_OPTIONS) - parameters_of(cls).keys()
        options = {key: text for key, text in options.items() if key not in omitted}
    return arguments_for(cls, options, quote(name))


def usual_arguments(cls: type[Bot]) -> dict[str, Any]:
    """Return what each option is when it is not given. A model's class decides its `memory`."""
    if issubclass(cls, ModelBot) and "memory" in cls.added_options:
        return defaults_of(cls) | {"memory": remembers(cls)}
    return defaults_of(cls)


def profile_of(
    cls: type[Bot], options: dict[str, str], name: str, given: Mapping[str, Any] | None = None
) -> Profile:
    """Construct a bot once, and return its profile. `given` are arguments to pass as they are."""
    own = given_arguments(cls, options, name) | dict(given or {})
    defaults = usual_arguments(cls)
    arguments = options | defaults | own
    for key in defaults.keys() & cls.added_options:
        if arguments[key] == defaults[key]:
            del arguments[key]
    if issubclass(cls, ModelBot):
        arguments |= {key: defaults.get(key) for key in own.keys() & BILLING_OPTIONS}
    try:
        bot = cls(**own)
    except ValueError as error:
        raise UsageError(f"{quote(name)} refuses its options: {str(error).rstrip('.')}.") from error
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ArenaError(f"{quote(name)} failed to start: {explain(error)}.") from error
    plain = {
        key: json_value(value)
        for key, value in arguments.items()
        if isinstance(value, int | float | str | Path | Enum | Attachment | None)
    }
    model = bot.server.model if isinstance(bot, ModelBot) else None
    return Profile(plain, games_of(bot), place_of_act(cls) or name, model)


def place_of_act(cls: type[Bot]) -> str:
    """Return the file and line at which a bot's `act` begins, or nothing if that is unknown."""
    code = getattr(cls.act, "__code__", None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else ""


def json_value(value: object) -> object:
    if isinstance(value, Path | Enum | Attachment):
        return str(value)
    return float(value) if type(value) is int and abs(value) < 2**53 else value


def find_class(kind: str, source: str, code: bytes | None) -> type[Bot]:
    if kind == "prompt":
        return built_in_class("llm")
    if code is not None:
        return class_in(code, source) if kind == "file" else class_in_bundle(code)
    if kind == "plugin":
        return load_plugin(PLUGINS, source, Bot)  # type: ignore[type-abstract]
    return built_in_class(source)


@cache
def class_in_bundle(archive: bytes) -> type[Bot]:
    files = thaw(archive)
    main = manifest_of(files).file
    if not main:
        raise UsageError("A bot that names a command can run only in a process of its own.")
    return class_in(files[main], str(folder_of(archive) / main), has_siblings=True)


@cache
def folder_of(archive: bytes) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="arena-bot-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    unpack(thaw(archive), folder)
    return folder


def version_of(kind: str, source: str, code: bytes | None) -> str:
    if code is not None:
        return hashlib.sha256(code).hexdigest()[:16]
    if kind == "built-in":
        return str(latest_version(source))
    cls = find_class(kind, source, None)
    module = Path(inspect.getfile(cls)).read_bytes()
    return f"{cls.version}-{hashlib.sha256(module).hexdigest()[:16]}"


@lru_cache(maxsize=256)
def prepare(blueprint: Blueprint) -> tuple[type[Bot], dict[str, Any]]:
    """Return a bot's class and arguments. Raise if its installed code has changed since."""
    assert blueprint.has_files
    kind = blueprint.kind
    source = blueprint.source
    code = blueprint.code
    if kind == "built-in":
        cls = built_in_class(source, blueprint.version)
        is_earlier = (source, blueprint.version) in EARLIER
        version = blueprint.version if is_earlier else version_of(kind, source, None)
    else:
        cls = find_class(kind, source, code)
        version = version_of(kind, source, code)
    if version != blueprint.version:
        raise ArenaError(
            f"The {blueprint.kind} bot {quote(blueprint.source)} has changed since it was entered. "
            "Go back to that version of it, or start a new tournament."
        )
    files = dict(blueprint.attachments)
    options = {key: text for key, text in blueprint.options if key not in files}
    arguments = given_arguments(cls, options, blueprint.source)
    return cls, arguments | files | prompt_arguments(blueprint)


def prompt_arguments(blueprint: Blueprint) -> dict[str, Any]:
    """The arguments that a prompt's bot.toml gives, unless its spec gives others."""
    if blueprint.kind != "prompt" or blueprint.code is None:
        return {}
    manifest = manifest_of(thaw(blueprint.code))
    fields: dict[str, Any] = {"model": manifest.model, "prompt": manifest.prompt}
    if manifest.memory:
        fields["memory"] = True
    return {key: value for key, value in fields.items() if key not in dict(blueprint.options)}
