"""Plays the levels against each other, and writes the ladder that ships with the package."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from arena import load_game
from tournaments import runner
from tournaments.ratings.levels import LADDER, LEVELS, USUAL, USUAL_ELO
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise
from tournaments.store import open_store

DEALS = 150


def main():
    terms, bots = terms_for(load_game()), list(LEVELS.values())
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "db"), True) as store:
        tournament = store.create(organise(terms, bots, DEALS, seed="levels"))
        rows = runner.run(store, tournament).standings((LEVELS[USUAL], USUAL_ELO)).rows
        games = [played.outcome for _, played in store.games(tournament)]
    deals = Counter(
        (*(bots[each] for each in one.seats), one.scores[0], twin.scores[0])
        for one, twin in zip(games[::2], games[1::2], strict=True)
    )
    ladder = {
        "terms": terms.key,
        "bots": {bot.label: bot.identity for bot in tournament.entrants},
        "elo": {row.bot: round(row.elo) for row in rows},
        "deals": [[*deal, count] for deal, count in sorted(deals.items())],
    }
    LADDER.write_text(json.dumps(ladder) + "\n", encoding="utf-8")
    for row in rows:
        print(f"{row.bot:12} {row.elo:.0f} ±{row.high - row.elo:.0f}")


if __name__ == "__main__":
    main()
