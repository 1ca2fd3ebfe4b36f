"""What is built once is what plays, everywhere."""

import io
import zipfile

import pytest

from bots.building import product
from bots.building.builder import build
from bots.building.complaints import BuildFailed
from tests.bots.building.entries import COMPILE, PLAYER, entry, needs, submitted
from tests.bots.isolation.entries import confined
from tests.tournaments.runner.test_cluster import dask  # noqa: F401

QUICK = "--set", "turn_cap=2"
MACH_O = b"\xcf\xfa\xed\xfe" + bytes(60)


def check(arena, folder, *more, **options):
    return arena.json("bot", "check", folder, "--deals", 1, "--check-time", 0.05, *more, **options)


@confined
def test_an_entry_is_built_once_and_then_needs_no_compiler(
    arena, either_database, builds, monkeypatch
):
    needs("gcc")
    folder = entry(arena, COMPILE, {"bot.c": PLAYER, "bot": MACH_O})
    arena("bot", "submit", folder, "--name", "ada", *QUICK)
    monkeypatch.setenv("PATH", "/nowhere")  # for the workers too
    assert "rejected" not in arena("bot", "submit", folder, "--name", "ada", *QUICK).stdout
    assert arena.sql("SELECT version, reason FROM submission") == [(1, None)]
    arena.run("ada", "random", "--name", "t", "--deals", 1, "--workers", 1, *QUICK)
    arena("tournament", "extend", "t", "--deals", 2, "--workers", 1)
    games = arena.export("t")
    assert len(games) >= 4
    assert not any(game["forfeits"] for game in games)
    assert len(builds) == 1
    ((code, made),) = arena.sql("SELECT code, product FROM bot WHERE kind = 'bundle'")
    assert product.names_in(made) == ["bot"]
    assert not any(data.startswith(b"\x7fELF") for data in product.with_product({}, code).values())


def test_ones_own_folder_is_built_again_only_when_it_changes(arena, builds):
    needs("gcc")
    folder = entry(arena, COMPILE, {"bot.c": PLAYER})
    assert check(arena, folder)["ok"]
    assert check(arena, folder)["ok"]
    assert len(builds) == 1
    assert sorted(path.name for path in folder.iterdir()) == ["bot.c", "bot.toml"]
    arena.write("mine/bot.c", "int main(void) {\n    return seed;\n}")
    first, *rest = arena.refuses("bot", "check", folder, status=1).splitlines()
    assert first.startswith("Error: The build failed: ")
    assert "undeclared" in first
    assert "(bot.c, line 2)." in first
    assert any("return seed;" in line for line in rest)
    assert "arena-" not in "".join(rest)


@pytest.mark.filterwarnings("ignore:Bots are not confined")
def test_with_no_sandbox_ones_own_folder_is_built_and_an_entry_is_not(arena, builds, monkeypatch):
    needs("gcc")
    monkeypatch.setenv("ARENA_SPAWN", "1")
    folder = entry(arena, ["gcc", "-o", "out/bot", "bot.c"], {"bot.c": PLAYER}, ["out/bot"])
    assert "cannot be confined" in arena.refuses("bot", "submit", folder, status=1)
    assert not builds
    assert check(arena, folder)["ok"]


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        (["g+++"], "The build needs 'g+++'. Install it."),
        (
            ["touch", "a.out"],
            "did not make 'bot', which is the command in bot.toml. It made 'a.out",
        ),
        (["./notes"], "The build cannot run './notes' (Exec format error). A script needs its"),
    ],
    ids=["compiler", "program", "script"],
)
def test_a_build_that_makes_no_program_says_why_though_an_old_one_is_there(
    arena, command, sentence
):
    folder = entry(arena, command, {"bot": b"\x7fELF", "notes": "notes"})
    assert sentence in arena.refuses("bot", "check", folder, status=1)


@confined
def test_a_compiler_that_the_organiser_lacks_is_no_fault_of_the_entry(arena, monkeypatch):
    arena.write("tools/bin/shell", '#!/bin/sh\nPATH=/nowhere; eval "$1"').chmod(0o755)
    monkeypatch.setenv("PATH", str(arena.folder / "tools/bin"))
    for command in (["rustc", "bot.rs"], ["shell", "rustc bot.rs"]):
        with pytest.raises(
            BuildFailed, match=r"^It could not be checked\. Its build needs 'rustc'"
        ):
            build(submitted(entry(arena, command)), is_confined=True)


def test_a_compilers_backticks_are_not_taken_for_options(arena):
    folder = entry(arena, "echo 'a.rs:1: error: no `seed`'; exit 1")
    said = arena.refuses("bot", "check", folder, status=1)
    assert "no 'seed' (a.rs, line 1)" in said
    assert "no `seed`" in said


def test_a_script_saved_on_windows_runs(arena):
    script = b"\xef\xbb\xbf#!/bin/sh\r\necho made > bot\r\n"
    folder = entry(arena, ["./build.sh"], {"build.sh": script})
    assert product.with_product({}, build(submitted(folder), False)) == {"bot": b"made\n"}


def test_make_is_not_fooled_by_what_was_built_at_home(arena):
    needs("make", "gcc")
    rules = "bot: libbot.a\n\tgcc -o bot libbot.a\nlibbot.a: bot.o\n\trm -f $@; ar rc $@ bot.o\n"
    stale = {"bot": MACH_O, "bot.o": MACH_O, "libbot.a": b"!<arch>\n"}
    assert check(arena, entry(arena, ["make"], {"bot.c": PLAYER, "Makefile": rules, **stale}))["ok"]


@confined
@pytest.mark.release
@pytest.mark.external
def test_another_kind_of_machine_builds_for_itself_and_nobody_forfeits(arena, builds):
    needs("gcc")
    arena("bot", "submit", entry(arena, COMPILE, {"bot.c": PLAYER}), "--name", "ada", *QUICK)
    foreign = io.BytesIO()
    with zipfile.ZipFile(foreign, "w") as archive:
        archive.comment = b'["darwin arm64 ", []]'
        archive.writestr("bot", MACH_O)
    arena.sql(f"UPDATE bot SET product = x'{foreign.getvalue().hex()}'")
    assert check(arena, "ada")["ok"]
    assert len(builds) == 2


def test_a_build_may_replace_a_file_with_a_folder_or_a_folder_with_a_file():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("a/new", "1")
        packed.writestr("b", "2")
    files = product.with_product({"a": b"", "b/old": b"", "c": b"3"}, archive.getvalue())
    assert files == {"a/new": b"1", "b": b"2", "c": b"3"}


def test_doctor_names_the_languages_that_can_be_built(arena, monkeypatch):
    arena.write("tools/javac", "").chmod(0o755)
    arena.write("tools/rustc", "#!/bin/sh\nexit 1").chmod(0o755)  # rustup, with no toolchain
    monkeypatch.setenv("PATH", str(arena.folder / "tools"))
    assert arena.json("doctor")["languages"] == ["Java"]


@confined
@pytest.mark.release
@pytest.mark.external
def test_a_clusters_worker_needs_no_compiler(arena, dask, monkeypatch):  # noqa: F811
    needs("gcc")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "/nowhere")
        dask.worker()
    folder = entry(arena, COMPILE, {"bot.c": PLAYER})
    arena.run(folder, "random", "--name", "t", "--deals", 2, "--cluster", dask.address, *QUICK)
    assert [game["forfeits"] for game in arena.export("t")] == [[]] * 4
