"""Rolls a manuscript's journal with three ordinary dice, for play on paper.

The dice are read in order as a number from 111 to 666. One roll stands for all the journals' own,
and gives each its chance to within 1 in 216.
"""

from itertools import accumulate, product

from engine.mmoist.cards import CRANK, Box

ROLLS = ["".join(dice) for dice in product("123456", repeat=3)]
EVERY_STRENGTH = 30  # up to this, each has a row
FURTHER_ROWS = 10


def strengths(box: Box) -> list[int]:
    """Return those that have a row. Later ones spread out, until the first journal is sure."""
    sure = int(box.journals[0].difficulty)
    every = list(range(1, min(sure, EVERY_STRENGTH) + 1))
    growth = (sure / every[-1]) ** (1 / FURTHER_ROWS)
    further = (round(every[-1] * growth**row) for row in range(1, FURTHER_ROWS + 1))
    return sorted({*every, *further})


def highest_rolls(box: Box, strength: int, crank: int = 0) -> list[str]:
    """Return the highest roll that ends in each journal, or "" where none does."""
    ends = [round(len(ROLLS) * chance) for chance in accumulate(box.odds(strength, crank))]
    starts = [0, *ends[:-1]]
    return [ROLLS[end - 1] if end > start else "" for start, end in zip(starts, ends, strict=True)]


def cranks(box: Box) -> list[int]:
    """Return each amount that a crank can add."""
    return sorted({int(card.power_amount) for card in box.cards if card.power == CRANK})
