"""From a request's options to the terms of rated games, and their anchor."""

import math
from collections.abc import Sequence

from bots.catalog import plain_player
from bots.loading.loader import Loader
from bots.loading.objects import label_of
from bots.time_control import TimeControl
from engine.errors import UsageError, quote, unknown
from engine.game import Game
from tournaments.schedule.terms import Terms, seating_for, terms_for
from tournaments.schedule.tournament import Tournament


def rated_terms(
    game: Game,
    clock: TimeControl,
    seating: str | None,
    partners: Sequence[str],
    loader: Loader,
    openings: int | None = None,
) -> Terms:
    """Return checked terms, with the partners loaded."""
    if seating_for(game, seating, bool(partners)).has_partners and not partners:
        partners = [plain_player(game)]
    return terms_for(game, clock, seating, loader.resolve_all(partners, game), openings)


def anchor_in(
    tournament: Tournament, anchor: str | tuple[str, float] | None
) -> tuple[str, float] | None:
    identities = {bot.label: bot.identity for bot in tournament.entrants}
    labels = tournament.counted
    return read_anchor(anchor, tournament.terms, labels, [identities[each] for each in labels])


def read_anchor(
    anchor: str | tuple[str, float] | None,
    terms: Terms,
    labels: Sequence[str],
    identities: Sequence[object],
) -> tuple[str, float] | None:
    """Return the label and the Elo of an anchor, which must be one of these bots."""
    if anchor is None:
        return None
    if not terms.seating.has_elo:
        raise UsageError("The mixed seating has no Elo to anchor. Leave `anchor` out.")
    name, number = anchor.rpartition("=")[::2] if isinstance(anchor, str) else anchor
    try:
        elo = float(number)
    except ValueError:
        elo = math.nan
    if not name or not abs(elo) <= 1e6:
        raise UsageError(f"Write `anchor` as NAME=ELO, such as random=0, not {quote(anchor)}.")
    name = label_of(name, labels, identities)
    if name not in labels:
        raise unknown("anchor", name, labels)
    return name, elo
