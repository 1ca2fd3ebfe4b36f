"""Forfeits among three or more rivals, and random openings."""

from dataclasses import replace

import pytest

from arena import Bot, UsageError, load_game, play_game
from bots.person import Person
from engine.game import Game
from tournaments.record import Forfeit, pair_results
from tournaments.referee.referee import Referee
from tournaments.schedule.openings import opened, opening_of, openings_for

pytestmark = pytest.mark.usefixtures("three_in_a_row_installed")


def rules(**options) -> Game:
    return load_game("three-in-a-row", **options)


class First(Bot):
    def __init__(self):
        self.seen = []

    def act(self, view):
        self.seen.append(view.events)
        return view.moves[0]


class Failing(First):
    def __init__(self, when):
        super().__init__()
        self.when = when

    def start(self, game, seat):
        self.fail_at("start")

    def act(self, view):
        self.fail_at(len(self.seen))
        return super().act(view)

    def finish(self, view):
        self.fail_at("finish")

    def fail_at(self, now):
        if now == self.when:
            raise ValueError


@pytest.mark.parametrize("when", ["start", 0, 1, "finish"])
def test_after_one_forfeit_the_others_earn_their_places(when):
    results = set()
    for seed in range(12):
        record = play_game(rules(players=3), [Failing(when), "random", "random"], seed)
        assert [forfeit.seat for forfeit in record.forfeits] == [0]
        assert (record.scores[0], sum(record.scores)) == (0, pytest.approx(1))
        lost, also_lost, between = pair_results(record.scores, [0])
        assert (lost, also_lost) == ((0, 1, 0), (0, 2, 0))
        assert between == pair_results(record.replay().scores())[2]
        results.add(between[2])
        assert record == play_game(rules(players=3), [Failing(when), "random", "random"], seed)
    assert results == {0, 0.5, 1}


@pytest.mark.parametrize(
    ("whens", "scores", "results"),
    [
        (("start", 1, None), (0, 0, 1), [0.5, 0, 0]),
        (("start", "start", "start"), (0, 0, 0), [0.5] * 3),
        ((0, 1, 1), (0, 0, 0), [0.5] * 3),
        (("finish", "start", "finish"), (0, 0, 0), [0.5] * 3),
    ],
)
def test_seats_that_forfeit_draw_with_each_other_whichever_failed_first(whens, scores, results):
    record = play_game(rules(players=3), [Failing(when) for when in whens], 1)
    assert record.scores == pytest.approx(scores)
    forfeited = [forfeit.seat for forfeit in record.forfeits]
    assert [result for *_, result in pair_results(record.scores, forfeited)] == results


def test_a_game_goes_on_after_a_resignation_and_can_be_taken_up_again():
    game = rules(players=3)
    referee = Referee(game, [Person(), First(), First()], 1, openings=2)
    referee.resign(0)
    referee.resign(0)
    referee.step()
    referee.step()
    again = Referee(game, [Person(), First(), First()], 1)
    again.retrace(referee.record())
    assert (again.is_over, len(again.record().forfeits)) == (False, 1)
    assert again.record() == referee.record()
    assert again.run().scores[0] == 0


def test_a_game_that_an_earlier_release_ended_at_a_forfeit_stays_ended():
    game = rules(players=3)
    old = replace(opened(game, 1, 0), scores=(0, 0.5, 0.5), forfeits=(Forfeit(0, "resigned"),))
    referee = Referee(game, [Person(), First(), First()], 1)
    referee.retrace(old)
    assert referee.record() == old


def test_a_bots_first_view_has_all_the_openings_events_and_so_has_a_replays():
    bots = [First(), First()]
    record = play_game(rules(size=5), bots, 3, openings=4)
    assert record.moves[:4] == opening_of(record.game, 3, 4)
    assert [len(bot.seen[0]) for bot in bots] == [4, 5]
    assert record.replay(4).view(0).events == record.steps()[4].view(0).events == bots[0].seen[0]
    assert (record.openings, sum(record.decisions)) == (4, len(record.moves) - 4)


def test_an_opening_never_ends_the_game():
    game = rules(size=3)
    records = [opened(game, deal, 8) for deal in range(60)]
    assert not any(record.replay().is_over for record in records)
    assert 8 in {record.openings for record in records} != {8}
    with pytest.raises(UsageError, match="too short for 9 random moves"):
        openings_for(game, 9)
    with pytest.raises(UsageError, match="from 0 to 100"):
        play_game(game, ["random", "random"], openings=-1)


def test_the_usual_opening_suits_the_game():
    games = load_game("mmoist"), rules(size=3), rules(size=6)
    assert [openings_for(game, None) for game in games] == [0, 1, 3]
    assert len({opening_of(rules(size=3), deal, 1) for deal in range(60)}) == 9
