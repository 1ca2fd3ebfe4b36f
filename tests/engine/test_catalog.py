from dataclasses import replace

import pytest

from arena import load_game
from engine.catalog import variant
from engine.errors import ArenaError
from engine.mmoist.game import Mmoist


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"name": "moist"}, "Did you mean 'mmoist'"),
        ({"preset": "litteral"}, "Did you mean 'literal'"),
        ({"celing": 3}, "Did you mean 'ceiling'"),
        ({"wages": "hirecost"}, "Did you mean 'hire_cost'"),
        ({"ceiling": 1}, "ceiling must be 2 to"),
        ({"ceiling": 2.5}, "ceiling must be 2 to"),
        ({"ceiling": True}, "ceiling must be 2 to"),
        ({"expansion": "perhaps"}, "on or off"),
    ],
)
def test_a_wrong_call_says_what_is_valid(arguments, advice):
    with pytest.raises(ValueError, match=advice):
        load_game(**arguments)


def test_options_override_the_preset_and_may_be_text():
    game = load_game("mmoist", "literal", ceiling="8", field_powers="On")
    assert game.options["ceiling"] == 8
    assert game.options["field_powers"]
    assert variant(game.setup) == "literal, ceiling=8, field_powers=on"


def test_games_with_the_same_rules_are_equal_however_they_were_asked_for():
    assert load_game("mmoist", "expansion") == load_game("mmoist", expansion=True, action_copies=5)
    assert load_game("mmoist") != load_game("mmoist", ceiling=11)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"text": "move"}, "are both written 'move'"), ({"id": 0}, "has the id 0, but is at 1")],
)
def test_a_game_that_could_not_be_replayed_is_refused(monkeypatch, change, cause):
    make = Mmoist.__init__

    def make_badly(game, options, deck):
        make(game, options, deck)
        game.all_moves = tuple(replace(move, **change) for move in game.all_moves)

    monkeypatch.setattr(Mmoist, "__init__", make_badly)
    with pytest.raises(ArenaError, match=cause):
        load_game("mmoist")
