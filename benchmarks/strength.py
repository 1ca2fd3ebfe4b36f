"""How well the built-in bots play, on deals that were not used to tune them."""

from pathlib import Path

from benchmarks.figures import at_least, run_tournament

SPARRING = Path(__file__).with_name("sparring")
SEED = "benchmark"


def duel(bot, opponent, deals, target):
    result = run_tournament(bot, opponent, "--deals", deals, "--seed", SEED)
    assert not any(row["forfeits"] for row in result["standings"])
    (row,) = [row for row in result["standings"] if row["bot"] == bot]
    detail = f"(±{row['score_margin']:.1%}, {row['games']:,} games)"
    what = f"MMOIST: {bot} against {Path(opponent).stem}"
    return at_least(what, row["mean_score"], target, "{:.1%}", detail)


def measure():
    yield duel("heuristic", SPARRING / "careful.py", 5000, 0.86)
    yield duel("heuristic", SPARRING / "employer.py", 5000, 0.86)
    yield duel("mcts", "heuristic", 1000, 0.58)
