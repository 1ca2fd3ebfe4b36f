"""Who may see what. No screen or export has a rule of its own."""

from dataclasses import dataclass, replace
from enum import StrEnum

from tournaments.record import Record
from tournaments.schedule.terms import DUEL
from tournaments.schedule.tournament import Tournament


class Viewer(StrEnum):
    ORGANISER = "organiser"
    OWNER = "owner"
    """The author of one entrant, who is shown that entrant's games."""
    PLAYER = "player"
    """Someone who looks back on one game."""
    GUEST = "guest"
    """Someone with the code of a table on the site."""
    SPECTATOR = "spectator"
    """Someone who is given a report."""
    STRANGER = "stranger"
    """Anyone who reads the standings."""


@dataclass(frozen=True)
class Access:
    seed: bool
    """The tournament's seed, from which every deal follows, even those not yet played."""
    deals: bool
    """A game's deal, from which the order of its whole deck follows."""
    cards: bool
    """A game move by move, with the hands shown."""
    notes: bool
    """What bots remarked on their moves. A note can give a strategy away."""
    others_logs: bool
    """What bots other than one's own printed, asked a model, or forfeited for."""


NOTHING = Access(seed=False, deals=False, cards=False, notes=False, others_logs=False)
EVERYTHING = Access(seed=True, deals=True, cards=True, notes=True, others_logs=True)


def access_for(viewer: Viewer, tournament: Tournament, is_over: bool = True) -> Access:
    """Return what a viewer may see of a tournament, or of a game that is or is not over."""
    if not is_over:
        return NOTHING
    if viewer is Viewer.ORGANISER:
        return EVERYTHING
    if viewer is Viewer.GUEST:
        return replace(NOTHING, cards=True)
    # Others may yet enter an open contest. In a group's game, they would get the very same deals.
    is_open = tournament.is_contest and not tournament.is_closed
    are_deals_spent = not is_open or tournament.terms.seating == DUEL
    if viewer is Viewer.SPECTATOR:
        return Access(
            seed=not is_open,
            deals=are_deals_spent,
            cards=are_deals_spent,
            notes=not is_open,
            others_logs=False,
        )
    is_player = viewer is Viewer.PLAYER
    return Access(
        seed=tournament.is_closed,
        deals=are_deals_spent and viewer is not Viewer.STRANGER,
        cards=is_player,
        notes=is_player,
        others_logs=False,
    )


def for_guests(record: Record) -> Record:
    """Return a game without the reasons for its forfeits, which can quote an entry's code."""
    forfeits = tuple(replace(each, reason="failed") for each in record.forfeits)
    return replace(record, forfeits=forfeits)
