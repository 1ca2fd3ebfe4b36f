"""The terms of play: rules, clock and seating."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bots.loading.blueprint import Blueprint
from bots.time_control import TimeControl
from engine.catalog import variant
from engine.errors import UsageError, unknown
from engine.game import Game, Setup
from engine.words import count, listing
from tournaments.defaults import MOVE_TIME
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seating import DUEL, MIXED, PARTNER, RIVALS, SEATINGS, TEAM, Seating

USUAL_CLOCK = TimeControl(MOVE_TIME)


@dataclass(frozen=True, eq=False)
class Terms:
    """What must be equal for games to be rated together."""

    setup: Setup
    players: int
    score_range: float
    clock: TimeControl
    seating: Seating
    partners: tuple[Blueprint, ...]
    openings: int = 0
    """How many random moves each deal begins with."""

    @property
    def games_a_deal(self) -> int:
        """For one entrant, at one table: rivals each take every seat in turn."""
        return self.players if self.seating.is_head_to_head else 1

    @cached_property
    def key(self) -> str:
        setup = self.setup
        essence = [
            *(setup.name, setup.version, setup.options, setup.deck and setup.deck.json),
            float(self.clock.move_time),
            self.seating.name,
            [bot.identity for bot in self.partners],
        ]
        if self.clock.reserve:  # terms with none have the keys that they always had
            essence.append(float(self.clock.reserve))
        if self.openings:
            essence.append(f"openings {self.openings}")
        return hashlib.sha256(json.dumps(essence).encode()).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Terms) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        words = [variant(self.setup)]
        if self.partners:
            words.append(f"beside {listing([bot.label for bot in self.partners])}")
        elif not self.seating.is_head_to_head:
            words.append(f"{self.seating.name} seating")
        if self.clock != USUAL_CLOCK:
            words.append(str(self.clock))
        if self.openings:
            words.append(count(self.openings, "random opening move"))
        said = ", ".join(filter(None, words))
        return f"{self.setup.name} ({said})" if said else self.setup.name


def seating_for(game: Game, name: str | None, has_partners: bool) -> Seating:
    """Check a seating, or choose the default. Naming a partner implies the partner seating."""
    if not game.is_cooperative:
        if name or has_partners:
            raise UsageError(f"Seatings and partners are for co-operative games, not {game.title}.")
        if game.players < 2:
            raise UsageError(
                f"{game.title} has one seat, and so no rivals to rate. "
                "A game for one must set is_cooperative."
            )
        return casual_seating(game)
    name = (name or (PARTNER if has_partners else TEAM).name).strip().casefold()
    groups = [each.name for each in SEATINGS.values() if not each.is_head_to_head]
    if name not in groups:
        raise unknown("seating", name, groups)
    seating = SEATINGS[name]
    if has_partners and not seating.has_partners:
        raise UsageError(f"The {name} seating has no partners. Use the partner seating for them.")
    if game.players == 1 and (seating.has_partners or seating.has_strangers):
        raise UsageError(f"The {name} seating needs at least two players.")
    return seating


def terms_for(
    game: Game,
    clock: TimeControl = USUAL_CLOCK,
    seating: str | None = None,
    partners: Sequence[Blueprint] = (),
    openings: int | None = None,
) -> Terms:
    """Return checked terms for rated games. Unasked, only a game with no chance has `openings`."""
    seated = seating_for(game, seating, bool(partners))
    bots = sorted(partners, key=lambda bot: bot.identity)
    if len({bot.identity for bot in bots}) == 1:
        del bots[1:]  # one partner fills all the other seats anyway
    moves = openings_for(game, openings)
    return Terms(game.setup, game.players, game.score_range, clock, seated, tuple(bots), moves)


def casual_terms(game: Game, clock: TimeControl, openings: int | None = 0) -> Terms:
    """Return the terms of a game outside any tournament, at a table of any size."""
    moves = openings_for(game, openings)
    return Terms(game.setup, game.players, game.score_range, clock, casual_seating(game), (), moves)


def casual_seating(game: Game) -> Seating:
    if game.is_cooperative:
        return MIXED
    return RIVALS if game.players > 2 else DUEL
