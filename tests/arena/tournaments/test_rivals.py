"""Tournaments of three or more rivals, and of games with no chance, as a user runs them."""

import csv
import re
import threading
from collections import Counter, defaultdict

import pytest

from arena import Bot, UsageError, load_game
from engine.errors import ArenaWarning
from tests.arena.web.contest.planted import accept
from tests.bots.llm.server import Scripted
from tournaments.schedule.terms import terms_for
from tournaments.store import Store

pytestmark = pytest.mark.usefixtures("three_in_a_row_installed")

GAME = "three-in-a-row"
THREE = {"game": GAME, "set": {"players": 3}}


class First(Bot):
    def act(self, view):
        return view.moves[0]


class Last(Bot):
    def act(self, view):
        return view.moves[-1]


class Middle(Bot):
    def act(self, view):
        return view.moves[len(view.moves) // 2]


class Broken(Bot):
    def act(self, view):
        raise ValueError


FIELD = [First, Last, Middle, "random"]


def games_in(api, name):
    return [game.to_dict() for game in api.export(name)]


def test_a_stopped_resumed_and_extended_run_has_the_games_of_an_unbroken_one(api):
    def essence(name):
        return [(game["deal"], game["bots"], game["moves"]) for game in games_in(api, name)]

    stop = threading.Event()
    options = THREE | {"seed": 1, "on_progress": lambda at: at.games and stop.set(), "stop": stop}
    assert api.run_tournament(FIELD, deals=2, name="t", **options).games < 24
    assert api.resume("t").games == 24
    longer = api.extend("t", 1)
    whole = api.run_tournament(FIELD[::-1], deals=3, name="whole", seed=1, **THREE)
    assert essence("t") == essence("whole")
    assert (longer.seating, [row.games for row in longer.standings]) == ("rivals", [27] * 4)
    assert {row.bot: row.elo for row in longer.standings} == pytest.approx(
        {row.bot: row.elo for row in whole.standings}
    )


def test_a_newcomer_that_forfeits_comes_last_and_the_others_games_are_played_out(api):
    api.run_tournament(FIELD, deals=2, name="t", seed=1, **THREE)
    last = api.add("t", [Broken]).standings[-1]
    assert (last.bot, last.forfeits, last.games) == ("Broken", 24, 24)
    assert api.resume("t").games == 48
    forfeited = [game for game in games_in(api, "t") if game["forfeits"]]
    assert {max(game["scores"]) for game in forfeited} == {0.5, 1}


@pytest.mark.parametrize("format", ["round-robin", "gauntlet"])
def test_rivals_play_to_a_margin(api, format):
    results = api.run_tournament(FIELD, margin=45, format=format, seed=1, **THREE)
    assert results.games == results.scheduled
    assert 20 < max(row.margin for row in results.standings) <= 45


@pytest.mark.release
def test_rivals_play_by_the_clock_in_whole_deals(api):
    results = api.run_tournament(FIELD, within="2s", name="t", **THREE)
    assert set(Counter(game["deal"] for game in games_in(api, "t")).values()) == {3}
    assert len({row.games for row in results.standings}) == 1
    assert results.games == results.scheduled


def test_two_bots_are_compared_at_three_seats(api):
    measured = api.evaluate(First, "random", deals=20, seed=1, **THREE)
    assert (measured.deals, measured.games, measured.score > 1 / 3) == (20, 60, True)
    test = api.sprt(First, "random", elo0=-100, elo1=0, seed=1, **THREE)
    assert (test.verdict, test.games, test.scheduled) == ("H1", 3 * test.deals, test.games)
    assert len(api.match([First, Last], **THREE).bots) == 3


class Lazy(Bot):
    def __init__(self, care: float = 0.0):
        self.care = care

    def act(self, view):
        return view.moves[0] if self.rng.random() < self.care else self.rng.choice(view.moves)


def test_a_bot_is_tuned_at_a_table_of_different_rivals(api):
    against = [Middle, Broken]
    tuned = api.tune(Lazy, param={"care": (0, 1)}, against=against, games=192, seed=1, **THREE)
    assert (tuned.games, tuned.forfeits) == (192, 0)
    assert 0.5 < tuned.score < 1  # it always beats one of the two


@pytest.mark.release
def test_tuning_against_rivals_finds_a_gain(api):
    against = ["random", Middle]
    tuned = api.tune(Lazy, param={"care": (0, 1)}, against=against, games=1200, seed=1, **THREE)
    assert tuned.best["care"] > 0.5
    assert tuned.score > tuned.given_score


def test_a_game_with_no_chance_has_the_same_opening_for_each_seating_of_a_deal(api):
    results = api.run_tournament([First, Last], game=GAME, deals=10, name="t", seed=1)
    length = results.openings
    assert f"{length} random opening moves" in results.pool_title
    by_deal = defaultdict(set)
    for game in games_in(api, "t"):
        by_deal[game["deal"]].add(tuple(game["moves"][: game["openings"]]))
    assert [len(each) for each in by_deal.values()] == [1] * 10
    assert len(set().union(*by_deal.values())) > 7
    api.export("t", out="t.jsonl")
    assert api.replay("t.jsonl").openings == api.replay("last").openings == length
    api.export("t", out="t.csv")
    with open("t.csv", encoding="utf-8") as file:  # noqa: PTH123
        assert {row["openings"] for row in csv.DictReader(file)} == {str(length)}


def test_a_tournament_with_no_openings_keeps_to_none_in_the_pool_that_it_always_had(api):
    api.run_tournament([First, Last], game=GAME, openings=0, deals=1, name="t")
    assert api.extend("t", 2).openings == 0
    assert len({tuple(game["moves"]) for game in games_in(api, "t")}) == 2
    assert terms_for(load_game(GAME), openings=0).key == "8f360ab3b90c13d8489057c021034095"


def test_an_isolated_bot_sees_the_openings_events(api, arena):
    bot = arena.bot("seer.py", "self.note = str(len(view.events)); return view.moves[0]")
    played = api.match([bot], game=GAME, set={"size": 5}, openings=4, seed=1)
    assert (played.openings, played.notes["4"], played.notes["5"]) == (4, "4", "5")


def test_a_model_is_neither_asked_nor_budgeted_for_an_opening(api):
    notices = []
    options = {"set": {"size": 3}, "deals": 4, "seed": 1, "on_notice": notices.append}
    with Scripted() as server:
        api.run_tournament([server.spec(), First], game=GAME, openings=6, **options)
    expected = int(re.search(r"Expect about (\d+)", " ".join(notices))[1])
    # Of the three moves that are left, the last is forced.
    assert 4 <= len(server.requests) <= 8
    assert 4 <= expected <= 8
    assert " ".join(each["content"] for each in server.requests[0]["messages"]).count("marks") >= 6


def assert_same_ratings(board, results):
    for figure in "games", "elo", "margin":
        own = {row.bot: getattr(row, figure) for row in results.standings}
        assert {row.bot: getattr(row, figure) for row in board.standings} == pytest.approx(own)


@pytest.mark.parametrize("game", [GAME, "bare-posters"])
def test_the_leaderboard_counts_every_turn_of_a_table_once(api, bare_posters_installed, game):
    terms = {"game": game, "set": {"players": 4}}
    api.run_tournament([First, Last], deals=1, seed=1, **terms)
    results = api.run_tournament([First, Last], deals=3, seed=1, **terms)
    assert_same_ratings(api.leaderboard(**terms), results)


WHY = {"reason": "It was copied.", "by": "Grace"}


def test_the_others_at_an_excluded_bots_tables_are_still_rated(api):
    api.run_tournament(FIELD, format="gauntlet", deals=2, name="t", seed=1, **THREE)
    results = api.exclude("t", "First", **WHY)
    assert sum(row.games for row in results.standings) == 2 * results.games
    assert_same_ratings(api.leaderboard(**THREE), results)
    assert max(row.margin for row in api.extend("t", margin=200).standings) <= 200


def test_a_game_counts_for_a_bot_that_only_another_tournament_excludes(api):
    for name in "t", "again":
        results = api.run_tournament(FIELD[:3], deals=2, name=name, seed=1, **THREE)
    api.exclude("t", "First", **WHY)
    assert_same_ratings(api.leaderboard(**THREE), results)


def test_an_exclusion_is_refused_only_if_it_leaves_someone_no_game(api):
    api.run_tournament([First, Last], deals=1, name="t", **THREE)
    api.add("t", [Middle])
    assert [row.games for row in api.exclude("t", "Middle", **WHY).standings] == [6, 6]
    api.run_tournament(FIELD[:3], game=GAME, format="gauntlet", deals=1, name="duels")
    with pytest.raises(UsageError, match="leave Last and Middle with no game that counts"):
        api.exclude("duels", "First", **WHY)


def test_those_whom_a_withdrawal_leaves_no_game_are_named_and_passed_over(arena, api):
    api.init_contest(game=GAME, house_bot="random")
    api.add_user("ada")
    with Store(arena.db) as store:
        accept(store, "ada")
    api.run_tournament(["ada@1", First, Last], game=GAME, format="gauntlet", deals=1, name="t")
    with pytest.warns(ArenaWarning, match="leaves First and Last with no game that counts in t"):
        api.withdraw("ada@1")
    notices = []
    assert api.extend("t", margin=200, on_notice=notices.append).games == 4
    assert "No game of First and Last counts" in " ".join(notices)
