"""Reads a bot spec: `[LABEL=]SOURCE[:KEY=VALUE,...]`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UsageError, quote
from engine.stand_in import StandIn
from engine.words import is_printable

if TYPE_CHECKING:
    from bots.base import Bot  # noqa: F401  (it is named in a base class)

LONGEST_LABEL = 200
PREVIOUS = "previous"


class BotObject(StandIn["Bot | type[Bot]"]):
    """A `Bot` class or instance in a spec's place. Its name is its label."""


@dataclass(frozen=True)
class Spec:
    label: str
    source: str
    options: dict[str, str]
    has_own_label: bool = False

    @property
    def is_path(self) -> bool:
        return is_path(split_version(self.source)[0])

    @property
    def option_text(self) -> str:
        """Its options as they end a spec, with their colon."""
        pairs = ",".join(f"{key}={value}" for key, value in self.options.items())
        return f":{pairs}" if pairs else ""


def is_path(source: str) -> bool:
    return source.casefold().endswith((".py", ".zip", ".toml")) or "/" in source or "\\" in source


def split_version(source: str) -> tuple[str, str]:
    """Return `bot.py@2` or `bot.py@previous` in two parts. With no version, the second is empty."""
    parts = re.fullmatch(rf"(.+)@({PREVIOUS}|[0-9]{{1,9}})", source, re.IGNORECASE)
    if parts is None or os.path.exists(source):  # noqa: PTH110  (never raises)
        return source, ""
    return parts[1], parts[2].casefold()


def stem_of(path: Path) -> str:
    path = Path(os.path.abspath(path))  # noqa: PTH100  (so that "." has a name, but links do not)
    return path.stem if path.suffix.casefold() in (".py", ".zip") else path.name


def parse_spec(text: str) -> Spec:
    if isinstance(text, BotObject):
        return Spec(checked_label(text.name), text, {})
    text = text.strip()
    # A colon before a slash belongs to a Windows drive or a URL.
    head, *tail = re.split(r":(?![\\/])", text, maxsplit=1)
    label = None
    source = head
    if "=" in head and not os.path.exists(head):  # noqa: PTH110  (never raises)
        label, source = (part.strip() for part in head.split("=", 1))
    if not source or label == "":
        raise UsageError(f"{quote(text)} is not a bot spec. Write [LABEL=]SOURCE[:KEY=VALUE,...].")
    has_own_label = label is not None
    if label is None:
        label = ":".join([stem_of(Path(source)), *tail]) if is_path(source) else text
    return Spec(checked_label(label), source, parse_options("".join(tail), text), has_own_label)


def checked_label(label: str) -> str:
    if not (label.strip() and is_printable(label) and len(label) <= LONGEST_LABEL):
        raise UsageError(
            f"A bot's name must be 1 to {LONGEST_LABEL} printable characters, which {quote(label)} "
            "is not. Give it another with LABEL=SOURCE."
        )
    return " ".join(label.split())


def parse_options(text: str, spec: str) -> dict[str, str]:
    options: dict[str, str] = {}
    # A value may hold commas: only one that comes before another KEY= ends it.
    for pair in filter(None, re.split(r",(?=\s*[\w-]+\s*=)", text.rstrip(","))):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UsageError(f"In {quote(spec)}, write the option {quote(key)} as KEY=VALUE.")
        key = key.replace("-", "_")
        if key in options:
            raise UsageError(f"In {quote(spec)}, the option {quote(key)} is given twice.")
        options[key] = value
    return options
