import pickle
from dataclasses import replace

import pytest

from arena import load_game
from engine.catalog import game_names, variant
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


FAMILY = """
from functools import cache

from engine.errors import unknown
from engine.family import GameFamily
from kuhn_poker import KuhnPoker


class Pokers(GameFamily):
    name = "pokers"
    title = "Pokers"
    summary = "Two of a kind."

    @classmethod
    def members(cls):
        return ["first", "second"]

    @classmethod
    @cache
    def member(cls, name):
        if name not in cls.members():
            raise unknown("poker", name, cls.members())
        return type("Poker", (KuhnPoker,), {"name": f"pokers:{name}"})
"""


def test_any_plugin_may_offer_a_family_of_games(arena, kuhn_installed, install_game):
    install_game("pokers", "poker_family:Pokers", FAMILY)
    game = load_game("pokers:second")
    assert pickle.loads(pickle.dumps(game)) == game != load_game("pokers:first")
    assert "pokers" not in game_names()
    assert "pokers:NAME" in arena("games").stdout
    assert "as pokers:NAME: first, second." in arena.refuses("rules", "pokers")
    assert "Did you mean 'pokers:second'" in arena.refuses("rules", "second")


def test_a_family_that_fails_to_load_says_why(install_game):
    install_game("rubble", "rubble_family:Rubble", "raise RuntimeError('it fell down')")
    with pytest.raises(ArenaError, match="it fell down"):
        load_game("rubble:any")
