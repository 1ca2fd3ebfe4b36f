"""Tells an author why a build failed: the first error in a sentence, and the compiler's words."""

import re
import signal
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from bots.building.limits import Limits
from bots.isolation.causes import MEMORY_SIGNS
from bots.isolation.sandbox import LARGEST_FILE
from engine.errors import ArenaError

LONGEST_ERROR = 240
LONGEST_LINE = 1000
FIRST_KEPT = 3000  # characters of its output
LAST_KEPT = 1000
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
OUR_OWN_REMARK = "Picked up JAVA_TOOL_OPTIONS"

# As GCC, Clang, the assembler and javac put it, and then as Microsoft's compiler does.
PLACED_ERRORS = (
    re.compile(r"(?P<file>[^:]+):(?P<line>\d+):(\d+:)? (fatal )?[Ee]rror: (?P<words>.+)"),
    re.compile(r"(?P<file>[^(]+)\((?P<line>\d+)(,\d+)?\) ?: (fatal )?error (?P<words>.+)"),
)
RUST_ERROR = re.compile(r"error(\[\w+\])?: (?P<words>.+)")
RUST_PLACE = re.compile(r" *--> (?P<file>[^:]+):(?P<line>\d+):\d+")
# As Go, make and the linker put it.
PLACED_REMARK = re.compile(
    r"(?P<file>[^:]+):(?P<line>\d+):(\d+:)? (\*\*\* )?+(?! |warning|note)(?P<words>.+)"
)
UNPLACED_ERROR = re.compile(r"undefined (reference|symbol)|multiple definition|\b[Ee]rror\b|\*\*\*")
ADVICE = {
    r"symbolic link|symlink": "A build cannot make links",
    r"Permission denied": "A build may use only its own folder, the compilers and their libraries",
    r"offline|no matching package": "A build has no network, so put what it needs in its folder",
    r"File too large|File size limit": f"The limit for one file is {LARGEST_FILE >> 20} MB",
}


class BuildFailed(ArenaError):
    """The entry's fault. `output` is what its build printed."""

    output = ""


def tidied(output: str, names: Mapping[Path, str]) -> str:
    """Return a build's output as plain text, with `names` in place of this machine's folders."""
    for folder, name in names.items():
        for separator in "/\\":
            output = output.replace(f"{folder}{separator}", f"{name}/" if name else "")
        output = output.replace(str(folder), name or ".")
    lines = COLOUR.sub("", output).expandtabs().splitlines()
    lines = [line[:LONGEST_LINE] for line in lines if not line.startswith(OUR_OWN_REMARK)]
    return "".join(f"{''.join(filter(str.isprintable, line))}\n" for line in lines)


def abridged(output: str) -> str:
    """Return both ends of a build's output. If warnings fill the start, it begins at an error."""
    if len(output) <= FIRST_KEPT + LAST_KEPT:
        return output
    error = re.search(r"(?m)^.*\b[Ee]rror[:\[]", output)
    if error and error.start() > FIRST_KEPT // 2:
        return f"[{error.start():,} characters left out]\n{abridged(output[error.start() :])}"
    cut = len(output) - FIRST_KEPT - LAST_KEPT
    return f"{output[:FIRST_KEPT]}\n[{cut:,} characters left out]\n{output[-LAST_KEPT:]}"


def sentence_for_excess(excess: str, output: str) -> str:
    error = placed_error(output.splitlines())
    sentence = f"The build {excess}, which is the limit."
    return f"{sentence} Its first error is in {quoted(error)}." if error else sentence


def sentence_for_failure(status: int, output: str, limits: Limits) -> str:
    lines = [line for line in output.splitlines() if line.strip()]
    if error := placed_error(lines):
        sentence = f"The build failed in {quoted(error)}."
    elif any(MEMORY_SIGNS.search(line) or "memory exhausted" in line for line in lines):
        return f"The build ran out of memory, with {limits.memory:,} MB allowed."
    elif status < 0:
        error = signal.strsignal(-status) or f"signal {-status}"
        sentence = f"The build crashed: {error}."
    elif lines:
        error = next(filter(UNPLACED_ERROR.search, lines), lines[-1])
        sentence = f"The build failed: {quoted(error)}."
    else:
        return f"The build failed with status {status}, and printed nothing."
    advice = next((words for sign, words in ADVICE.items() if re.search(sign, error)), None)
    return f"{sentence} {advice}." if advice else sentence


def placed_error(lines: list[str]) -> str | None:
    """Return the first error that has a file and a line."""
    for line, following in pairwise([*lines, ""]):
        for pattern in PLACED_ERRORS:
            if error := pattern.match(line):
                return in_words(error, error["words"])
        if (error := RUST_ERROR.match(line)) and (place := RUST_PLACE.match(following)):
            return in_words(place, error["words"])
    remarks = (PLACED_REMARK.match(line) for line in lines)
    return next((in_words(each, each["words"]) for each in remarks if each), None)


def in_words(place: re.Match[str], words: str) -> str:
    return f"{place['file'].removeprefix('./')}, line {place['line']}: {words}"


def quoted(error: str) -> str:
    """In one of our sentences, a word in backticks would be taken for an option."""
    words = " ".join(error.split()).replace("`", "'").removesuffix(" Stop.").rstrip(".")
    return words if len(words) <= LONGEST_ERROR else f"{words[:LONGEST_ERROR]}.."
