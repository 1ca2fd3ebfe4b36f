"""Whether an exam of 100 positions orders bots as their games do."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from arena import Arena
from benchmarks.figures import Figure, at_least
from benchmarks.strength import SPARRING

LADDER = ["ml", "heuristic", "casual", "random"]
SETS = 10
# The judge is `ml`'s network. None of these has any part of it.
STRANGERS = [
    "random",
    *(f"casual:whims={whims}" for whims in (1, 0.5, 0.2)),
    "heuristic",
    "mcts:sims=100",
    "mcts:sims=100,playouts=random",
    *(str(SPARRING / name) for name in ("careful.py", "employer.py", "ismcts.py:sims=10")),
    str(Path(__file__).parents[1] / "examples/eager.py"),
]


def fresh_sets(arena, folder, game):
    in_order = 0
    losses = []
    for number in range(SETS):
        found = arena.exam(make=folder / f"{game}-{number}.json", game=game, seed=f"bench {number}")
        by_bot = {each.bot: each.loss for each in found.built_ins}
        losses.append([by_bot[bot] for bot in LADDER])
        in_order += bool(all(np.diff(losses[-1]) > 0))
    means = ", ".join(f"{100 * each:.1f}" for each in np.mean(losses, axis=0))
    return at_least(
        f"{game}: fresh sets of 100 in ladder order", in_order, 9, "{} of 10", f"({means})"
    )


def against_elo(arena, folder):
    bots = [*STRANGERS, arena.new_bot(folder / "starter.py").path]
    played = arena.run_tournament(bots, deals=50, seed="bench", isolation="none", adjust_luck=False)
    elos = {row.bot: row.elo for row in played.standings}
    results = [arena.exam(bot, size=400, isolation="none").results[0] for bot in bots]
    results.sort(key=lambda each: -elos[each.bot])
    for each in results:
        first = np.mean([answer.loss for answer in each.answers[:100]])
        lost = f"loses {100 * first:.1f} on 100, {100 * each.loss:.1f} on 400"
        yield Figure(f"  {each.bot}", f"{elos[each.bot]:.0f} Elo, {lost}")
    ratings = [elos[each.bot] for each in results]
    for size in 100, 400:
        scores = [-np.mean([answer.loss for answer in each.answers[:size]]) for each in results]
        misses = np.polyval(np.polyfit(scores, ratings, 1), scores) - ratings
        rank = spearmanr(scores, ratings).statistic
        error = np.std(misses, ddof=2)
        linear = np.corrcoef(scores, ratings)[0, 1]
        found = f"rank {rank:.2f}, linear {linear:.2f}, off by {error:.0f} Elo"
        yield Figure(f"{size} positions against Elo: correlation", found)


def measure():
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "db")) as arena:
        yield from against_elo(arena, Path(folder))
        for game in "mmoist", "open-science":
            yield fresh_sets(arena, Path(folder), game)
