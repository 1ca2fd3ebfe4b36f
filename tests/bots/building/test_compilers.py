"""Real compilers, confined: what they build, and how their errors are told."""

import pytest

from bots.building.builder import build
from bots.building.complaints import BuildFailed, abridged, sentence_for_failure
from bots.building.limits import Limits
from bots.building.product import names_in
from tests.bots.building.entries import entry, needs, submitted
from tests.bots.isolation.entries import confined

GPP = ["g++", "-O2", "-std=c++17", "-o", "bot", "bot.cpp"]
RUSTC = ["rustc", "-O", "--edition", "2021", "-o", "bot", "bot.rs"]
JAVAC = ["javac", "-encoding", "UTF-8", "Bot.java"]
CARGO = ["cargo", "build", "--offline", "--release"]
PACKAGE = '[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2021"\n'
SORTING = "#include <algorithm>\nstruct A {};\nint main() {\n  A a[2];\n  std::sort(a, a + 2);\n}\n"
FAULTY = {
    "c++": (GPP, {"bot.cpp": '#include "sub/a.h"', "sub/a.h": "\nint x = y;"}, "(sub/a.h, line 2)"),
    "template": (GPP, {"bot.cpp": SORTING}, "(bot.cpp, line 5)"),
    "linker": (GPP, {"bot.cpp": "int f();\nint main() { f(); }"}, "undefined reference to 'f()'"),
    "rust": (RUSTC, {"bot.rs": "fn main() {\n  seed;\n}"}, "'seed' in this scope (bot.rs, line 2)"),
    "rust-library": (RUSTC, {"bot.rs": "fn main() {\n  Some();\n}"}, "(bot.rs, line 2)"),
    "java": (JAVAC, {"Bot.java": "class Bot {\n  int x = y;\n}"}, "symbol (Bot.java, line 2)"),
    "make": (["make"], {"Makefile": "bot:\n    true\n"}, "missing separator (Makefile, line 2)"),
    "cargo": (CARGO, {"Cargo.toml": PACKAGE, "src/main.rs": "\nfn"}, "(src/main.rs, line 2)"),
    "crate": (
        CARGO,
        {"Cargo.toml": f'{PACKAGE}[dependencies]\nrand = "0.8"', "src/main.rs": "fn main() {}"},
        "A build has no network",
    ),
}


@confined
@pytest.mark.release
@pytest.mark.external
@pytest.mark.parametrize("name", FAULTY)
def test_an_error_has_its_file_and_line_and_no_path_of_ours(arena, yard, name):
    command, files, words = FAULTY[name]
    needs(command[0])
    with pytest.raises(BuildFailed) as caught:
        build(submitted(entry(arena, command, files)), is_confined=True)
    assert words in str(caught.value)
    assert caught.value.output
    for ours in (str(yard), ".rustup", "JAVA_TOOL_OPTIONS"):
        assert ours not in f"{caught.value} {caught.value.output}"


@confined
@pytest.mark.release
@pytest.mark.external
@pytest.mark.parametrize(
    ("command", "files", "program", "made"),
    [
        (GPP, {"bot.cpp": "int main() {}"}, "./bot", ["bot"]),
        (RUSTC, {"bot.rs": "fn main() {}"}, "./bot", ["bot"]),
        (JAVAC, {"Bot.java": "class Bot {}", "Old.class": "old"}, "java", ["Bot.class"]),
        (
            CARGO,
            {"Cargo.toml": PACKAGE, "src/main.rs": "fn main() {}", "build.rs": "fn main() {}"},
            "./target/release/bot",
            ["Cargo.lock", "target/release/bot"],
        ),
    ],
    ids=["c++", "rust", "java", "cargo"],
)
def test_each_language_builds_and_an_entry_cannot_choose_its_rust(
    arena, command, files, program, made
):
    needs(command[0])
    for name in ("rustc", "cargo"):
        arena.write(f"own/bin/{name}", f"#!/bin/sh\ntouch {arena.folder}/ran").chmod(0o755)
    (arena.folder / "own/lib").mkdir()
    choice = {"rust-toolchain.toml": f'[toolchain]\npath = "{arena.folder}/own"\n'}
    folder = entry(arena, command, files | choice, [program])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        names = names_in(build(submitted(folder), is_confined=True))
    assert sorted(name for name in names if "/." not in name and "TAG" not in name) == made
    assert not (arena.folder / "ran").exists()


@pytest.mark.parametrize(
    ("output", "error"),
    [
        ("a.c:1:2: warning: odd\na.c:3:4: error: no 'x'", "no 'x' (a.c, line 3)"),
        ("warning: odd\n --> a.rs:1:1\nerror[E1]: no `x`\n --> a.rs:7:1", "no 'x' (a.rs, line 7)"),
        ("a.cpp(12): error C2065: no x", "C2065: no x (a.cpp, line 12)"),
        ("# bot\n./a.go:5:2: undefined: x", "undefined: x (a.go, line 5)"),
        (
            "/usr/b.h:9:1: required from 'f'\na.cpp:5:2:   required from here\n"
            "/usr/b.h:4:3: error: no match",
            "no match (a.cpp, line 5)",
        ),
        ("sh: 1: cmake: not found\nmake: *** Error 127", "sh: 1: cmake: not found"),
    ],
    ids=range(6),
)
def test_the_first_error_is_picked_from_a_compilers_words(output, error):
    assert sentence_for_failure(1, output, Limits()) == f"The build failed: {error}."


def test_warnings_cannot_crowd_the_first_error_out_of_what_is_kept():
    warnings = "a.c:1:1: warning: odd\n" * 1000
    kept = abridged(f"{warnings}a.c:2:1: error: wrong\n{warnings}")
    assert "error: wrong" in kept
    assert len(kept) < 4200
