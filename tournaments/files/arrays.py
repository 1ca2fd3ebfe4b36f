"""Stored games as arrays to learn from, with a row for each decision."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from bots.features import features_of
from engine.features import ONE
from engine.game import Game
from tournaments.record import PackedGame, move_ids


def write_decisions(
    game: Game,
    notation: Sequence[str],
    games: Iterable[tuple[int, PackedGame]],
    bot: int | None,
    about: str,
    out: Path,
) -> None:
    """Write an `.npz` file of all decisions, or one bot's. They wait on disk, not in memory."""
    kinds: dict[str, Any] = {
        "observation": (np.float16, (features_of(game).width,)),  # which holds each value exactly
        "action_mask": (np.int8, (len(game.all_moves),)),
        "action": (np.int16, ()),
        "result": (np.float32, ()),
        "game": (np.int64, ()),
        "seat": (np.int8, ()),
        "bot": (np.int32, ()),
    }
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(tempfile.TemporaryFile(dir=out.parent)) for name in kinds
        }
        count = 0
        for game_id, packed in games:
            if bot is None or bot in packed.summary.seats:
                rows = decisions_of(game, notation, game_id, packed, bot)
                count += len(rows)
                for name, column in zip(kinds, zip(*rows, strict=True), strict=False):
                    files[name].write(np.array(column, kinds[name][0]).tobytes())
        arrays: dict[str, Any] = {
            name: np.zeros((0, *shape), kind) for name, (kind, shape) in kinds.items()
        }
        for name, (kind, shape) in kinds.items() if count else ():
            files[name].flush()
            arrays[name] = np.memmap(files[name], kind, "r", shape=(count, *shape))
        with out.open("wb") as file:
            moves = [move.text for move in game.all_moves]
            np.savez_compressed(file, **arrays, moves=moves, about=about)


def decisions_of(
    game: Game, notation: Sequence[str], game_id: int, packed: PackedGame, bot: int | None
) -> list[tuple[Any, ...]]:
    """Leaves out the opening, and a seat that forfeited, whose score is not its moves' doing."""
    summary = packed.summary
    features = features_of(game)
    rows = []
    state = game.deal(summary.deal)
    forfeited = {seat for seat, _, _ in summary.forfeits}
    for number, stored in enumerate(move_ids(packed.moves)):
        move = game.parse_move(notation[stored])
        seat = state.to_move
        is_a_decision = number >= summary.openings and seat not in forfeited
        if is_a_decision and bot in (None, summary.seats[seat]):
            seen = np.frombuffer(features.row(state, seat), np.uint8) / ONE
            mask = np.zeros(len(game.all_moves), np.int8)
            mask[[each.id for each in state.moves()]] = 1
            rows.append(
                (seen, mask, move.id, summary.scores[seat], game_id, seat, summary.seats[seat])
            )
        state.play(move)
    return rows
