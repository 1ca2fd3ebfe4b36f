"""The choices that a table offers."""

import random

import pytest

from arena import load_game
from arena.terminal.play.menu import menu
from tests.engine.test_contract import VARIANTS


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_every_move_can_be_reached_and_every_position_explained(name, options):
    game, rng = load_game(name, **options), random.Random(1)
    names = [f"P{seat}" for seat in range(game.players)]

    def reachable(view, among=None):
        for choice in menu(view, names, among):
            yield from choice.moves if len(choice.moves) == 1 else reachable(view, choice.moves)

    for seed in range(2):
        state = game.deal(seed)
        while not state.is_over:
            view = state.view(state.to_move)
            assert sorted(move.id for move in reachable(view)) == sorted(m.id for m in view.moves)
            assert game.guide.question(view)
            assert game.guide.position(view, names)
            uses = ("hire", "play", "set", "research", "publish", "learn")
            playable = {move.card for move in view.moves if move.kind in uses}
            hindered = {card.key for card in game.guide.cards(view) if card.hindrance}
            held = {getattr(card, "id", card.name) for card in view.table.me.hand}
            assert held - playable <= hindered
            assert not hindered & playable
            if view.table.active == view.seat and view.table.step != "payroll":
                assert not any("own turn" in card.hindrance for card in game.guide.cards(view))
            state.play(rng.choice(view.moves))
