"""A story says what happened, and to whom."""

import random
import re

import pytest

from arena import load_game
from tests.engine.mmoist.positions import accepted_by, position

NAMES = ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("reaction", "moves", "result"),
    [
        (
            ("Counterhire", 5),
            ["hire maths Undergrad"],
            "your maths Undergrad joins Bo's lab instead",
        ),
        ("Deny hire", ["hire maths Undergrad"], "your maths Undergrad is discarded"),
        ("Deny conference", ["play Workshop"], "your Workshop has no effect"),
        ("Tag along", ["play Workshop"], "your Workshop works for Bo too"),
        ("Deny publication", ["done", "submit"], "your paper earns nothing"),
        ("Angry referee", ["done", "submit"], "your paper earns only half"),
        ("Cite me!", ["done", "submit"], "your paper earns Bo half as much"),
    ],
)
def test_a_reaction_is_told_with_its_result(reaction, moves, result):
    lab = {"hand": ["maths Undergrad", "Workshop"], "bp": 5, "ap": 9}
    state = position(lab, {"reactions": [reaction]})
    state.luck = accepted_by(1)
    for move in moves:
        state.play(state.game.parse_move(move))

    def told(you):
        lines = state.game.guide.story(state.events(you), NAMES, you=you)
        return next(each.text for each in lines if each.kind == "react")

    assert told(0).endswith(f": {result}.")
    assert told(1).startswith("You react with")
    assert ": Ada's " in told(1)
    assert "Bo" not in told(1)


def test_an_event_speaks_of_you_only_to_whoever_drew_it():
    game, rng, told = load_game("open-science", players=2), random.Random(0), set()
    for seed in range(10):
        state = game.deal(seed)
        while not state.is_over:
            state.play(rng.choice(state.view(state.to_move).moves))
        lines = game.guide.story(state.events(0), NAMES, you=0)
        told |= {(each.seat, each.text) for each in lines if each.kind == "event"}
    speaks_of_you = {seat for seat, text in told if re.search(r"(?i)\byour?\b", text[3:])}
    assert speaks_of_you == {0}
    assert any("From now on, they have no Access" in text for _, text in told)
