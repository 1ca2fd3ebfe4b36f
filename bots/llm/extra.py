"""Checks the option `extra`, whose fields are added to every request."""

import json
import re
from collections.abc import Iterator

LONGEST = 4000
OUR_OWN = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens")
SECRET_NAME = re.compile(
    r"(?i)(^|(?<!cache)[_-]|api|access|auth)(key|token)$|secret|password|authoriz|credent"
)
SECRET_VALUE = re.compile(r"(?i)(sk|gsk|xai)[-_]\w|hf_\w|bearer |AIza\w|\w+://[^/]*@")


def check_extra(text: str) -> None:
    """Raise `ValueError`, repeating no value, unless it is a JSON object fit to be stored."""
    if len(text) > LONGEST:
        raise ValueError(f"extra is past the limit of {LONGEST:,} characters")
    try:
        fields = json.loads(text)
        json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
        pairs = list(pairs_in(fields))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        example = """'llm:model=NAME,extra={"top_p":0.9}'"""
        raise ValueError(f"extra must be a JSON object. In a shell, quote it all: {example}")
    for name in OUR_OWN:
        if name in fields:
            raise ValueError(f"extra cannot set {name}, on which the accounts depend")
    for name, value in pairs:
        if SECRET_NAME.search(name) or (isinstance(value, str) and SECRET_VALUE.match(value)):
            remark = "extra is stored, so it must hold no secret; use key_env for a key"
            raise ValueError(f"{remark}, in place of {name[:20]!r}")


def pairs_in(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    """Yield each value, at any depth, with the name that it stands under."""
    yield name, value
    if isinstance(value, dict):
        for key, each in value.items():
            yield from pairs_in(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from pairs_in(each, name)
