"""Bots that were given as a class or an instance, and so exist only in this process.

Only a name and a hash are ever stored, and nothing is sent to another process.
"""

import inspect
import secrets
import threading
import traceback
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bots.base import Bot, ModelBot, games_of
from bots.loading.arguments import arguments_for, convert, describe, parameters_of
from bots.loading.blueprint import Blueprint, Profile, json_value, profile_of
from bots.loading.copies import Copier
from bots.loading.fingerprint import Fingerprint, fingerprint, is_installed
from bots.loading.python_file import explain
from bots.loading.spec import BotObject
from engine.errors import ArenaError, LastingConflict, UsageError, quote, suggest

OBJECT = "object"
RUNS_KEPT = 20
SALT = 8  # of an identity's 32 digits, those that are random if the fingerprint is not whole


class ClassOriginal:
    """Each game gets a new instance."""

    def __init__(self, cls: type[Bot]) -> None:
        self.cls = cls
        first = fingerprint(new_instance(cls))  # so that weights which it loads are part of it
        self._starts_alike = first == fingerprint(new_instance(cls))
        self.fingerprint = first if self._starts_alike else self._fingerprint_now()

    def _fingerprint_now(self) -> Fingerprint:
        if self._starts_alike:
            return fingerprint(new_instance(self.cls))
        return fingerprint(self.cls)._replace(is_whole=False)

    @property
    def is_unchanged(self) -> bool:
        return self._fingerprint_now() == self.fingerprint

    @property
    def bot(self) -> type[Bot]:
        return self.cls

    def build(self, options: Mapping[str, str]) -> Bot:
        arguments = arguments_for(self.cls, options, self.cls.__name__) if options else {}
        return self.cls(**arguments)

    def profile(self, options: Mapping[str, str]) -> Profile:
        return profile_of(self.cls, dict(options), self.cls.__name__)


class InstanceOriginal:
    """Each game gets a copy of the instance as it was when it was given."""

    def __init__(self, given: Bot) -> None:
        self.cls = type(given)
        self.fingerprint = fingerprint(given)
        try:
            self._copier = Copier(Copier(given).copy())
        except Exception as error:
            raise UsageError(
                f"Each game needs its own copy of {self.cls.__name__}, which cannot be copied: "
                f"{explain(error)}. Keep that part in a global variable, or make it in `start`."
            ) from error
        self._as_copied = fingerprint(self.bot)

    @property
    def is_unchanged(self) -> bool:
        """The copy cannot change, but the functions and globals that it uses can."""
        return fingerprint(self.bot) == self._as_copied

    @property
    def bot(self) -> Bot:
        return self._copier.bot

    def build(self, options: Mapping[str, str]) -> Bot:
        bot = self._copier.copy()
        if options:
            vars(bot).update(self._values_of(options))
        return bot

    def profile(self, options: Mapping[str, str]) -> Profile:
        values = self._numbers() | self._values_of(options)
        arguments = {name: json_value(value) for name, value in values.items()}
        model = self.bot.server.model if isinstance(self.bot, ModelBot) else None
        return Profile(arguments, games_of(self.bot), f"{self.cls.__name__}.act", model)

    def _numbers(self) -> dict[str, int | float]:
        """An instance's options are its attributes that are numbers."""
        names = [name for name in dir(self.bot) if not name.startswith("_") and name != "version"]
        values = {name: inspect.getattr_static(self.bot, name, None) for name in names}
        return {name: each for name, each in values.items() if isinstance(each, int | float)}

    def _values_of(self, options: Mapping[str, str]) -> dict[str, Any]:
        numbers = self._numbers()
        bot = self.cls.__name__
        values = {}
        for name, text in options.items():
            if name not in numbers:
                raise UsageError(f"{bot} has no number {quote(name)}. {suggest(name, numbers)}")
            kind = float if isinstance(numbers[name], float) else type(numbers[name])
            try:
                values[name] = convert(text, kind)
            except ValueError:
                raise UsageError(
                    f"The attribute {name} of {bot} must be {describe(kind)}, not {quote(text)}."
                ) from None
        return values


