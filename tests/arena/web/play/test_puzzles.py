"""An exam's positions, offered to people."""

import re

import pytest

from tests.arena.web.visitors import words
from tournaments.analysis.exam.positions import shipped_exam


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_a_puzzle_offers_every_move_hints_at_none_and_is_marked_as_the_exam_is(site, name):
    visitor, exam = site.visitor(), shipped_exam(name)
    for number, position in enumerate(exam.positions[:12], 1):
        path, ids = (
            f"/puzzles/{name}/{number}",
            [exam.game.parse_move(m).id for m in position.losses],
        )
        page = visitor.get(path).text
        assert set(re.findall(r'data-do="move" data-value="(.*?)"', page)) == set(map(str, ids))
        assert "data-default" not in page
        right, wrong = (visitor.get(f"{path}?move={ids[n]}").text for n in (0, -1))
        assert "Right!" in right
        assert 'data-do="move"' not in right
        assert "game is over" not in right
        assert "You is" not in right
        assert f"gives up {100 * max(position.losses.values()):.0f} points" in words(wrong)


def test_a_puzzle_that_does_not_exist_is_refused(site):
    paths = "mmoist/0", "mmoist/401", "chess/1", "mmoist/1?move=99999"
    found = [site.visitor().get(f"/puzzles/{path}").status_code for path in paths]
    assert found == [404, 404, 404, 400]
