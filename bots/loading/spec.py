"""Reads a bot spec: `[LABEL=]SOURCE[:KEY=VALUE,...]`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from engine.errors import UsageError, quote
from engine.words import is_printable

LONGEST_LABEL = 200


@dataclass(frozen=True)
class Spec:
    label: str
    source: str
    options: dict[str, str]

    @property
    def is_path(self) -> bool:
        return is_path(self.source)


def is_path(source: str) -> bool:
    return source.casefold().endswith((".py", ".zip", ".toml")) or "/" in source or "\\" in source


def stem_of(path: Path) -> str:
    path = Path(os.path.abspath(path))  # noqa: PTH100  (so that "." has a name, but links do not)
    return path.stem if path.suffix.casefold() in (".py", ".zip") else path.name


def parse_spec(text: str) -> Spec:
    text = text.strip()
    # A colon before a slash belongs to a Windows drive or a URL.
    head, *tail = re.split(r":(?![\\/])", text, maxsplit=1)
    label = None
    source = head
    if "=" in head and not os.path.exists(head):  # noqa: PTH110  (never raises)
        label, source = (part.strip() for part in head.split("=", 1))
    if not source or label == "":
        raise UsageError(f"{quote(text)} is not a bot spec. Write [LABEL=]SOURCE[:KEY=VALUE,...].")
    if label is None:
        label = ":".join([stem_of(Path(source)), *tail]) if is_path(source) else text
    if not (label.strip() and is_printable(label) and len(label) <= LONGEST_LABEL):
        raise UsageError(
            f"A bot's name must be 1 to {LONGEST_LABEL} printable characters, which {quote(label)} "
            "is not. Give it another with LABEL=SOURCE."
        )
    return Spec(" ".join(label.split()), source, parse_options("".join(tail), text))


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
