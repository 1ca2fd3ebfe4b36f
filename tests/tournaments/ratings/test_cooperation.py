"""Tournaments of the co-operative game."""

import csv
import io
from collections import Counter
from pathlib import Path

import pytest

from arena import Bot, load_game, play_game
from bots.loading.loader import Loader
from tournaments.schedule.fixtures import fixtures, game_count
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise

GAME = ["--game", "open-science", "--seed", 1, "--name", "t"]
FIELD = ["heuristic", "heuristic:publish=restricted", "random"]
HOSTAGE = Path(__file__).with_name("hostage.py")


def table(result):
    return {row["bot"]: row for row in result["standings"]}


def rounds(deals, players=3, seating=None, partners=()):
    game, resolve = load_game("open-science", players=players), Loader().resolve
    terms = terms_for(game, seating=seating, partners=list(map(resolve, partners)))
    tournament = organise(terms, list(map(resolve, FIELD)), deals, seed="1")
    games = [fixtures(tournament, number) for number in range(deals)]
    assert sum(map(len, games)) == game_count(tournament)
    assert all(len({(game.deal, game.bot_seeds) for game in each}) == 1 for each in games)
    return games


def test_in_team_seating_each_entrant_fills_the_table():
    assert [game.seats for game in rounds(1)[0]] == [(0, 0, 0), (1, 1, 1), (2, 2, 2)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_in_partner_seating_all_get_the_same_seat_and_partners(players):
    games = rounds(2 * players, players, partners=["random", "heuristic"])
    for each in games:
        assert len({tuple(min(bot, 0) for bot in game.seats) for game in each}) == 1
    firsts = [each[0].seats for each in games]
    assert Counter(seats.index(0) for seats in firsts) == dict.fromkeys(range(players), 2)
    assert sum(seats.count(-1) for seats in firsts) == sum(seats.count(-2) for seats in firsts)


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_in_mixed_seating_a_pair_shares_every_seat_equally(players):
    tables = [game.seats for each in rounds(2 * players, players, seating="mixed") for game in each]
    assert {frozenset(seats) for seats in tables} == {
        frozenset((a, b)) for a in range(3) for b in range(3)
    }
    shared = [seats for seats in tables if set(seats) == {0, 1}]
    assert [sum(column) for column in zip(*shared, strict=True)] == [players] * players


@pytest.mark.parametrize("seating", ["team", "partner"])
def test_elo_order_is_mean_score_order_and_the_figures_add_up(arena, seating):
    result = arena.run(*FIELD, "mcts:sims=2", *GAME, "--seating", seating, "--deals", 12)
    rows, games = result["standings"], arena.export("t")
    assert result["options"]["roles"] == "deal"
    assert result["games"] == 48
    for key in ("elo", "adjusted_score"):
        assert [row[key] for row in rows] == sorted((row[key] for row in rows), reverse=True)
    row, own = table(result)["random"], [game for game in games if "random" in game["bots"]]
    scores = [
        s for g in own for bot, s in zip(g["bots"], g["scores"], strict=True) if bot == "random"
    ]
    assert row["mean_score"] == pytest.approx(sum(scores) / len(scores))
    assert row["group_wins"] == pytest.approx(sum(g["result"]["group_victory"] for g in own) / 12)
    best, seats = rows[0], 3 if seating == "team" else 1
    wins = sum(record["group_wins"] for record in best["personal_victories"].values())
    assert wins == round(best["group_wins"] * 12 * seats)
    shown = arena("tournament", "show", "t").stdout
    for expected in ("Group wins", "Cards left", "Personal Victories", "Professor", "dealt"):
        assert expected in shown


def test_mixed_seating_shows_cross_play_and_no_elo(arena):
    result = arena.run(*FIELD, *GAME, "--seating", "mixed", "--deals", 6)
    good, cells = table(result)["heuristic"], result["crosstable"]["heuristic"]
    assert result["games"] == 36
    assert good["elo"] is None
    assert good["with_itself"] == pytest.approx(cells["heuristic"])
    assert good["with_strangers"] == pytest.approx((cells[FIELD[1]] + cells["random"]) / 2)
    assert good["gap"] > 0 > table(result)["random"]["gap"]
    shown = arena("tournament", "show", "t").stdout
    assert "Cross-play" in shown
    assert "Elo" not in shown
    header = next(csv.reader(io.StringIO(arena("export", "t").stdout)))
    assert {"seat_2", "score_2"} < set(header)


def test_seatings_and_partners_are_separate_pools(arena):
    pair = ["heuristic", "random", "--game", "open-science"]
    arena.run(*pair, "--deals", 1)
    arena.run(*pair, "--deals", 2, "--seating", "partner")
    arena.run(*pair, "--deals", 3, "--partner", arena.bot("mine.py"), "--name", "third")
    board = ["leaderboard", "--game", "open-science"]
    assert arena.json(*board)["games"] == 2
    assert arena.json(*board, "--seating", "partner")["games"] == 4
    assert arena.json(*board, "--partner", "mine.py")["games"] == 6
    arena("tournament", "delete", "third")
    assert arena.sql("SELECT count(*) FROM bot") == [(2,)]


def test_a_forfeit_scores_0_and_costs_the_partners_nothing():
    class Quitter(Bot):
        def act(self, view):
            raise RuntimeError("I quit")

    game = load_game("open-science", roles="deal")
    fair = play_game(game, ["heuristic"] * 3, seed=1)
    record = play_game(game, [Quitter(), "heuristic", Quitter()], seed=1)
    assert [forfeit.seat for forfeit in record.forfeits] == [0, 2]
    assert record.moves == fair.moves
    assert record.scores == (0, fair.scores[1], 0)


def test_a_forfeit_counts_against_its_own_bot_alone(arena):
    quitter = arena.bot("quitter.py", "return None")
    rows = table(arena.run("heuristic", quitter, *GAME, "--seating", "mixed", "--deals", 4))
    assert [rows["quitter"][key] for key in ("mean_score", "forfeits", "group_wins")] == [0, 8, 0]
    assert rows["heuristic"]["forfeits"] == 0
    assert rows["heuristic"]["with_strangers"] > 1


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["standard", "hard"])
@pytest.mark.parametrize("seating", ["team", "partner"])
def test_withholding_the_win_for_ones_own_objective_does_not_pay(arena, preset, seating):
    field = ["heuristic", f"hostage={HOSTAGE}", f"staller={HOSTAGE}:until=6"]
    rows = table(arena.run(*field, *GAME, "--preset", preset, "--seating", seating, "--deals", 60))
    assert not any(row["forfeits"] for row in rows.values())
    assert rows["heuristic"]["elo"] > max(rows["hostage"]["elo"], rows["staller"]["elo"])


