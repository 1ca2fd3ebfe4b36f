"""From a request's options to the terms of rated games."""

from collections.abc import Sequence

from bots.catalog import plain_player
from bots.loading.loader import Loader
from engine.game import Game
from tournaments.schedule.terms import PARTNER, Terms, check_move_time, seating_for, terms_for


def rated_terms(
    game: Game, move_time: float, seating: str | None, partners: Sequence[str], loader: Loader
) -> Terms:
    """Return checked terms, with the partners loaded."""
    check_move_time(move_time)
    if seating_for(game, seating, bool(partners)) == PARTNER and not partners:
        partners = [plain_player(game)]
    return terms_for(game, move_time, seating, [loader.resolve(spec, game) for spec in partners])
