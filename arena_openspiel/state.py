"""One play of one of OpenSpiel's games."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any, SupportsIndex

from arena import State
from arena_openspiel.events import CHANCE, DRAW, MOVE, NAMED_MOVE, pack_name
from engine.chance import Luck, Rng, to_seed
from engine.naming import NamingState
from engine.pile import Choices
from engine.state import NOBODY

if TYPE_CHECKING:
    from arena_openspiel.game import SpielGame

CHANCE_PLAYER = -1
SIDES = 1 << 30  # of the die that settles a chance node
NO_LUCK = Luck(0)


class SpielState(State):
    """It is always at a decision or at the end: chance is settled as soon as it comes up."""

    game: SpielGame

    def __init__(self, game: SpielGame, spiel: Any, luck: Luck = NO_LUCK, rolls: int = 0) -> None:
        super().__init__(game, game.players)
        self.spiel = spiel
        """OpenSpiel's own `State`."""
        self.luck = luck
        self.rolls = rolls
        """How many chance nodes have been settled."""
        player = spiel.current_player()
        self.to_move = player if player >= 0 else self._settle(NOBODY)

    def list_moves(self, choices: Choices) -> None:
        first = self.to_move * self.game.stride
        add = choices.add
        for action in self.spiel.legal_actions():
            add(first + action)

    def apply(self, move: int) -> None:
        mover = self.to_move
        if self.is_logging:
            self.log_move(move)
        spiel = self.spiel
        spiel.apply_action(move - mover * self.game.stride)
        player = spiel.current_player()
        self.to_move = player if player >= 0 else self._settle(mover)

    def log_move(self, move: int) -> None:
        secrets = self.game.secrets
        if secrets and secrets.is_private(self.spiel):
            self.confide(1 << self.to_move, MOVE, self.to_move, move)
        else:
            self.announce(MOVE, self.to_move, move)

    def _settle(self, mover: int) -> int:
        """Settle any chance nodes, and return who is then to move. The deal is not logged."""
        spiel = self.spiel
        while (player := spiel.current_player()) == CHANCE_PLAYER:
            outcome = self._roll()
            if self.is_logging and mover != NOBODY:
                self._log_chance(mover, outcome)
            spiel.apply_action(outcome)
        return max(int(player), NOBODY)

    def _roll(self) -> int:
        left = (int(self.luck.roll(self.rolls, SIDES)) - 0.5) / SIDES
        self.rolls += 1
        for outcome, chance in self.spiel.chance_outcomes():  # noqa: B007
            left -= chance
            if left < 0:
                break
        return int(outcome)

    def _log_chance(self, mover: int, outcome: int) -> None:
        secrets = self.game.secrets
        if secrets and secrets.is_private(self.spiel):
            self.confide(1 << mover, DRAW, mover, outcome)
        else:
            self.announce(CHANCE, mover, *pack_name(self.game.outcome_name(outcome, self.spiel)))

    def score(self, seat: int) -> float:
        return self.game.score_of(self.spiel.returns(), seat)

    def redeal(self, seat: int, seed: int) -> None:
        game = self.game
        if game.has_chance:
            self.luck = Luck(seed)
        if game.secrets:
            self.spiel = game.spiel_after(game.secrets.guess(self.spiel, seat, Random(seed)))

    def reshuffle(self, luck: Luck) -> None:
        self.luck = luck

    def snapshot(self) -> Any:
        return [self.spiel.history(), self.luck.seed, self.rolls]

    def copy(self) -> State:
        return type(self)(self.game, self.spiel.clone(), self.luck, self.rolls)

    def playout(self, seed: SupportsIndex) -> int:
        below = Rng(to_seed(seed)).below
        self.is_logging = False
        spiel = self.spiel
        legal_actions = spiel.legal_actions
        apply_action = spiel.apply_action
        has_chance = self.game.has_chance
        count = 0
        while actions := legal_actions():
            apply_action(actions[below(len(actions))])
            count += 1
            if has_chance:
                self._settle(NOBODY)
        self.to_move = NOBODY
        return count


class NamingSpielState(SpielState, NamingState):
    """For a game whose moves' names depend on the position."""

    def name_of(self, move: int) -> str:
        return str(self.spiel.action_to_string(self.to_move, move)).strip()

    def log_move(self, move: int) -> None:
        self.announce(NAMED_MOVE, self.to_move, *pack_name(self.name_of(move)))
