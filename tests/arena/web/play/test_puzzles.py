"""An exam's positions, offered to people."""

import re

import pytest

from arena.service.play.endings import comparison
from arena.service.play.puzzles import find_puzzle
from tests.arena.web.visitors import words
from tournaments.analysis.exam.positions import shipped_exam

GAMES = ["mmoist", "open-science"]


def moves_of(name, number):
    """A puzzle's moves, the best first, each as its id and its label."""
    puzzle = find_puzzle(name, number)
    view = puzzle.view
    moves = map(view.game.parse_move, puzzle.position.losses)
    return [(move.id, view.game.guide.button_label(view, move, puzzle.names)) for move in moves]


def answer(visitor, name, number, place, **more):
    sent = {"move": moves_of(name, number)[place][0], **more}
    return words(visitor.post(f"/puzzles/{name}/{number}", data=sent).raise_for_status().text)


def with_a_choice(name):
    positions = enumerate(shipped_exam(name).positions, 1)
    return next(n for n, each in positions if sum(map(bool, each.losses.values())) >= 3)


@pytest.mark.parametrize("name", GAMES)
def test_a_puzzle_offers_every_move_hints_at_none_and_is_marked_as_the_exam_is(site, name):
    visitor = site.visitor()
    for number, position in enumerate(shipped_exam(name).positions[:5], 1):
        page = visitor.get(f"/puzzles/{name}/{number}").text
        offered = set(re.findall(r'data-do="move" data-value="(.*?)"', page))
        assert offered == {str(id) for id, _ in moves_of(name, number)}
        assert "data-default" not in page
        assert "Ask the table" not in page
        worst = position.chance - max(position.losses.values())
        assert f"{worst:.0%} to win" in answer(visitor, name, number, -1)
        right = answer(visitor, name, number, 0)
        assert "Right!" in right
        assert f"{number} of 400 solved" in right


@pytest.mark.parametrize("name", GAMES)
def test_a_wrong_answer_gets_a_reason_and_one_more_try_however_often_it_is_sent(site, name):
    visitor = site.visitor()
    number = with_a_choice(name)
    (best, label), *_ = moves_of(name, number)
    verdict = f"/puzzles/{name}/{number}/verdict?move={best}"
    assert visitor.get(verdict).url.path == f"/puzzles/{name}/{number}"
    for _ in range(2):
        first = answer(visitor, name, number, -1, once="1")
        assert re.search(r"Not quite .* to win \w.+\. Another move gives .* Try again", first)
        assert label not in first
    assert "Right!" not in visitor.get(verdict).text
    second = answer(visitor, name, number, -2, once="2")
    assert f"Better was {label}" in second
    assert "0 of 400 solved" in second
    assert "Try again" in answer(visitor, name, number, -1, once="3")  # on another visit


def test_puzzles_go_on_from_the_first_that_this_player_has_not_solved(serve):
    site = serve()
    ada = site.visitor()
    assert ada.get("/puzzles").url.path == "/puzzles/mmoist/1"
    for number, place in (1, 0), (2, -1), (3, 0):
        answer(ada, "mmoist", number, place)
    serve()
    page = ada.get("/puzzles")
    assert page.url.path == "/puzzles/mmoist/2"
    assert "2 of 400 solved" in page.text
    assert 'href="/puzzles/mmoist/4">Skip' in page.text
    assert ada.get("/puzzles?game=open-science").url.path == "/puzzles/open-science/1"
    assert site.visitor().get("/puzzles").url.path == "/puzzles/mmoist/1"


@pytest.mark.parametrize("name", GAMES)
def test_every_answer_has_a_reason_in_the_tables_words(name):
    for number in range(1, 401):
        puzzle = find_puzzle(name, number)
        best, *_, worst = map(puzzle.view.game.parse_move, puzzle.position.losses)
        reason = comparison(puzzle.view, worst, best, puzzle.names)
        assert reason[0].isupper() or reason.startswith(best.card), number
        assert not re.search(r"You('s| has| lacks| gets)|seat \d|\b[IMDA]\d\b|None|-\d", reason)
        if found := re.search(r"leaves (\d+) BP, too few", reason):
            after = puzzle.position.state(puzzle.view.game)
            after.play(worst)
            assert best not in after.moves(), number
            assert int(found[1]) < puzzle.view.info(best).card.bp


def test_a_puzzle_or_a_move_that_does_not_exist_is_refused(site):
    visitor = site.visitor()
    paths = "/mmoist/0", "/mmoist/401", "/chess/1", "?game=chess"
    assert {visitor.get(f"/puzzles{path}").status_code for path in paths} == {404}
    assert visitor.post("/puzzles/mmoist/1", data={"move": 99999}).status_code == 400
    assert "Not quite" in answer(visitor, "mmoist", with_a_choice("mmoist"), -1)
