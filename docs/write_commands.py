"""Writes reference/commands.md from the commands themselves. A test checks that it is current."""

import inspect
import re
from collections import Counter
from pathlib import Path

import typer

from arena.cli import app

PAGE = Path(__file__).parent / "reference" / "commands.md"
OPENING = """\
# Commands

<!-- Written by docs/write_commands.py. To change it, edit the help in arena/cli and run that. -->

`arena COMMAND --help` prints the same facts. `arena --version` prints the version, and
`arena --install-completion` sets up Tab in your shell. Options that several commands take are
explained once, under [Shared options](#shared-options).
"""
SHARED_FROM = 4  # commands


def commands(group, path):
    """Yield the name and the object of each command that does something."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def row(parameter, command):
    """Return an argument's or an option's name, and its line in a table."""
    usage, meaning = parameter.get_help_record(typer.Context(command))
    if not parameter.opts[0].startswith("-"):
        usage = parameter.metavar
    meaning = re.sub(r"(\d+)<=x<=(\d+)", r"from \1 to \2", meaning).replace("x>=", "at least ")
    cells = (" ".join(text.split()).replace("|", r"\|") for text in (usage, meaning))
    return ", ".join(parameter.opts), "| `{}` | {} |".format(*cells)


def table(rows):
    return "\n".join(["| Name | Meaning |", "|---|---|", *(line for _, line in rows)])


def page():
    found = dict(commands(typer.main.get_command(app), "arena"))
    rows = {
        name: [row(each, command) for each in command.params] for name, command in found.items()
    }
    uses = Counter(each for own in rows.values() for each in own)
    commonest = {}  # of the meanings of each flag
    for (flag, line), count in uses.most_common():
        if count >= SHARED_FROM and flag.startswith("-"):
            commonest.setdefault(flag, line)
    shared = list(commonest.items())
    parts = [OPENING.strip()]
    for name, command in found.items():
        parts += [
            f"## {name}",
            re.sub("Example: (.*)", r"Example: `\1`", inspect.cleandoc(command.help)),
        ]
        if own := [each for each in rows[name] if each not in shared]:
            parts.append(table(own))
        if flags := [f"`{flag}`" for flag, line in rows[name] if (flag, line) in shared]:
            parts.append(f"Shared options: {', '.join(flags)}.")
    return "\n\n".join([*parts, "## Shared options", table(sorted(shared))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
