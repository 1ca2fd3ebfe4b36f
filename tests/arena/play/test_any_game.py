"""A game with only the required methods, at a table, in a review and in an exam."""

import pytest

from arena import load_game, play_game
from arena.views.ending import Ending
from bots.appraisal import advise
from engine.errors import NotYourTurn
from tournaments.analysis.review import review
from tournaments.ratings.levels import LEVELS, level_specs
from tournaments.record import Forfeit, Record

ONES = "1\n" * 100
NOUGHTS = "--game", "three-in-a-row", "--set", "size=3"
BY_PLACE = """
import three_in_a_row


class Position(three_in_a_row.Position):
    def score(self, seat):
        return 0.25 + super().score(seat) / 2


class ByPlace(three_in_a_row.ThreeInARow):
    name = "by-place"

    def deal(self, seed):
        return self.restore("." * len(self.all_moves))

    def restore(self, snapshot):
        return Position(self, snapshot)
"""

pytestmark = pytest.mark.usefixtures("three_in_a_row_installed")


def record_of(squares, name="three-in-a-row", size=3, players=2, **more):
    game = load_game(name, size=size, players=players)
    moves = tuple(game.parse_move(f"mark {each}") for each in squares.split())
    state = Record(game, 0, moves, ()).replay()
    return Record(game, 0, moves, **{"scores": state.scores() if state.is_over else ()} | more)


def hints_after(squares, **rules):
    state = record_of(squares, **rules).replay()
    return [(each.move.text, each.verdict) for each in advise(state.view(state.to_move), 20)]


def test_a_hint_takes_a_win_and_blocks_a_loss():
    assert hints_after("a1 a2 b1 b2")[0] == ("mark c1", "a win with best play")
    block, *others = hints_after("a1 b2 b1")
    assert block == ("mark c1", "a draw with best play")
    assert {verdict for _, verdict in others} == {"a loss with best play"}


def test_among_three_a_hint_blocks_whoever_moves_next():
    assert hints_after("a1 d4 a4 b1 b3", size=4, players=3)[0][0] == "mark c1"


def test_a_hint_gives_the_score_where_that_says_more_than_who_won(install_game):
    install_game("by-place", "by_place:ByPlace", BY_PLACE)
    assert hints_after("a1 a2 b1 b2", name="by-place")[0][1] == "a score of 0.750 with best play"


def test_a_review_blames_only_the_move_that_lost_and_no_random_opening():
    squares = "b2 b1 a1 c3 a3 a2 c1"  # the edge is a lost game, and every later move of O is too
    (blunder,) = review(record_of(squares), 1, 60).mistakes
    assert (blunder.number, blunder.chance, blunder.chance_lost) == (1, 0.5, 0.5)
    assert blunder.better.text in ("mark a1", "mark a3", "mark c1", "mark c3")
    assert review(record_of(squares), 0, 60).mistakes == []
    opened = review(record_of(squares, openings=2), 1, 60)
    assert ([each.number for each in opened.decisions], opened.mistakes) == ([3, 5], [])


def test_a_review_gives_the_win_to_those_who_did_not_forfeit():
    lost = {"forfeits": (Forfeit(0, "failed", 6),), "scores": (0.0, 0.5, 0.5)}
    record = record_of("a1 a2 c3 b1 b3 c2 c1", players=3, **lost)
    assert [review(record, seat, 10).outcome for seat in range(3)] == [0, 0.5, 0.5]
    assert Ending(record, ["Ada", "Bo", "Cy"], you=2).headline == "You and Bo share the win"


def test_the_top_level_never_loses_to_the_gentlest_and_mostly_wins():
    game = load_game("three-in-a-row", size=3)
    specs = level_specs(game)
    assert list(specs) == list(LEVELS)
    pair = specs["beginner"], specs["expert"]
    scores = [play_game(game, pair, seed, None).scores[1] for seed in range(4)]
    assert (min(scores) >= 0.5, sum(scores) > 2) == (True, True)


def test_with_no_other_option_a_game_is_played_against_the_usual_level(arena):
    out = arena("play", *NOUGHTS, "--as", "Ada", "--first", "me", typed="hint\n" + ONES).stdout
    assert "Lecturer marks" in out
    assert "This was game 1" in out


def test_rivals_are_named_one_by_one_or_share_a_level(api, arena):
    with api.open_table(["human", "easy"], game="three-in-a-row", set={"players": 3}) as table:
        assert sorted(table.names) == ["Player", "Tutor 1", "Tutor 2"]
    rivals = "--vs", "beginner", "--vs", "easy", "--vs", "random"
    arena("play", "--game", "three-in-a-row", *rivals, "--as", "Ada", typed=ONES)
    assert len(arena.json("replay", "last")["scores"]) == 4
    assert arena.json("leaderboard", "--game", "three-in-a-row", "--set", "players=4")["games"] == 0


def test_a_table_begins_with_an_opening_only_if_asked_and_it_cannot_be_undone(api):
    with api.open_table(["human", "human"], game="three-in-a-row", openings=2) as table:
        assert len(table.view(0).moves) == 14
        assert not table.undo()
    with api.resume_table(table.id) as table:
        assert len(table.view(0).moves) == 14
    with api.open_table(["human", "human"], game="three-in-a-row") as table:
        assert len(table.view(0).moves) == 16


def test_one_of_three_resigns_and_the_others_finish_even_after_a_break(api):
    with api.open_table(["human"] * 3, game="three-in-a-row", first="me") as table:
        table.concede(0)
        table.concede(0)
        assert not table.is_over
    with api.resume_table(table.id) as table:
        with pytest.raises(NotYourTurn, match="resigned"):
            table.play(0, "mark a1")
        table.advance()
        while (seat := table.mover) is not None:
            table.play(seat, table.view(seat).moves[0])
            table.advance()
        assert table.record.scores[0] == 0
        assert sum(table.record.scores) == pytest.approx(1)
        assert len(table.record.forfeits) == 1


def test_an_exam_is_found_and_is_the_same_each_time(arena):
    command = "exam", "mcts", *NOUGHTS, "--size", 3, "--workers", 1
    exam = arena.json(*command)
    (searcher,) = exam["results"]
    assert (exam["positions"], searcher["loss"]) == (3, 0)
    assert arena.json(*command) == exam


def test_a_puzzle_is_found_too(arena):
    out = arena("play", "--game", "three-in-a-row", "--puzzle", 1, typed="1\n1\n").stdout
    assert "Puzzle 1 of 20" in out
    assert "chance of winning" in out


@pytest.mark.release
def test_a_tiny_game_has_a_short_exam_that_asks_nothing_twice(arena, bare_kuhn_installed):
    exam = arena.json("exam", "random", "--game", "bare-kuhn", "--workers", 1)
    assert 0 < exam["positions"] <= 12


def test_balance_weighs_every_seat_and_skill_among_three(arena):
    rules = *NOUGHTS, "--set", "players=3", "--seed", 1, "--workers", 1
    found = arena.json("balance", *rules, "--bot", "random", "--bot", "mcts:sims=5", "--deals", 40)
    texts = {each["topic"]: each["text"] for each in found["findings"]}
    assert "in the order of play" in texts.get("unequal seats", "") + texts.get("fair start", "")
    assert "where 33% is even" in texts["skill pays"]
