"""Entries with a build, and a way to build one as a contest would."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from tests.command import is_alive

# It plays its first move, which follows "moves" in the view.
PLAYER = r"""
#include <stdio.h>
#include <string.h>
static char line[1 << 20];
int main(void) {
    while (fgets(line, sizeof line, stdin)) {
        char *move = strstr(line, "\"moves\":");
        if (move && strstr(line, "\"type\": \"act\"")) {
            move = strchr(move + 8, '"') + 1;
            *strchr(move, '"') = 0;
            printf("{\"move\": \"%s\"}\n", move);
        } else puts("{\"ready\": true}");
        fflush(stdout);
    }
}
"""
COMPILE = ["gcc", "-o", "bot", "bot.c"]


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"needs {program}")


def entry(arena, build, files=None, command=("./bot",), name="mine"):
    """Write an entry, and return its folder. A build given as text is a script for `sh`."""
    build = ["sh", "-c", build] if isinstance(build, str) else build
    for file, content in (files or {}).items():
        path = arena.write(f"{name}/{file}", "")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    manifest = f"build = {json.dumps(build)}\ncommand = {json.dumps(list(command))}\n"
    return arena.write(f"{name}/bot.toml", manifest).parent


def submitted(folder):
    return replace(Loader().find(parse_spec(str(folder))), entry="ada@")


def working_in(folder):
    """Return the processes whose working folder is inside this one."""
    found = []
    for process in psutil.process_iter(["cwd"]):
        cwd = process.info["cwd"]
        if cwd and Path(cwd).is_relative_to(folder) and is_alive(process):
            found.append(process)
    return [process for process in found if process.pid != os.getpid()]
