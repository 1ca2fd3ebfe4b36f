"""Says and asks things a line at a time. It is light, so that a replay starts quickly."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from engine.move import spelling
from engine.words import printable

LONGEST_ANSWER = 1000  # characters


def say(lines: Iterable[str]) -> None:
    for line in lines:
        line = printable(line)
        if sys.stdout.isatty():  # a terminal would break it in mid-word
            width = shutil.get_terminal_size().columns
            indent = " " * 5 if line.startswith("  ") else ""  # under the words of a list's item
            line = textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False)
        print(line)


def ask(prompt: str) -> str:
    """Return a line of input, in lower case. Raises `EOFError` at the end of input."""
    return spelling(ask_exactly(prompt))


def ask_exactly(prompt: str) -> str:
    print(prompt, end=" ", flush=True)
    line = rest = sys.stdin.readline(LONGEST_ANSWER)
    while len(rest) == LONGEST_ANSWER and not rest.endswith("\n"):
        rest = sys.stdin.readline(LONGEST_ANSWER)  # it is no answer to the next question
    if not rest.endswith("\n") or not sys.stdin.isatty():
        print()
    if not line:
        raise EOFError
    return line.lstrip("\ufeff").strip()


def pick(question: str, options: dict[str, str], usual: str) -> str:
    """Ask for one of the keys, by its number or by itself, and return it."""
    say(
        [question, *(f"  {n}. {key}: {about}" for n, (key, about) in enumerate(options.items(), 1))]
    )
    known = {str(n): key for n, key in enumerate(options, 1)} | {"": usual}
    known |= {spelling(key): key for key in options}
    while (answer := ask(f"[{usual}]>")) not in known:
        say([f"Answer with a number from 1 to {len(options)}."])
    return known[answer]
