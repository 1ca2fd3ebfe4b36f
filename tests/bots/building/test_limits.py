"""A build that misbehaves is refused in a sentence, and leaks nothing.

Each script stops by itself after a small count, so that a broken guard cannot harm the machine.
"""

import errno
import socket

import psutil
import pytest

from arena import load_game
from bots.building.builder import build
from bots.building.complaints import BuildFailed
from bots.building.product import with_product
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from tests.bots.building.entries import entry, needs, submitted, working_in
from tests.bots.isolation.entries import confined
from tests.command import wait_until

pytestmark = confined
SPIN = "i=0; while [ $i -lt 9000000 ]; do i=$((i+1)); done"
BRIEF_SPIN = "(i=0; while [ $i -lt 15000 ]; do i=$((i+1)); done)"
FORKS = "f() { if [ $1 -lt 7 ]; then f $(($1+1)) & f $(($1+1)) & fi; sleep 20; }; f 0"
FILL = "for i in 1 2 3 4 5 6; do head -c 1000000 /dev/zero > {}$i; done"
HOLD = "x=$(head -c 12000000 /dev/zero | tr '\\0' x); sleep 20; echo ${#x}"
HIDE = "exec 3> f; rm f; head -c 6000000 /dev/zero >&3; sleep 20"
GREEDY = {
    "loops": (SPIN, {"cpu_seconds": 0.1}, "used more than 0.1 s of CPU time"),
    "loops-in-relays": (
        f"for n in $(seq 200); do {BRIEF_SPIN}; done",
        {"cpu_seconds": 0.1},
        "used more than 0.1 s of CPU time",
    ),
    "sleeps": ("sleep 20", {"wall_seconds": 0.1}, "took more than 0.1 s"),
    "forks": (FORKS, {"processes": 20}, "tried to start more than 20 processes"),
    "crowds": (FORKS, {"processes_at_once": 5}, "ran more than 5 processes at once"),
    "fills": (FILL.format("f"), {"disk": 4}, "wrote more than 4 MB"),
    "fills-scratch": (FILL.format("$TMPDIR/"), {"disk": 4}, "wrote more than 4 MB"),
    "fills-a-deleted-file": (HIDE, {"disk": 4}, "wrote more than 4 MB"),
    "litters": ("touch $(seq 50)", {"files": 20}, "made more than 20 files"),
    "chatters": ("seq 100000", {"output": 8}, "printed more than 8 KB"),
    "hoards": (
        f"for n in 1 2 3 4 5 6 7 8; do ({HOLD}) & done; wait",
        {"memory": 64},
        "used more than 64 MB of memory",
    ),
    "makes-much": (FILL.format("f"), {"product": 2}, "made more than 2 MB to keep"),
    "makes-many": ("touch $(seq 9)", {"product_files": 5}, "made more than 5 files to keep"),
}
SELDOM = (
    "loops-in-relays",
    "fills-a-deleted-file",
    "litters",
    "crowds",
    "fills-scratch",
    "hoards",
    "makes-many",
)
RELEASE = [pytest.mark.release, pytest.mark.external]


def refusal(folder, is_confined=True):
    with pytest.raises(BuildFailed) as caught:
        build(submitted(folder), is_confined)
    return caught.value


def files_made(folder):
    return with_product({}, build(submitted(folder), is_confined=True))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=RELEASE if name in SELDOM else []) for name in GREEDY]
)
def test_a_build_past_a_limit_is_refused_and_leaves_nothing(arena, limits, yard, name):
    script, tight, reason = GREEDY[name]
    limits(**tight)
    sentence = str(refusal(entry(arena, script)))
    assert sentence in (f"The build was stopped, since it {reason}.", f"The build {reason}.")
    assert not working_in(yard)
    assert not list(yard.iterdir())


def test_the_count_of_processes_is_exact_however_briefly_they_live(arena, limits):
    limits(processes=10)
    failure = refusal(entry(arena, "for i in $(seq 100); do (echo $i); done"))
    assert failure.output.split() == list("12345678")  # beside the shell and `seq`


def test_the_limits_that_can_be_kept_hold_with_no_sandbox(arena, limits, yard):
    limits(cpu_seconds=0.1)
    failure = refusal(entry(arena, f"sleep 20 & ({SPIN}); true"), is_confined=False)
    assert "more than 0.1 s of CPU time" in str(failure)
    wait_until(lambda: not working_in(yard), seconds=10)


def test_a_file_from_outside_cannot_be_included(arena):
    needs("gcc")
    secret = arena.write("secret.txt", "swordfish")
    arena("contest", "init")
    files = {
        "a.c": f'\n#include "{secret}"',
        "b.c": f'#include "{arena.db}"',
        "c.s": f'.incbin "{secret}"\n.incbin "{arena.db}"\n',
    }
    failure = refusal(entry(arena, ["gcc", "-c", *files], files))
    assert str(failure) == (
        f"The build failed: {secret}: Permission denied (a.c, line 2). "
        "A build may use only its own folder, the compilers and their libraries."
    )
    assert f"{arena.db}: Permission denied" in failure.output
    assert "c.s:1: Error" in failure.output
    assert "c.s:2: Error" in failure.output
    assert "swordfish" not in failure.output
    assert "SQLite" not in failure.output


