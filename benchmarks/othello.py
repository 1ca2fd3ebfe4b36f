"""What ten minutes of training are worth at Othello, against OpenSpiel's C++ search."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.figures import ARENA, Figure, at_least, run_tournament

GAME = "--game", "openspiel:othello"
MINUTES = 10
MS = 100
DEALS = 50


def against_the_yardstick(bot, deals):
    """Return its row of the standings, and a few words on the margin and on the time taken."""
    rival = f"rival=openspiel-mcts:ms={MS}"
    terms = "--deals", deals, "--seed", "benchmark", "--isolation", "none"
    rows = run_tournament(f"ours={bot}", rival, *GAME, *terms)["standings"]
    assert not any(row["forfeits"] for row in rows)
    both = sorted(rows, key=lambda row: row["bot"])
    ours = both[0]
    times = "{:.0f} ms a move to its {:.0f}".format(*(1000 * row["seconds_a_move"] for row in both))
    return ours["mean_score"], f"(±{ours['score_margin']:.1%}, {ours['games']} games, {times})"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "othello.npz")
        length = "--minutes", str(MINUTES), "--workers", "2", "--seed", "1"
        command = [*ARENA, "train", *GAME, *length, "--out", model]
        subprocess.run(command, check=True, capture_output=True)
        score, detail = against_the_yardstick(f"champion:model={model},ms={MS}", DEALS)
        yield at_least("Othello: champion against MCTSBot", score, 0.6, "{:.1%}", detail)
        score, detail = against_the_yardstick(f"ml:model={model}", DEALS)
        yield Figure("Othello: ml against MCTSBot", f"{score:.1%} {detail}")
