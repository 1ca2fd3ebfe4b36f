"""Plays the levels against each other, and writes the ladder that ships with the package."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from arena import Arena, load_game
from bots.loading.loader import Loader
from tournaments.ratings.levels import LEVELS, USUAL, USUAL_ELO
from tournaments.schedule.terms import terms_for

DEALS = 150


def main():
    terms = terms_for(load_game())
    bots = list(LEVELS.values())
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "db")) as arena:
        anchor = LEVELS[USUAL], USUAL_ELO
        result = arena.run_tournament(
            bots, deals=DEALS, seed="levels", anchor=anchor, adjust_luck=False
        )
        rows = result.standings
        games = arena.tournament_games(result.name).games
    deals = Counter(
        (*one.bots, one.scores[0], twin.scores[0])
        for one, twin in zip(games[::2], games[1::2], strict=True)
    )
    ladder = {
        "terms": terms.key,
        "bots": {spec: Loader(None).resolve(spec, load_game()).identity for spec in bots},
        "elo": {row.bot: round(row.elo) for row in rows},
        "deals": [[*deal, count] for deal, count in sorted(deals.items())],
    }
    path = load_game().parts.data / "levels.json"
    path.write_text(json.dumps(ladder) + "\n", encoding="utf-8")
    for row in rows:
        print(f"{row.bot:12} {row.elo:.0f} ±{row.high - row.elo:.0f}")


if __name__ == "__main__":
    main()
