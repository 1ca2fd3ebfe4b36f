"""The cards that differ between versions of a game."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.playtest import Stock
from tournaments.analysis.balance.experiment import Version


class Edit(NamedTuple):
    """A card as the first version has it, and as another does. It is None where it is left out."""

    version: Version
    card: str
    before: Stock | None
    after: Stock | None


def edits(versions: Sequence[Version]) -> list[Edit]:
    old = versions[0].game.playtest.stock()
    found = []
    for version in versions[1:]:
        new = version.game.playtest.stock()
        every = (Edit(version, card, old.get(card), new.get(card)) for card in new | old)
        found += [edit for edit in every if edit.before != edit.after]
    return found
