"""Finds the JSON in what a model wrote."""

import json
import re
from contextlib import suppress

FENCED = re.compile(r"(?s)\s*+(?:```(?:json)?)?(.*?)(?:```\s*)?")
OPENS_A_LINE = re.compile(r"(?m)^\{")
MOST_OPENINGS = 20
TOOLS_NAME = re.compile(r'"name"\s*:\s*"([^"]*)"')


def json_in(text: str, is_whole: bool = False) -> object:
    """Return the JSON that a text is, or None. It may be in a code fence.

    Unless `is_whole`, it may also follow thoughts, or be the only object to begin a line.
    """
    with suppress(ValueError, RecursionError):
        found = FENCED.fullmatch(text)
        return json.loads(found[1] if found else text)
    if is_whole or ("<think>" in text and "</think>" not in text):
        return None
    # The chat template may have opened the thoughts, so only their end is sure to be there.
    answer = text.partition("</think>")[2] if "</think>" in text else text
    return json_in(answer, is_whole=True) or only_object_in(answer)


def is_a_draft(text: str) -> bool:
    """Whether a text that was cut off has JSON only among its unfinished thoughts."""
    return "</think>" not in text and json_in(text) != json_in(text, is_whole=True)


def has_answer(text: str) -> bool:
    """Whether a text that was cut off had given its JSON by then."""
    return json_in(text) is not None and not is_a_draft(text)


def written_tool_call(text: str) -> str | None:
    """Return the tool that a text calls, which is empty if it names none, or else None."""
    answer = text.rpartition("</think>")[2]
    name = TOOLS_NAME.search(answer)
    if "<tool_call>" in answer or (name and re.search(r'"(arguments|parameters)"\s*:', answer)):
        return name[1] if name else ""
    return None


def only_object_in(text: str) -> object:
    starts = [found.start() for found in OPENS_A_LINE.finditer(text)]
    objects = []
    if len(starts) > MOST_OPENINGS:
        return None
    for start in starts:
        with suppress(ValueError, RecursionError):
            objects.append(json.JSONDecoder().raw_decode(text, start)[0])
    return objects[0] if len(objects) == 1 else None
