"""In a game with no chance, a game that repeats another narrows no interval."""

import random
from dataclasses import replace

import pytest

from arena import evaluate, load_game
from benchmarks.rivals import schedule
from bots.loading.loader import Loader
from engine.catalog import build_game
from tests.tournaments.store.test_sums import assert_equals_a_recount
from tournaments.ladder.tally import LadderTally
from tournaments.ratings.precision import needs_of
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary, PackedGame
from tournaments.schedule.seating import DUEL
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise
from tournaments.store import Store
from tournaments.store.old_repeats import mark_old_repeats
from tournaments.sums.archive import pack_sums, unpack_sums

ROWS = "--game", "three-in-a-row", "--openings", 0
STEADY = {"first.py": "return view.moves[0]", "last.py": "return view.moves[-1]"}


def terms_of(seats):
    terms = schedule(3, 3, 1)[0].terms
    return replace(terms, players=seats, seating=DUEL if seats == 2 else terms.seating)


def deal(number, table, opening, has_chance=False):
    """The games of bots that never vary: the opening and the seats decide each."""
    for turn in range(len(table)):
        seats = table[turn:] + table[:turn]
        winner = random.Random(f"{opening} {seats}").randrange(len(seats))
        scores = [float(seat == winner) for seat in range(len(seats))]
        idle = [0] * len(seats)
        mark = None if has_chance else opening
        yield GameSummary(number, seats, scores, (), {}, idle, idle, {}, fingerprint=mark)


def tally_of(seats, openings, has_chance=False):
    names = list("abcd"[:seats])
    tally = Tally(terms_of(seats), names, names)
    for number, opening in enumerate(openings):
        for game in deal(number, list(range(seats)), opening, has_chance):
            tally.add(game)
    return tally


