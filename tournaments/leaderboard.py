"""Chooses which pool of stored games a leaderboard is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.terms import Terms


@dataclass(frozen=True)
class Request:
    """The terms that were asked for, with defaults filled in, and which parts were spelt out."""

    terms: Terms
    names_game: bool
    names_rules: bool
    names_clock: bool
    names_seating: bool
    names_partners: bool

    def allows(self, terms: Terms) -> bool:
        wanted = self.terms
        return (
            (not self.names_game or terms.setup.name == wanted.setup.name)
            and (not self.names_rules or terms.setup == wanted.setup)
            and (not self.names_clock or terms.move_time == wanted.move_time)
            and (not self.names_seating or terms.seating == wanted.seating)
            and (not self.names_partners or identities(terms) == identities(wanted))
        )


def identities(terms: Terms) -> list[str]:
    return [bot.identity for bot in terms.partners]


def choose_pool(request: Request, most_played_first: Sequence[Terms]) -> Terms:
    """The pool nearest to the defaults among those that the request allows."""
    wanted = request.terms

    def nearness(terms: Terms) -> tuple[bool, ...]:
        return terms == wanted, terms.setup == wanted.setup, terms.setup.name == wanted.setup.name

    return max(filter(request.allows, most_played_first), key=nearness, default=wanted)
