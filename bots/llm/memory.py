"""A model's note to itself. It is stored in its move's note, where a saved game finds it."""

import json

from bots.base import LONGEST_NOTE
from bots.llm.types import LONGEST_FIELDS, NOTE
from engine.words import encodable, printable

NAMES = NOTE, "memory", "notes"  # where no schema holds a model to the first
LABEL = "[Note to self: "


def memory_in(answer: dict[str, object]) -> str:
    """Return the note in an answer as one short line, or nothing."""
    written = next((answer[name] for name in NAMES if answer.get(name)), "")
    try:
        text = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False)
    except RecursionError:
        return ""
    line = printable(encodable(" ".join(text.split())))
    return without_label(line)[: LONGEST_FIELDS[NOTE]].rstrip()


def with_memory(remark: str, memory: str) -> str:
    """Return a move's note. However long the remark, the memory is there whole, at its end."""
    ending = f" {LABEL}{memory}]" if memory else ""
    return (without_label(remark)[: LONGEST_NOTE - len(ending)] + ending).lstrip()


def memory_from(note: str) -> str:
    """Return the memory that `with_memory` put in a move's note, or nothing."""
    _, label, rest = note.rpartition(LABEL)
    return rest[:-1] if label and rest.endswith("]") else ""


def without_label(text: str) -> str:
    return text.replace(LABEL, f"({LABEL[1:]}")
