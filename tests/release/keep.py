"""Keeps a release's files and public surface: `python -m tests.release.keep`, once for each.

Never edit or remake a folder that has been released. The tests hold every later version to it.
"""

import json
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.bots.llm.server import Scripted
from tests.command import ROOT, CommandLine
from tests.release import surface
from tests.release.hosted import keep_site

SHORT = "--set", "turn_cap=3"
OWN_CARDS = """
[[action]]
name = "Scoop"
kind = "attack"
bp = 2
ap = 2
effects = { lose_if = 2, gain_if = 2, gain_ap = 1, draw = 1 }
flavour = "We were unaware of their preprint."

[[reaction]]
name = "University lawyer"
bp = 2
ap = 0
when = "attack"
effect = "deny"
"""


def fill(arena):
    arena("rules", "mmoist", "--export-deck", "mmoist.toml")
    arena.write("mmoist.toml", (arena.folder / "mmoist.toml").read_text("utf-8") + OWN_CARDS)
    arena("rules", "open-science", "--deck", "charges", "--export-deck", "open-science.toml")
    arena("exam", "--make", "positions.json", "--size", 3)
    arena("train", "--games", 3000, "--out", "model.npz")
    shutil.copy(ROOT / "examples/eager.py", arena.folder / "ada.py")
    arena.write("grace/bot.toml", 'file = "main.py"\ngames = ["mmoist"]\n')
    arena.bot("grace/main.py", "print('thinking')\nreturn view.moves[0]")
    arena.bot("rude.py", "raise ValueError('no')")

    def run(name, *words):
        arena.run(*words, "--name", name, "--deals", 2)

    run("duel", "ada.py", "learner=ml:model=model.npz", "mcts:sims=5", "rude.py")
    arena("export", "duel", "--out", "results.csv")
    own_deck = "--game", "open-science", "--deck", "open-science.toml"
    run("group", "heuristic", "casual", "--seating", "mixed", *own_deck)
    arena("export", "group", "--out", "games.jsonl")
    run("cup", "heuristic", "casual", "random", "--format", "knockout", "--deck", "mmoist.toml")
    arena("bot", "submit", "ada.py", "grace", "--author", "A student")
    run("contest", "--submitted", "random", *SHORT)
    run("fair", "heuristic", "casual", "--adjust-luck")
    arena("sprt", "heuristic", "casual", "--name", "test", "--deals", 3)
    with Scripted() as server:
        run("talk", server.spec("price_in=1"), "random", "--set", "turn_cap=1")
    arena("play", "--vs", "easy", "--as", "Player", *SHORT, typed="1\n1\n")  # and leaves
    arena.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    (arena.folder / "rude.py").unlink()
    shutil.rmtree(arena.folder / "grace")


def main():
    home = Path(__file__).with_name(version("academia-arena"))
    home.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        arena = CommandLine(Path(folder))
        os.environ["ARENA_DB"] = "arena.db"
        fill(arena)
        for path in arena.folder.iterdir():
            if path.is_file() and not path.name.startswith("arena.db-"):
                shutil.copy(path, home)
        read = {line: arena.json(*line.split()) for line in surface.READING}
        played = {line: arena.json(*line.split()) for line in surface.PLAYING}
        seeds = {line: surface.digest_of_run(arena, line) for line in surface.SEEDED_RUNS}
        keep_site(arena, home.with_name(f"{home.name}-site"))
    pinned = {
        "games": sorted(set(surface.game_words())),
        "flags": sorted(surface.flags()),
        "routes": surface.api_routes(),
        "keys": {line: sorted(set(surface.keys(document))) for line, document in played.items()},
        "seeds": seeds,
    }
    (home / "surface.json").write_text(json.dumps(pinned, indent=0) + "\n", "utf-8")
    lines = ",\n".join(f"{json.dumps(line)}: {json.dumps(each)}" for line, each in read.items())
    (home / "readings.json").write_text(f"{{\n{lines}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
