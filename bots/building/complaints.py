"""Tells an author why a build failed: the first error in a sentence, and the compiler's words."""

import re
import signal
from collections.abc import Mapping
from itertools import chain, pairwise
from pathlib import Path

from bots.building.limits import Limits
from bots.isolation.causes import MEMORY_SIGNS
from bots.isolation.sandbox import LARGEST_FILE
from engine.errors import ArenaError, quote

LONGEST_ERROR = 240
LONGEST_LINE = 1000
FIRST_KEPT = 3000  # characters of its output
LAST_KEPT = 1000
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
SCRATCH = "TMPDIR"  # what its output calls our folders
COMPILER = "(compiler)"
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
LEADS = (
    re.compile(r"^(?P<file>[^:]+):(?P<line>\d+):\d+: .*(required from|requested) here"),
    re.compile(r" from (?P<file>[^:]+):(?P<line>\d+)[:,]$"),
)
NOT_THE_AUTHORS = ("/", SCRATCH, COMPILER)
UNPLACED_ERRORS = (
    re.compile(r"undefined (reference|symbol)|multiple definition|cannot find|: not found"),
    re.compile(r"Permission denied|No such file"),
    re.compile(r"\b[Ee]rror\b|\*\*\*"),
)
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


def sentence_for_missing(tool: str, is_entry: bool) -> str:
    """For an entry it is the organiser's lack, and its first words keep it from being marked 0."""
    if not is_entry:
        return f"The build needs {quote(tool)}. Install it."
    return (
        f"It could not be checked. Its build needs {quote(tool)}, which the organiser has not "
        "installed."
    )


def says_not_found(tool: str, output: str) -> bool:
    """Return whether a shell, make or rustc has complained that it cannot find a program."""
    return bool(re.search(rf"[ `]{re.escape(tool)}[:`] (command )?(not found|No such)", output))


def sentence_for_excess(excess: str, output: str) -> str:
    error = placed_error(output.splitlines())
    sentence = f"The build was stopped, since it {excess}."
    return f"{sentence} Its first error was: {error}." if error else sentence


def sentence_for_failure(status: int, output: str, limits: Limits) -> str:
    lines = [line for line in output.splitlines() if line.strip()]
    if error := placed_error(lines):
        sentence = f"The build failed: {error}."
    elif any(MEMORY_SIGNS.search(line) or "memory exhausted" in line for line in lines):
        return f"The build ran out of memory, with {limits.memory:,} MB allowed."
    elif status < 0:
        error = signal.strsignal(-status) or f"signal {-status}"
        sentence = f"The build crashed: {error}."
    elif lines:
        causes = (line for sign in UNPLACED_ERRORS for line in lines if sign.search(line))
        error = next(causes, lines[-1])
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
                return with_place(error["words"], error, lines)
        if (error := RUST_ERROR.match(line)) and (place := RUST_PLACE.match(following)):
            return with_place(error["words"], place, lines)
    remark = next(filter(None, map(PLACED_REMARK.match, lines)), None)
    return with_place(remark["words"], remark, lines) if remark else None


def with_place(words: str, place: re.Match[str], lines: list[str]) -> str:
    """For an error inside a library's header, give the author's own line that led there."""
    leads = (lead for pattern in LEADS for lead in map(pattern.search, lines) if lead)
    for each in chain([place], leads):
        if not each["file"].startswith(NOT_THE_AUTHORS):
            return f"{quoted(words)} ({each['file'].removeprefix('./')}, line {each['line']})"
    return quoted(words)


def quoted(error: str) -> str:
    """In one of our sentences, a word in backticks would be taken for an option."""
    words = " ".join(error.split()).replace("`", "'").removesuffix(" Stop.").rstrip(".")
    return words if len(words) <= LONGEST_ERROR else f"{words[:LONGEST_ERROR]}.."
