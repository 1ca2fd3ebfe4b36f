"""How well the built-in bots play, on deals that were not used to tune them."""

from pathlib import Path

from benchmarks.figures import PLAIN, Figure, at_least, run_tournament

SPARRING = Path(__file__).with_name("sparring")
SEED = "benchmark"
WINS = {"standard": 0.99, "hard": 0.85}


def duel(bot, opponent, deals, target, *flags):
    isolation = "process" if "--no-builtins" in flags else "none"
    arguments = "--deals", deals, "--seed", SEED, "--isolation", isolation, PLAIN, *flags
    result = run_tournament(bot, opponent, *arguments)
    assert not any(row["forfeits"] for row in result["standings"])
    label = bot.partition("=")[0] if "=" in bot.partition(":")[0] else bot
    (row,) = [row for row in result["standings"] if row["bot"] == label]
    score = row.get("adjusted_score") or row["mean_score"]
    detail = f"(±{row.get('adjusted_margin') or row['score_margin']:.1%}, {row['games']:,} games)"
    what = f"MMOIST: {label} against {Path(opponent).name}"
    if target is None:
        return Figure(what, f"{score:.1%} {detail}")
    return at_least(what, score, target, "{:.1%}", detail)


def groups(*arguments):
    command = ["--game", "open-science", "--seed", SEED, PLAIN, *arguments]
    return {row["bot"]: row for row in run_tournament(*command)["standings"]}


def teams(preset, players):
    """The targets are for three players; the other tables are shown beside them."""
    rules = ["--preset", preset, "--set", f"players={players}", "--deals", 4000]
    good = groups("heuristic", "random", *rules)["heuristic"]
    what = f"Open Science {preset}, {players} heuristics: wins"
    detail = f"({good['cards_left']:.1f} cards left)"
    if players == 3 and preset in WINS:
        yield at_least(what, good["group_wins"], WINS[preset], "{:.1%}", detail)
    else:
        yield Figure(what, f"{good['group_wins']:.1%} {detail}")
    if (players, preset) == (3, "standard"):
        left = good["cards_left"] * good["group_wins"]
        yield at_least("  cards left, a loss counting 0", left, 16.5, "{:.1f}")


def searching_teams():
    rows = groups("heuristic", "mcts", "--preset", "hard", "--deals", 100)
    for bot, row in rows.items():
        score = f"score {row['mean_score']:.3f} ±{row['score_margin']:.3f}"
        yield Figure(f"Open Science hard, 100 deals: {bot}", f"{row['group_wins']:.1%} ({score})")


def measure():
    yield duel("heuristic", SPARRING / "careful.py", 5000, 0.86)
    yield duel("heuristic", SPARRING / "employer.py", 5000, 0.86)
    yield duel("mcts", "heuristic", 1000, 0.58)
    for preset in WINS:
        for players in range(2, 6):
            yield from teams(preset, players)
    yield from searching_teams()
