"""Finished games as arrays, with a row for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.game import Game
from engine.playtest import Sheet
from tournaments.ratings.luck import luck_of
from tournaments.ratings.ratios import Array
from tournaments.record import Record


class Scores(NamedTuple):
    """A side is a seat, or the whole of a co-operative group."""

    length: Array
    wins: Array
    """For each side."""
    margins: Array
    """For each side."""
    amounts: Array
    """For each part of each breakdown, in order."""
    careers: Array
    """For each seat."""
    drawn: Array
    """For each card type, how many sides drew it."""
    playable: Array
    """For each card type, how many sides could have played it."""
    played: Array
    """For each card type, how many sides played it."""
    luck: Array
    """For each side and card type, how many more were drawn than the odds foretold."""
    chance: Array
    """For each card type, the variance that those odds gave its luck, over all sides."""
    game_luck: Array
    """The first side's in the whole game, or 0 if it was not measured."""


def joined(parts: Sequence[Scores]) -> Scores:
    return Scores(*map(np.concatenate, zip(*parts, strict=True)))


def score(records: Sequence[Record], measures_luck: bool = False) -> Scores:
    """Score some games that were played under the same rules."""
    game = records[0].game
    types = game.playtest.card_types
    members = np.zeros((game.playtest.card_count, len(types)))
    for column, each in enumerate(types):
        members[list(each.cards), column] = 1
    rows = [score_game(record, members, measures_luck) for record in records]
    return Scores(*map(np.stack, zip(*rows, strict=True)))


def score_game(record: Record, members: Array, measures_luck: bool) -> Scores:
    game = record.game
    playtest = record.game.playtest
    sides = 1 if game.is_cooperative else game.players
    uses = drawn, playable, played = np.zeros((3, sides, playtest.card_count))
    start = game.deal(record.seed)
    state = game.deal(record.seed)
    plays = playtest.plays
    for move in record.moves:
        side = state.to_move % sides
        for offer in state.moves():
            if offer.id in plays:
                playable[side, plays[offer.id]] = 1
        if move.id in plays:
            played[side, plays[move.id]] = 1
        state.play(move)
    sheet = playtest.observe(start, state, len(record.moves))
    for seat, card in sheet.drawn:
        drawn[seat % sides, card] = 1
    amounts = [
        sheet.amounts[key].get(part, 0)
        for key, breakdown in playtest.breakdowns.items()
        for part in breakdown.parts
    ]
    game_luck = luck_of(game, record.seed, record.moves) if measures_luck else 0.0
    luck, chance = card_luck(game, sheet, sides, members)
    counts = (uses @ members > 0).sum(axis=1, dtype=np.int8)
    return Scores(
        length=np.array(sheet.length, np.int32),
        wins=np.array([game.win(state, side) for side in range(sides)], np.float32),
        margins=np.array(sheet.margins[:sides], np.float32),
        amounts=np.array(amounts, np.float32),
        careers=np.array(sheet.careers, np.int8).reshape(-1, 3),
        drawn=counts[0],
        playable=counts[1],
        played=counts[2],
        luck=luck.astype(np.float32),
        chance=chance.astype(np.float32),
        game_luck=np.array(game_luck, np.float32),
    )


def card_luck(game: Game, sheet: Sheet, sides: int, members: Array) -> tuple[Array, Array]:
    """Each draw is held against its own odds.

    So luck averages 0 however long the game runs, and whatever the players choose to do.
    """
    draws = [draw for draw in sheet.draws if draw.cards]
    shape = len(draws), game.playtest.card_count
    piles = np.array([draw.pile for draw in draws], float).reshape(shape)
    taken = np.zeros(shape)
    takers = np.zeros((sides, len(draws)))
    for row, draw in enumerate(draws):
        takers[draw.seat % sides, row] = 1
        for card in draw.cards:
            taken[row, card] += 1
    size = piles.sum(axis=1, keepdims=True)
    count = taken.sum(axis=1, keepdims=True)
    odds = piles @ members / size
    variance = count * odds * (1 - odds) * (size - count) / np.maximum(size - 1, 1)
    return takers @ (taken @ members - count * odds), variance.sum(axis=0)
