"""Measures the two ladders that people climb, on one core.

`python -m benchmarks.levels` plays MMOIST's levels against each other, and writes the ratings that
ship with the package. With `difficulties`, it prints how often groups win Open Science.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from arena import Arena, load_game
from benchmarks.tables import DEALS as GROUP_DEALS
from benchmarks.tables import win_rate
from bots.loading.loader import Loader
from tournaments.ratings.levels import FORMER_LEVELS, LEVELS, USUAL, USUAL_ELO
from tournaments.ratings.tally import Tally
from tournaments.schedule.terms import terms_for

DEALS = 200
FURTHER_DEALS = 1800
"""For each pair of the bots that do not search, whose games cost next to nothing."""
SIZES = 2, 3, 4, 5


def round_robin(bots, deals, seed):
    """Count the deals by their two bots, and by the score of the first seat in each game."""
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "db")) as arena:
        result = arena.run_tournament(bots, deals=deals, seed=seed, adjust_luck=False, workers=1)
        games = arena.tournament_games(result.name).games
    return Counter(
        (*one.bots, one.scores[0], twin.scores[0])
        for one, twin in zip(games[::2], games[1::2], strict=True)
    )


def write_ladder(game, bots, counts):
    terms = terms_for(game)
    identities = {spec: bot.identity for spec, bot in bots.items()}
    deals = [[*deal, count] for deal, count in sorted(counts.items())]
    tally = Tally(terms, [], [])
    tally.add_outside_games(identities, deals, (LEVELS[USUAL], USUAL_ELO))
    rows = tally.standings().rows
    ladder = {
        "terms": terms.key,
        "bots": identities,
        "elo": {row.bot: round(row.elo) for row in rows},
        "deals": deals,
    }
    (game.parts.data / "levels.json").write_text(json.dumps(ladder) + "\n", encoding="utf-8")
    for row in rows:
        print(f"{row.bot:18} {row.elo:.0f} ±{row.high - row.elo:.0f}")


def rate_levels():
    game = load_game()
    bots = {spec: Loader().resolve(spec, game) for spec in (*LEVELS.values(), *FORMER_LEVELS)}
    quick = [spec for spec, bot in bots.items() if bot.is_quick]
    counts = round_robin(list(bots), DEALS, "levels")
    counts += round_robin(quick, FURTHER_DEALS, "quick levels")
    write_ladder(game, bots, counts)


def try_difficulties():
    print(f"Wins in {GROUP_DEALS:,} deals, by groups of", *SIZES)
    for preset in (*load_game("open-science").difficulties, "standard"):
        print(f"{preset:10}", *(f"{win_rate(preset, size):6.1%}" for size in SIZES), flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["difficulties"]:
        try_difficulties()
    elif sys.argv[1:]:
        sys.exit("Give `difficulties`, or nothing.")
    else:
        rate_levels()
