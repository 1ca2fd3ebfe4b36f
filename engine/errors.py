"""Errors whose message is a sentence for the user: the cause, and the fix.

A message names an option by its keyword in backticks, as in `max_cost`, and never by its flag.
The command line shows such a keyword as a flag.
"""

import errno
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from engine.words import is_printable

LONGEST_QUOTE = 80
MOST_FAULTS_SHOWN = 30
SHORTAGES = {
    errno.ENOSPC: "disk space",
    errno.EDQUOT: "disk space",
    errno.EMFILE: "file handles",
    errno.ENFILE: "file handles",
    errno.ENOMEM: "memory",
}
REMEDIES = {
    "disk space": "Free some, or set TMPDIR to a folder on a larger disk.",
    "file handles": "Raise the limit on open files (ulimit -n), or use fewer `workers`.",
    "memory": "Close other programs, or use fewer `workers`.",
    "processes": "Raise the limit on processes (ulimit -u), or use fewer `workers`.",
}


class ArenaError(Exception):
    """Something failed for a reason that the user can act on."""

    command_advice = ""
    """A further sentence that helps only at the command line."""

    def with_command_advice(self, sentence: str) -> Self:
        self.command_advice = sentence
        return self


class UsageError(ArenaError, ValueError):
    """The call itself was wrong: an unknown name, or a value out of range."""


class NotFound(UsageError):
    """Nothing goes by that name or id."""


class AlreadyExists(UsageError):
    """A file would be replaced, and nobody has asked for that."""

    def __init__(self, path: object) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} already exists. Choose another name, or replace it with `force`."


class Conflict(ArenaError):
    """The request is sound, but something stored or running stands in its way."""


class LastingConflict(Conflict, UsageError):
    """A conflict that waiting cannot end, such as a name that is taken."""


class Forbidden(ArenaError):
    """The viewer may not see what was asked for."""


class TooMany(ArenaError):
    """A limit has been reached. The same request may succeed later."""


class TooLarge(UsageError):
    """What was sent is past a limit of size."""


class IllegalMove(UsageError):
    """The move is not on offer. The state is unchanged."""

    @property
    def as_fault(self) -> str:
        return f"played an illegal move: {str(self).rstrip('.')}"


class NotYourTurn(IllegalMove, Conflict):
    """A move came for a seat that is not to move, or that a bot holds. The state is unchanged."""


class DeckError(ArenaError, ValueError):
    """A deck cannot be used. `faults` lists everything wrong with it."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return self.faults[0]
        lines = [f"The deck has {len(self.faults):,} faults:", *self.faults[:MOST_FAULTS_SHOWN]]
        if len(self.faults) > MOST_FAULTS_SHOWN:
            lines.append(f"Only the first {MOST_FAULTS_SHOWN} are shown.")
        return "\n  ".join(lines)


class SiteError(ArenaError):
    """A contest's site cannot be reached, or did not answer as one should."""


class BotFault(ArenaError):
    """Forfeits a game. Its message goes after the bot's name: "ran out of time"."""


class MachineError(ArenaError):
    """The machine has failed or run short. The work stops, and no bot is blamed."""

    @classmethod
    def short_of(cls, resource: str) -> Self:
        return cls(
            f"This machine has run short of {resource}, and no bot is blamed for that. "
            + REMEDIES[resource]
        )


def shortage_behind(error: BaseException) -> MachineError | None:
    """Return the error to raise instead, if this one means that the machine has run short."""
    if isinstance(error, OSError) and error.errno in SHORTAGES:
        return MachineError.short_of(SHORTAGES[error.errno])
    return None


@contextmanager
def explaining_shortages() -> Iterator[None]:
    """Raise a `MachineError` in place of an `OSError` that means a shortage."""
    try:
        yield
    except OSError as error:
        if shortage := shortage_behind(error):
            raise shortage from error
        raise


class ArenaWarning(UserWarning):
    """The call goes ahead, but the user should know."""


class DeckWarning(ArenaWarning):
    """A deck can be used, but may not say what its author meant."""


def warn(sentence: str) -> None:
    """Give an `ArenaWarning`, from the caller's own line."""
    warnings.warn(sentence, ArenaWarning, stacklevel=2)


def quote(value: object) -> str:
    """A user's value, short enough for a sentence and with no control character left in it."""
    has_joiners = isinstance(value, str) and not value.isprintable() and is_printable(value)
    text = f"'{value}'" if has_joiners else repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."


def quote_path(path: object) -> str:
    """As `quote`, but a long path loses its beginning, so that the file's name stays."""
    text = repr(str(path))
    return text if len(text) <= LONGEST_QUOTE else f"{text[0]}...{text[-LONGEST_QUOTE:]}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence or two naming the nearest valid name and, if they are few, all of them."""
    from difflib import get_close_matches

    names = {each.casefold(): each for each in valid}
    if not names:
        return "There are none."
    is_short = len(names) <= 12
    cutoff = 0.5 if is_short else 0.0
    nearest = get_close_matches(name.casefold()[:LONGEST_QUOTE], names, n=1, cutoff=cutoff)
    sentences = [f"Did you mean {quote(names[each])}?" for each in nearest]
    if is_short:
        sentences.append(f"Choose from: {', '.join(names.values())}.")
    return " ".join(sentences)


def unknown(what: str, name: str, valid: Iterable[str]) -> NotFound:
    return NotFound(f"Unknown {what} {quote(name)}. {suggest(name, valid)}")
