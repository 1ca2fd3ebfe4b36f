"""Practice: a table that goes on from a position of a finished game."""

from dataclasses import replace

from arena.service.keys import Player
from arena.service.play.site_seating import built_in, new_table
from arena.service.play.site_table import finished_site_game, seat_at, stored_table
from arena.service.workspace import Workspace
from bots.catalog import plain_player
from bots.loading.blueprint import Blueprint
from engine.errors import Forbidden, UsageError
from engine.game import Game
from tournaments.record import Record
from tournaments.referee.session import STAND_IN_SEARCH, up_to
from tournaments.store.site.tables import HeldSeat, NewTable

STAND_IN = "Stand-in"


def seat_held(workspace: Workspace, code: str, player: Player) -> int | None:
    """Return someone's seat at a stored table."""
    return seat_at(stored_table(workspace, code), player)


def practice_table(workspace: Workspace, code: str, player: Player, move: int) -> NewTable:
    """Return a table that seats someone again just before their move with this number, from 1.

    The table is no challenge, and so counts for nothing.
    """
    played = finished_site_game(workspace, code).record
    game = played.game
    seat = seat_held(workspace, code, player)
    if seat is None:
        raise Forbidden("Only those who played this game can try a turn of it again.")
    if not 1 <= move <= len(played.moves):
        raise UsageError(f"This game has no move {move}.")
    position = played.replay(move - 1)
    if position.to_move != seat or any(
        each.seat == seat and each.after < move for each in played.forfeits
    ):
        raise UsageError(f"Move {move} was not yours.")
    stored = stored_table(workspace, code)
    players = workspace.store.tournaments.with_files(stored.game.tournament).entrants
    bots = [
        bot if place == seat else bot_or_stand_in(bot, game) for place, bot in enumerate(players)
    ]
    # A stand-in is not credited with the words of the one whose seat it takes.
    by_then = up_to(played, move - 1, people=[seat]).messages
    said = tuple(each for each in by_then if bots[each.seat] is players[each.seat])
    before = stored.held_seats[seat]
    held = HeldSeat(
        player.browser,
        before.is_brisk,
        # Or the table would make the same routine move again, unasked.
        stops=before.stops or game.guide.routine(position.view(seat)) is not None,
        account=player.account,
    )
    return replace(
        new_table(game, bots, {seat: held}),
        bots=bots,  # under the names that they had
        record=Record(game, played.seed, played.moves[: move - 1], scores=(), messages=said),
    )


def bot_or_stand_in(bot: Blueprint, game: Game) -> Blueprint:
    if bot.kind == "built-in" and not (bot.runs_own_code or bot.model):
        return bot
    return replace(built_in(plain_player(game, otherwise=STAND_IN_SEARCH), game), label=STAND_IN)
