"""A database as a term leaves it: each week everyone uploads, and each version plays its rivals.

The versions are real bots, but their results are planted. Each stored game is a copy of one that
was really played and ended that way, so that it can be replayed.
"""

import json
import random
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import sqlalchemy

from arena import Arena, load_bot, load_game, play_game
from arena.starters import python_starter
from bots.loading.blueprint import Blueprint, profile_of, version_of
from bots.loading.code_key import code_key
from bots.loading.loader import identified
from tournaments.record import pack
from tournaments.schedule.entrants import Finding
from tournaments.store import Store
from tournaments.store.contest.game_index import index_stored_games
from tournaments.store.pool_sums import recount
from tournaments.store.rows import GAMES, game_fields

WEEKS = 10
GAMES_AN_ACCOUNT = 500_000 / 300
NEIGHBOURS = 5  # on each side
REAL_DEALS = 3000
ORGANISER = "lecturer"


def real_games():
    """Return pairs of games on one deal: the first seat loses one, and wins the other."""
    game = load_game()
    bots = [load_bot("heuristic"), load_bot("casual")]
    found = []
    seed = 0
    while len(found) < REAL_DEALS:
        seed += 1
        records = [play_game(game, order, seed) for order in (bots, bots[::-1])]
        ends = {record.scores[0]: pack(record, (0, 1)) for record in records}
        if {0, 1} <= ends.keys():
            found.append((ends[0], ends[1]))
    return found


def upload(store, starter, profile, name, number, sent):
    """Store an accepted upload, without the check's games. Return its bot."""
    code = starter.code + f"\nMARK = {name + str(number)!r}\n".encode()
    bot = identified(replace(starter, code=code, version=version_of("file", "", code)), profile)
    stored = store.uploads.add(name, "bot.py", code, sent, lambda: None)
    store.submissions.settle_upload(store.uploads.find(stored), Finding(bot, None, None, 0.01))
    return store.contest.submitted(f"{name}@{number}")


def deal(rng, real, number, places, strengths):
    """Return the two games of a deal, with the luck that leaned on each."""
    ends = rng.choice(real)
    luck = rng.uniform(-1, 1)
    games = []
    for slot, seats in enumerate((places, places[::-1])):
        chance = 1 / (1 + 10 ** ((strengths[seats[1]] - strengths[seats[0]]) / 400))
        lean = 2 * luck * chance * (1 - chance) * min(1, 2 * min(chance, 1 - chance) + 0.5)
        game = ends[rng.random() < chance + lean]
        summary = game.summary._replace(seats=seats, luck=lean)
        games.append(game._replace(round=number, slot=slot, summary=summary))
    return games


def build(path, accounts, weeks=WEEKS):
    """Return each account's token, by name."""
    rng = random.Random(accounts)
    names = [f"student{number}" for number in range(accounts)]
    with Arena(path) as arena:
        arena.init_contest(title="A term")
        tokens = {name: arena.add_user(name).token for name in names}
        tokens[ORGANISER] = arena.add_user(ORGANISER, organiser=True).token
    code = python_starter("mmoist").encode()
    starter = Blueprint("bot", "", "file", "bot.py", version_of("file", "", code), (), code)
    profile = profile_of(type(starter.build()), {}, "starter")
    real = real_games()
    with Store(path) as store:
        contest = store.terms.read()
        house = len(contest.conditions.house_bots)
        strengths = [1500.0] * house
        skills = {name: rng.gauss(1350, 150) for name in names}
        current = {}
        rounds = count()
        deals_a_version = GAMES_AN_ACCOUNT / WEEKS / 2
        dealt = 0
        for week in range(weeks):
            sent = datetime.now(UTC) - timedelta(weeks=weeks - week)
            for name in names:
                bot = upload(store, starter, profile, name, week + 1, sent)
                current[name] = len(strengths)
                store.ladders.enter(contest.ladder, len(strengths), bot, code_key(bot))
                skills[name] += rng.gauss(20, 60)
                strengths.append(skills[name])
            order = sorted(current.values(), key=lambda place: strengths[place] + rng.gauss(0, 40))
            games = []
            for rank, place in enumerate(order):
                lowest = min(max(rank - NEIGHBOURS, 0), len(order) - 2 * NEIGHBOURS - 1)
                near = order[lowest : lowest + 2 * NEIGHBOURS + 1]
                rivals = [0, *(each for each in near if each != place)]
                due = round((week * accounts + rank + 1) * deals_a_version) - dealt
                dealt += due
                for turn in range(due):
                    pair = place, rivals[turn % len(rivals)]
                    games += deal(rng, real, next(rounds), pair, strengths)
            with store.database.writing(syncs=False) as session:
                rows = [{"tournament": contest.ladder, **game_fields(each)} for each in games]
                session.connection().execute(sqlalchemy.insert(GAMES), rows)
        with store.database.writing(syncs=False) as session:
            recount(session, contest.conditions.terms.key)
            index_stored_games(session.connection(), contest.ladder)
    return tokens


if __name__ == "__main__":
    out = Path(sys.argv[1])
    out.with_suffix(".json").write_text(json.dumps(build(out, int(sys.argv[2]))))
