"""Bots that release 0.2.0 stored with a price, which then counted towards their identities."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from arena import load_game
from arena.service.workspace import Workspace
from bots.loading.loader import Loader
from tests.bots.llm.server import Scripted
from tests.command import ROOT
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise

COMMIT = "f53721c"  # release 0.2.0
SUBCLASS = b'from arena import LlmBot\n\n\nclass Own(LlmBot):\n    model = "tiny"\n'
URL = "base_url=http://127.0.0.1:1/v1"  # which is never called
IDENTITIES = {  # as that release gave them, by the further options
    "": "1b3b079eb1084d10a18368aecb7d3a07",
    ",price_in=1,timeout=30": "e17b9c8a022e2ce424114737b66f3c8c",
    ",price_in=2,price_cached=none,reconnects=1": "a56c906fe9710a3a2e0023f908eebb74",
}


def test_a_stored_bot_keeps_its_identity_at_any_price(arena):
    path = arena.folder / "own.py"
    path.write_bytes(SUBCLASS)
    unpriced, first, second = IDENTITIES

    with Workspace(arena.db) as workspace:

        def resolved(options):
            return Loader(None, workspace).resolve(f"own={path}:{URL}{options}")

        def store(options):
            bots = [
                replace(resolved(options), identity=IDENTITIES[options]),
                Loader().resolve("random"),
            ]
            workspace.store.tournaments.create(organise(terms_for(load_game()), bots, 1))

        assert resolved(first).identity == IDENTITIES[unpriced]
        store(first)
        for options in IDENTITIES:
            assert resolved(options).identity == IDENTITIES[first]
        assert resolved(f"{first},retries=1").identity not in IDENTITIES.values()
        store(second)
        store(unpriced)
        for options, identity in IDENTITIES.items():
            assert resolved(options).identity == identity
        assert resolved(",price_out=9").identity == IDENTITIES[unpriced]


@pytest.mark.filterwarnings("ignore:The database .* has been upgraded")
def test_an_earlier_releases_games_do_not_pass_for_this_ones(arena):
    shutil.copy(Path(__file__).with_name("0.2.0") / "arena.db", arena.db)
    shown = arena.json("tournament", "show", "talk")
    assert shown["played_with"] == ["0.2.0 or earlier"]
    assert shown["specs"]["llm"]["options"]["price_in"] == "1"
    more = arena.json("tournament", "extend", "fair", "--deals", 1, "--workers", 1)
    assert more["played_with"] == ["0.2.0 or earlier", more["arena_version"]]


@pytest.fixture(scope="module")
def old_code(tmp_path_factory):
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=False
    )
    if not archive or archive.returncode:
        pytest.skip("This checkout does not have the release's commit.")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.mark.release
@pytest.mark.parametrize("source", ["own.py", "poet", "llm"])
def test_what_that_release_began_is_finished_without_paying_twice(arena, old_code, source):
    (arena.folder / "own.py").write_bytes(SUBCLASS)
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    terms = "random", "--set", "turn_cap=2", "--seed", "1", "--deals", "2", "--concurrency", "1"
    with Scripted() as server:
        spec = f"m={source}:model=tiny,base_url={server.url}"
        words = "tournament", "run", f"{spec},price_in=1", *terms, "--name", "t", "--max-calls", "1"
        env = os.environ | {"PYTHONPATH": str(old_code), "ARENA_DB": str(arena.db)}
        command = [sys.executable, "-P", "-m", "arena", *words]
        subprocess.run(command, cwd=arena.folder, env=env, check=True, capture_output=True)
        assert arena.sql("SELECT version_num FROM alembic_version") == [("0012",)]
        stored = arena.sql("SELECT identity FROM bot WHERE model IS NOT NULL")
        resumed = arena.json("tournament", "resume", "t")
        (usage,) = (row["llm"] for row in resumed["standings"] if row["llm"])
        paid = len(server.requests)
        assert usage["calls"] == paid == len(arena.export("t", "--calls"))
        assert usage["cost"] == pytest.approx(paid / 1000)
        assert [(resumed["specs"]["m"]["identity"],)] == stored
        if source != "llm":  # whose prompts have changed, which makes it a new bot
            arena.run(f"{spec},price_in=2", *terms, "--reuse-replies")
            assert len(arena.json("leaderboard", "--set", "turn_cap=2")["standings"]) == 2
            for name in ("t", "mmoist-1"):
                arena("tournament", "delete", name, "--yes")
            arena.run(f"{spec},timeout=9", *terms, "--reuse-replies")
            assert len(server.requests) == paid
