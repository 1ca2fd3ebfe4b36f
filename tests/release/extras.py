"""The second part of a release's pin: more names, pickles, and the games that seeds give.

0.1.0 was released without it, so each release keeps it in a folder of its own, `VERSION-extras`.
"""

import hashlib
import json
import pickle
import shutil

from arena import load_bot, load_game, play_game
from bots.attachment import Attachment
from tests.command import ROOT
from tests.release import surface

SEEDED_RUNS = [
    "--deals 1",
    "eager.py heuristic casual mcts:sims=5 --deals 3 --preset expansion",
    "heuristic casual random eager.py mcts:sims=2 --deals 2 --format swiss",
    "heuristic casual ml --deals 3 --game open-science --partner casual --partner random",
    "heuristic casual --deals 3 --game open-science --seating mixed",
]


def digest_of_run(arena, line):
    """Run a tournament from a fixed seed, and return a hash of its deals, moves and scores."""
    shutil.copy(ROOT / "examples/eager.py", arena.folder)
    name = arena.run(*line.split(), "--seed", 1)["name"]
    games = [[g[key] for key in ("deal", "bots", "moves", "scores")] for g in arena.export(name)]
    return hashlib.sha256(json.dumps(games).encode()).hexdigest()


def objects_to_pickle():
    found = {}
    for name in ("mmoist", "open-science"):
        game = load_game(name)
        record = play_game(game, ["heuristic"] * game.players, seed=1)
        found[name] = {"record": record, "state": record.replay(20), "move": record.moves[20]}
    asker = load_bot("llm:model=tiny,base_url=http://127.0.0.1:9/v1")
    asker.service.count("illegal")  # so that its connection is pickled with it
    bots = ["random", "casual", "heuristic", "mcts:sims=2", "champion:sims=2", "ml"]
    found["attachment"] = Attachment("plan.txt", b"Hire.")  # as a bot's model or prompt is held
    return found | {"bots": [load_bot(each) for each in bots], "llm": asker, "load": load_bot}


def keep_extras(arena, home):
    """Write the extras of the installed release into a new folder."""
    home.mkdir()
    pinned = {
        "python": sorted(set(surface.python_names())),
        "homes": surface.homes(),
        "games": {line: digest_of_run(arena, line) for line in SEEDED_RUNS},
    }
    (home / "pinned.json").write_text(json.dumps(pinned, indent=0) + "\n", "utf-8")
    (home / "objects.pickle").write_bytes(pickle.dumps(objects_to_pickle()))
