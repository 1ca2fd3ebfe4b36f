"""OpenSpiel's observation tensors, as features."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from engine.features import NO_MOVE, Features, Rows

if TYPE_CHECKING:
    from arena_openspiel.game import SpielGame


class Observations(Features):
    """A seat's tensor, then whose it is, then who moves next, counted from that seat."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__()
        self.players = game.players
        self.stride = game.stride
        self.full = float(game.listing.full)
        self.has_observations = game.spiel.get_type().provides_observation_tensor
        # With no chance, the last of the seats needs no flag of its own.
        self.movers = game.players if game.has_chance else game.players - 1
        self.measure(game.deal(0))

    def write(self, state: Any, seat: int, move: int, rows: Rows) -> None:
        spiel = state.spiel
        if move != NO_MOVE:
            spiel = spiel.child(move - state.to_move * self.stride)
        if self.has_observations:
            tensor = spiel.observation_tensor(seat)
        else:
            tensor = spiel.information_state_tensor(seat)
        if self.full > 1:  # a scale for counts, which must not flatten the flags among them
            tensor = [number and 1 + (number - 1) / self.full for number in tensor]
        rows.put_all(tensor, min(self.full, 1.0))
        rows.flags(1 << seat, self.players)
        mover = spiel.current_player()
        rows.flags(1 << (mover - seat) % self.players if mover >= 0 else 0, self.movers)