@dataclass(frozen=True)
class ObjectBlueprint(Blueprint):
    """When it is read back from a database, it is a plain `Blueprint` until it is `revived`."""

    original: ClassOriginal | InstanceOriginal = field(kw_only=True, compare=False)

    def build(self) -> Bot:
        # The options of one that asks a model only describe its server.
        return self.original.build({} if self.model else dict(self.options))

    def profile(self) -> Profile:
        profile = self.original.profile({} if self.model else dict(self.options))
        return profile._replace(act_at=f"{self.source}.act")

    def as_it_is_now(self) -> "ObjectBlueprint":
        """Return itself, or a new bot if something that it uses has changed."""
        if self.original.is_unchanged:
            return self
        return blueprint_of(BotObject(self.original.bot, self.label))


def blueprint_of(given: BotObject) -> ObjectBlueprint:
    """Take a bot as it is now. Where a change could not be seen, it is a new bot every time."""
    bot = given.value
    original = ClassOriginal(bot) if isinstance(bot, type) else InstanceOriginal(bot)
    digest, is_whole = original.fingerprint
    identity = digest[:32] if is_whole else secrets.token_hex(SALT // 2) + digest[SALT:32]
    sample = original.build({}) if issubclass(original.cls, ModelBot) else None
    return ObjectBlueprint(
        label=given.name,
        identity=identity,
        kind=OBJECT,
        source=original.cls.__name__,
        version=identity[:16],
        options=tuple(sample.server_options().items()) if isinstance(sample, ModelBot) else (),
        model=sample.server.model if isinstance(sample, ModelBot) else None,
        original=original,
    )


def new_instance(cls: type[Bot]) -> Bot:
    name = cls.__name__
    if inspect.isabstract(cls):
        raise UsageError(f"{name} needs a method act(self, view).")
    for each in parameters_of(cls).values():
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            raise UsageError(f"{name} needs {each.name}, so give an instance: {name}(...).")
    try:
        return cls()
    except Exception as error:
        raise ArenaError(f"{name} failed to start: {explain(error)}.") from error


def own_place_of(error: BaseException) -> str:
    """Return the author's last function and line that an error passed: a cell has no file name."""
    places = [
        f" ({frame.f_code.co_qualname}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not is_installed(frame.f_globals.get("__name__"))
    ]
    return "".join(places[-1:])


def objects_among(bots: Iterable[Blueprint]) -> list[Blueprint]:
    return [bot for bot in bots if bot.kind == OBJECT]


def label_of(name: str, labels: Sequence[str], identities: Sequence[object]) -> str:
    """Return the label under which a class or an instance played. Any other name is its own."""
    if not isinstance(name, BotObject):
        return name
    wanted = blueprint_of(name).identity[SALT:]
    for label, identity in reversed(list(zip(labels, identities, strict=True))):
        if str(identity)[SALT:] == wanted:
            return label
    raise UsageError(
        f"This {name.name} did not play, or has changed since. "
        f"Give its name instead. {suggest(name.name, labels)}"
    )


KEPT: deque[list[ObjectBlueprint]] = deque(maxlen=RUNS_KEPT)
"""The bots of the latest tournaments and tables that had any. Each may hold large weights."""
KEPT_LOCK = threading.Lock()


def keep(bots: Iterable[Blueprint]) -> None:
    """Hold on to a stored run's classes and instances, so that this process can go on with it."""
    if objects := [bot for bot in bots if isinstance(bot, ObjectBlueprint)]:
        with KEPT_LOCK:
            if objects in KEPT:
                KEPT.remove(objects)
            KEPT.append(objects)


def revived(bot: Blueprint) -> Blueprint:
    """Return a stored class or instance ready to play, or say why it cannot."""
    with KEPT_LOCK:
        kept = [each for run in KEPT for each in run if each.identity == bot.identity]
    if not kept:
        raise LastingConflict(
            f"{quote(bot.label)} was given in Python as a class or an instance, which is not "
            "stored and is not in this process. So it cannot play on, though its games and "
            "ratings still open. Start afresh, or save it in a .py file to be able to resume."
        )
    if not kept[-1].original.is_unchanged:
        raise LastingConflict(
            f"{quote(bot.label)} has changed since it was entered, or a function or a global "
            "variable that it uses has. That makes it a new bot, so start afresh."
        )
    return replace(kept[-1], label=bot.label, options=bot.options)  # with its own run's prices
