"""One of OpenSpiel's games."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import pyspiel

from engine.deck import Deck
from engine.features import NO_MOVE, Features, Rows
from engine.game import Chapter, Game
from engine.move import Move
from engine.options import Value
from engine.parts import Parts
from engine.pile import Choices
from engine.state import NOBODY, State
from engine.view import Event


@dataclass(frozen=True)
class Table:
    picture: tuple[str, ...]


class SpielState(State):
    def __init__(self, game: Game, spiel: Any) -> None:
        super().__init__(game, game.players)
        self.spiel = spiel
        self.to_move = max(spiel.current_player(), NOBODY)

    def list_moves(self, choices: Choices) -> None:
        for action in self.spiel.legal_actions():
            choices.add(action)

    def apply(self, move: int) -> None:
        self.announce(0, self.to_move, move)
        self.spiel.apply_action(move)
        self.to_move = max(self.spiel.current_player(), NOBODY)

    def score(self, seat: int) -> float:
        return float(self.spiel.player_return(seat) + 1) / 2

    def redeal(self, seat: int, seed: int) -> None:
        pass

    def snapshot(self) -> Any:
        return self.spiel.history()

    def copy(self) -> State:
        return SpielState(self.game, self.spiel.clone())


class Observations(Features):
    def write(self, state: Any, seat: int, move: int, rows: Rows) -> None:
        spiel = state.spiel if move == NO_MOVE else state.spiel.child(move)
        rows.put_all(spiel.observation_tensor(seat), 1.0)
        rows.flags(1 << seat, state.players)
        rows.flag(spiel.current_player() == seat)


class SpielGame(Game):
    parts = Parts(is_fair_on_real_states=True)

    def __init__(self, options: Mapping[str, Value], deck: Deck | None) -> None:
        super().__init__(options, deck)
        self.spiel = pyspiel.load_game(self.name.partition(":")[2])
        self.has_chance = self.has_secrets = self.hides_hands = False
        start = self.spiel.new_initial_state()
        names = [start.action_to_string(0, n) for n in range(self.spiel.num_distinct_actions())]
        self.all_moves = tuple(Move(n, name, name) for n, name in enumerate(names))

    @cached_property
    def features(self) -> Features:
        features = Observations()
        features.measure(self.deal(0))
        return features

    def deal(self, seed: int) -> State:
        return self.restore([])

    def restore(self, snapshot: Any) -> State:
        spiel = self.spiel.new_initial_state()
        for action in snapshot:
            spiel.apply_action(action)
        return SpielState(self, spiel)

    def table(self, state: Any, seat: int) -> Table:
        return Table(tuple(str(state.spiel).splitlines()))

    def describe(self, kind: int, seat: int, card: int, a: int, b: int) -> Event:
        return Event("move", seat, f"plays {self.all_moves[card]}")

    def rulebook(self) -> list[Chapter]:
        return [Chapter("The game", [self.summary])]


@cache
def game_class(name: str) -> type[Game]:
    return type(name, (SpielGame,), {"name": f"openspiel:{name}", "title": name, "summary": name})