def test_the_restricted_heuristic_never_publishes_open():
    game = load_game("open-science", roles="deal")
    records = [play_game(game, [FIELD[1]] * 3, seed) for seed in range(30)]
    moves = [move for record in records for move in record.moves]
    assert {str(move).split()[-1] for move in moves if move.kind == "publish"} == {"restricted"}
    assert not any(move.kind == "proxy" for move in moves)


def test_departures_from_the_authors_rules_are_announced(arena):
    rules = ["--game", "open-science", "--preset", "hard"]
    assert "Unlike" not in arena("rules", "open-science").stdout
    assert "7 published Insights" in arena("rules", *rules).stdout
    assert "7 published Insights" in arena("match", "heuristic", *rules).stdout
    run = arena("tournament", "run", "random", "heuristic", *rules, "--deals", 1, "--json")
    assert "7 published Insights" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--seating", "team"], "for co-operative games"),
        (["random", FIELD[1]], "does not play mmoist"),
        ([*GAME, "--seating", "teem"], "Did you mean 'team'"),
        ([*GAME, "--seating", "team", "--partner", "random"], "has no partners"),
        ([*GAME, "--seating", "mixed", "--set", "players=1"], "at least two players"),
        ([*GAME, "--seating", "mixed", "--anchor", "random=0"], "no Elo"),
        ([*GAME, "--set", "players=7"], "1 to 6"),
    ],
    ids=str,
)
def test_a_wrong_seating_is_refused(arena, arguments, advice):
    assert advice in arena.refuses("tournament", "run", *arguments)
    assert not arena.db.exists()


def test_a_team_gains_nothing_by_leaving_seats_to_the_substitute(arena):
    shirker = arena.bot("shirker.py", "return view.moves[0] if view.seat == 0 else None")
    assert table(arena.run(shirker, "random", *GAME, "--deals", 4))["shirker"]["mean_score"] == 0