def test_a_build_has_none_of_our_files_variables_or_network(arena, monkeypatch):
    needs("bash")
    monkeypatch.setenv("OUR_KEY", "swordfish")
    # A compiler in the home is run, but does not open the home to the build.
    home = arena.folder / "home"
    names = "lib/key", "bin/key", ".cargo/credentials.toml"
    secrets = [arena.write(f"home/{name}", "swordfish") for name in names]
    arena.write("home/bin/clang", "#!/bin/sh\necho compiled").chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/bin:/usr/bin:/bin")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            "clang",
            "env",
            *(f"cat {secret}" for secret in secrets),
            f"echo x > {home}/new",
            f"ln {secrets[0]} hard",
            f"chmod 0 {secrets[0]}",
            f"echo x > /dev/tcp/127.0.0.1/{server.getsockname()[1]}",
        ]
        folder = entry(arena, ["bash", "-c", f"({'; '.join(attempts)}) > bot 2>&1; true"])
        with Hosts(Sandbox(allows_network=True)) as hosts:
            made = with_product({}, hosts.profile(submitted(folder), load_game()).product)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert list(made) == ["bot"]
    assert made["bot"].startswith(b"compiled\n")
    assert b"swordfish" not in made["bot"]
    assert b"socket: Operation not permitted" in made["bot"]
    assert not (home / "new").exists()
    assert secrets[0].stat().st_mode & 0o400


@pytest.mark.parametrize(
    ("is_confined", "reason"),
    [(True, "A build cannot make links."), (False, "'bot', which is a link or a special file")],
)
def test_a_link_in_the_product_is_refused(arena, is_confined, reason):
    secret = arena.write("secret.txt", "swordfish")
    failure = refusal(entry(arena, ["ln", "-s", str(secret), "bot"]), is_confined)
    assert reason in str(failure)
    assert "swordfish" not in f"{failure} {failure.output}"


def test_a_shell_can_pipe_and_run_what_it_made_and_its_daemons_end_with_it(arena, yard):
    script = (
        "for i in $(seq 20); do true | true | true | true; done; "
        "cat /bin/echo > tool; chmod +x tool; ./tool made > bot; "
        "(setsid sleep 20 &); (sleep 20 &)"
    )
    assert files_made(entry(arena, script))["bot"] == b"made\n"
    assert not working_in(yard)


@pytest.mark.parametrize("kills_supervisor", [pytest.param(False, marks=RELEASE), True])
def test_nothing_of_a_build_outlives_a_killed_command(arena, yard, kills_supervisor):
    command = arena.start("bot", "check", entry(arena, "(sleep 60 &); sleep 60; true"))
    wait_until(lambda: [each.name() for each in working_in(yard)].count("sleep") == 2)
    if kills_supervisor:
        children = psutil.Process(command.pid).children()
        (supervisor,) = (each for each in children if "building" in " ".join(each.cmdline()))
        supervisor.suspend()  # so that it has no chance to tidy up
        command.kill()
        supervisor.kill()
    else:
        command.kill()
        wait_until(lambda: not list(yard.iterdir()), seconds=20)
    wait_until(lambda: not working_in(yard), seconds=20)


@pytest.mark.release
@pytest.mark.external
def test_threads_are_counted_too(arena, limits):
    needs("gcc")
    source = """
    #include <pthread.h>
    void *idle(void *nothing) { return 0; }
    int main() {
        pthread_t each;
        for (int i = 0; i < 100; i++) pthread_create(&each, 0, idle, 0), pthread_join(each, 0);
    }
    """
    limits(threads=20)
    folder = entry(arena, "gcc -pthread -o bot a.c && ./bot", {"a.c": source})
    assert "more than 20 threads" in str(refusal(folder))


@pytest.mark.release
@pytest.mark.external
def test_where_ptrace_is_forbidden_only_ones_own_folder_is_built(arena):
    import pyseccomp

    forbidding = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    forbidding.add_rule(pyseccomp.ERRNO(errno.EPERM), "ptrace")
    folder = entry(arena, f"touch {arena.folder}/ran; exit 1")
    _, said = arena.start("bot", "submit", folder, preexec_fn=forbidding.load).communicate()
    assert "Entries are refused" in said
    assert "no ptrace" in said
    assert not (arena.folder / "ran").exists()
    _, said = arena.start("bot", "check", folder, preexec_fn=forbidding.load).communicate()
    assert "Warning: Bots are not confined here" in said
    assert (arena.folder / "ran").exists()
