"""What a finished game did for one who played it: to their rating, and on their ladder."""

from dataclasses import dataclass

from arena.service.keys import Player
from arena.service.play.climbing import Climb, Rung, load_climb, settle
from arena.service.play.daily import Day, load_day
from arena.service.play.site_seating import rung_at, rungs_of, usual_game
from arena.service.play.site_table import SiteTable
from arena.service.workspace import Workspace
from engine.words import listing
from tournaments.store.site.challenges import Challenge

HELP = {"hint": "You took a hint", "undo": "You took a move back"}


@dataclass(frozen=True)
class Aftermath:
    why_not: str = ""
    """Why the game did not count, if it did not."""
    rating: int | None = None
    change: int | None = None
    is_luck_at_odds: bool = False
    """Whether a lucky win lowered the rating, or an unlucky loss raised it."""
    climb: Climb | None = None
    unlocked: Rung | None = None
    next: Rung | None = None
    """The rung to offer in place of the same game again."""
    day: Day | None = None


def load_aftermath(workspace: Workspace, table: SiteTable, player: Player) -> Aftermath:
    """Say what a finished game came to, for someone who holds a seat in it."""
    game = usual_game(table.game.name)
    challenge = workspace.store.challenges.find(table.code)
    if challenge is None:
        return Aftermath(why_uncounted(table))
    if challenge.player not in player.keys:
        return Aftermath("This game is in the record of someone who is not signed in.")
    settle(workspace, player=challenge.player)
    challenge = workspace.store.challenges.find(table.code) or challenge
    climb = load_climb(workspace, challenge.player, game)
    if challenge.day:
        day = load_day(workspace, player, challenge.day)
        return Aftermath(why_daily(challenge), next=climb.next if climb else None, day=day)
    if challenge.help:
        return Aftermath(f"{HELP[challenge.help]}, so this game does not count.")
    settlement = challenge.settlement
    if settlement is None or climb is None:
        return Aftermath()
    change = settlement.change or 0
    own_luck = table.holder.terms.seating.luck_at(challenge.seat, settlement.luck)
    is_climbing = settlement.score >= 1 and climb.next.name != challenge.rung
    names = [each.name for each in climb.rungs]
    is_just_above = names[names.index(climb.next.name) - 1] == challenge.rung != names[-1]
    return Aftermath(
        rating=settlement.rating,
        change=settlement.change,
        is_luck_at_odds=change * (settlement.score - 0.5) < 0 and change * own_luck < 0,
        climb=climb,
        unlocked=climb.next if settlement.is_first_win and is_just_above else None,
        next=climb.next if is_climbing and not climb.next.is_beaten else None,
    )


def why_daily(challenge: Challenge) -> str:
    if challenge.help:
        return f"{HELP[challenge.help]}, so your try is not counted with the others."
    return "It is not rated, as its cards could have been known."


def why_uncounted(table: SiteTable) -> str:
    game = table.game
    usual = usual_game(game.name)
    rungs = rungs_of(usual)
    if table.departure:  # which has said so
        return ""
    if table.model_seats:
        return "Games with a language model count for no ladder or rating."
    if not rungs or table.workshop:
        return ""
    if len(table.people) > 1:
        return "Games with other people are just for fun: they count for no ladder or rating."
    if rung_at(game, table.bots):
        return "This game was dealt for practice, so it does not count."
    if game.is_cooperative:
        return (
            f"Only the ladder's difficulties count, at {usual.players} seats with the usual "
            "partners and deck."
        )
    if game != usual:
        return "Only games under the usual rules and deck count."
    return f"Only games against {listing(list(rungs.values()))} count."
