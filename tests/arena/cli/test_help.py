"""Help and completion, for every command there is."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from arena.cli import app


def commands(command=None, path=("arena",)):
    command = command or typer.main.get_command(app)
    yield " ".join(path), command
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, (*path, name))


COMMANDS = dict(commands())


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_parses_and_explains_every_option(name):
    command = COMMANDS[name]
    (example,) = re.findall(r"Example: (arena[^,\n]*)", f"{command.help}\n{command.epilog}")
    assert example.startswith(name)
    longest = max((each for each in COMMANDS if f"{example} ".startswith(f"{each} ")), key=len)
    COMMANDS[longest].make_context(longest, shlex.split(example.removeprefix(longest)))
    assert [each.name for each in command.params if not each.help] == []


def test_the_common_options_read_alike_wherever_they_stand():
    common = ("--preset", "--set", "--deck", "--seed", "--workers", "--db", "--json", "--anchor")
    options = [each for command in COMMANDS.values() for each in command.params]
    for flag in common:
        assert len({(each.help, each.metavar) for each in options if flag in each.opts}) == 1, flag


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_options_and_names(arena):
    arena.run("heuristic", "random", "--deals", 1, "--name", "spring")
    lines = {
        "arena bal": "balance",
        "arena tournament ext": "extend",
        "arena balance --sw": "--sweep",
        "arena match --game op": "open-science",
        "arena play --preset cl": "classroom",
        "arena tournament run cha": "champion",
        "arena tournament show sp": "spring",
    }
    script = f'PATH={Path(sys.executable).parent}:$PATH; eval "$(arena --show-completion)"\n'
    for line in lines:
        script += f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}; _arena_completion arena\n"
        script += 'echo "${COMPREPLY[@]}"\n'
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == list(lines.values())


def test_everyday_options_come_first(arena):
    printed = arena("tournament", "run", "--help").stdout
    headings = re.findall(r"^(\w[\w ]*):$", printed, re.MULTILINE)
    assert headings[:2] == ["Arguments", "Options"]
    assert set(headings[2:]) == {"Rules", "Limits on bots", "Workers", "Language models"}
    everyday = printed.partition(f"\n{headings[2]}:")[0]
    flags = set(re.findall(r"^  (--[\w-]+)", everyday, re.MULTILINE))
    assert flags >= {"--deals", "--game", "--name", "--seed", "--db", "--json"}
    assert not flags & {"--own-models", "--max-cost", "--cluster"}
