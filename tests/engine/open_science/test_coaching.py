"""What the coach says fits a phone, names the cards, and favours no way to publish."""

import re

import pytest

from arena import load_game, play_game
from engine.open_science.coaching import LESSONS

NAMES = ["Ada", "Bo", "Cy"]
ADVICE = re.compile("lets everyone|shut|harm|waiting for")


@pytest.fixture(scope="module")
def views():
    found = []
    for seed, bot in enumerate(["heuristic", "heuristic:publish=restricted", "random"]):
        record = play_game(load_game("open-science", "classroom"), [bot] * 3, seed)
        found += [state.view(state.to_move) for state in record.steps()[:-1]]
    return found


def test_a_lesson_is_short_and_favours_no_way_to_publish(views):
    lessons = {view.game.guide.lesson(view) for view in views}
    assert any("publish it" in each for each in lessons)
    for lesson in lessons | set(LESSONS.values()):
        assert len(lesson) <= 170, lesson
        assert not ADVICE.search(lesson), lesson


def test_a_reason_is_short_names_its_cards_and_favours_no_way_to_publish(views):
    reasons = {view.game.guide.reason(view, move, NAMES) for view in views for move in view.moves}
    assert len(reasons) > 50
    for reason in reasons:
        assert len(reason) <= 90, reason
        assert not re.search(r"\b[MDAITER]\d+\b", reason), reason
        assert not ADVICE.search(reason), reason