def figures(standings):
    rows = sorted(standings.rows, key=lambda row: row.bot)
    return [each for row in rows for each in (row.elo, row.margin, row.low, row.score_margin)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_few_deals_over_and_over_are_rated_as_those_few(seats):
    few = tally_of(seats, range(5)).standings()
    many = tally_of(seats, [*range(5)] * 30).standings()
    assert figures(many) == pytest.approx(figures(few))
    assert (few.repeated_games, many.repeated_games) == (0, 145 * seats)


def test_like_results_in_a_game_of_chance_are_evidence():
    few = tally_of(2, range(5), has_chance=True).standings()
    many = tally_of(2, [*range(5)] * 30, has_chance=True).standings()
    assert many.rows[0].margin < few.rows[0].margin / 5
    assert many.repeated_games == 0


@pytest.mark.parametrize("common", range(6))
def test_a_common_game_weighs_in_the_mean_but_narrows_nothing(common):
    few = tally_of(2, range(6)).standings().rows[0]
    openings = [*range(6), *[common] * 100]
    rows = tally_of(2, openings).standings().rows
    many = next(row for row in rows if row.bot == few.bot)
    every = tally_of(2, openings, has_chance=True).standings().rows
    assert many.mean_score == next(row.mean_score for row in every if row.bot == few.bot)
    assert many.margin >= few.margin
    assert many.score_margin >= few.score_margin


def test_deals_that_only_mix_the_same_games_anew_add_nothing():
    tally = Tally(terms_of(2), ["a", "b"], ["a", "b"])
    for number in range(25):
        first, _ = deal(number, [0, 1], number % 5)
        _, second = deal(number, [0, 1], number // 5)
        tally.add(first)
        tally.add(second)
    assert tally.fit([0, 1]).plain.distinct_deals == [5, 5]


def test_neither_a_margin_nor_a_test_goes_on_for_repeats():
    tally = tally_of(2, [*range(5)] * 40)
    assert all(need.only_repeats and need.wanted == need.deals for need in needs_of(tally, 10))
    test = Sprt(0, 30)
    found = tally.pairs.weigh(test)
    assert tally.pairs.is_settled(test)
    assert found.verdict == "undecided"
    assert found.margin == pytest.approx(tally_of(2, range(5)).pairs.weigh(test).margin, rel=0.01)


@pytest.mark.parametrize("seats", [2, 3])
def test_a_ladder_knows_its_repeats_after_a_restart(seats):
    terms = terms_of(seats)
    packed = None
    fits = []
    for _ in range(3):
        ladder = LadderTally(terms, adjusts_luck=False)
        if packed:
            ladder.tally.sums = unpack_sums(packed, terms.seating)
        for key in "abc"[:seats]:
            ladder.enter(key)
        for number in range(4):
            for game in deal(number, list(range(seats)), number):
                ladder.add(game)
        fits.append(figures(ladder.fit("abc"[:seats]).standings(range(seats))))
        packed = pack_sums(ladder.tally.sums)
    assert fits[2] == pytest.approx(fits[0])


def margins(standings):
    return {row["bot"]: row["margin"] for row in standings["standings"]}


def test_a_pool_knows_a_repeat_from_another_batch_and_forgets_it_with_its_tournament(
    arena, either_database, three_in_a_row_installed
):
    terms = terms_for(load_game("three-in-a-row"), openings=0)
    bots = Loader().resolve_all(["random", "mcts"], build_game(terms.setup))
    with Store(arena.db) as store:
        for name, deals in (("once", 1), ("often", 3)):
            tournament = store.tournaments.create(organise(terms, bots, deals, name=name))
            for number in range(deals):
                games = enumerate(deal(100 * deals + number, [0, 1], 0))
                store.games.add(
                    tournament, [PackedGame(number, *each, b"", {}, {}) for each in games]
                )
        assert store.pools.read(terms).sums.deals.repeated_games == 6
        store.tournaments.delete(store.tournaments.named("once"))
        assert store.pools.read(terms).sums.deals.repeated_games == 4


@pytest.mark.release
def test_tournaments_that_repeat_each_other_narrow_no_leaderboard(
    arena, either_database, three_in_a_row_installed
):
    bots = [arena.bot(name, act) for name, act in STEADY.items()]
    once = arena.run(*bots, *ROWS, "--deals", 1, "--workers", 1, "--name", "once")
    often = arena.run(*bots, *ROWS, "--deals", 5, "--workers", 1, "--name", "often")
    board = assert_equals_a_recount(arena, *ROWS)
    assert margins(once) == margins(often) == margins(board)
    assert "repeated_games" not in once
    assert (often["repeated_games"], board["repeated_games"]) == (8, 10)
    assert "These 12 games are 2 games over and over" in arena("leaderboard", *ROWS).stdout
    arena("report", "often", "--out", "often.html")
    assert "2 games over and over" in (arena.folder / "often.html").read_text(encoding="utf-8")

    arena("tournament", "delete", "once")
    assert assert_equals_a_recount(arena, *ROWS)["repeated_games"] == 8

    arena.sql("UPDATE game SET fingerprint = NULL")  # as release 0.2.0 stored them
    with Store(arena.db) as store, store.database.writing() as session:
        mark_old_repeats(session)
    assert margins(arena.json("tournament", "show", "often")) == margins(once)


@pytest.mark.release
def test_every_command_ends_when_its_games_only_repeat(arena, three_in_a_row_installed):
    bots = [arena.bot(name, act) for name, act in STEADY.items()]
    done = arena("tournament", "run", *bots, *ROWS, "--set", "players=3", "--margin", 5)
    assert "only repeat" in done.stdout + done.stderr
    test = arena.json("sprt", *bots, *ROWS)
    assert (test["verdict"], test["games"]) == ("undecided", 40)
    paths = [arena.folder / name for name in STEADY]
    found = evaluate(*paths, game="three-in-a-row", openings=0, deals=20)
    assert (found.margin, found.repeated_games) == (None, 38)
