"""Chooses which pool of stored games a leaderboard is about, and tallies that pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bots.loading.loader import built_in_identities
from engine.game import Setup
from tournaments.ratings.levels import LEVELS, TITLES, USUAL, USUAL_ELO, load_level_ratings
from tournaments.ratings.tally import Tally
from tournaments.schedule.terms import Terms
from tournaments.sums.pool import Entrant, Pool


@dataclass(frozen=True)
class PoolChoice:
    """The terms that were asked for, with defaults filled in, and which parts were spelt out."""

    terms: Terms
    names_game: bool
    names_rules: bool
    names_move_time: bool
    names_reserve: bool
    names_seating: bool
    names_partners: bool
    names_openings: bool = False

    def allows(self, terms: Terms) -> bool:
        wanted = self.terms
        return (
            (not self.names_game or terms.setup.name == wanted.setup.name)
            and (not self.names_rules or has_rules(terms, wanted.setup))
            and (not self.names_move_time or terms.clock.move_time == wanted.clock.move_time)
            and (not self.names_reserve or terms.clock.reserve == wanted.clock.reserve)
            and (not self.names_seating or terms.seating == wanted.seating)
            and (not self.names_partners or identities(terms) == identities(wanted))
            and (not self.names_openings or terms.openings == wanted.openings)
        )


def has_rules(terms: Terms, wanted: Setup) -> bool:
    """A pool from release 0.1.0 knows its deck by the spelling that the deck's file had."""
    if wanted.deck and terms.setup.deck and wanted.deck.written == terms.setup.deck.json:
        wanted = replace(wanted, deck=terms.setup.deck)
    return terms.setup == wanted


def identities(terms: Terms) -> list[str]:
    return [bot.identity for bot in terms.partners]


def choose_pool(choice: PoolChoice, most_played_first: Sequence[Terms]) -> Terms:
    """Return the pool nearest to the defaults, among those that the choice allows."""
    wanted = choice.terms

    def nearness(terms: Terms) -> tuple[bool, ...]:
        return terms == wanted, terms.setup == wanted.setup, terms.setup.name == wanted.setup.name

    return max(filter(choice.allows, most_played_first), key=nearness, default=wanted)


def tally_pool(pool: Pool, adjusts_luck: bool = False) -> Tally:
    """Return a pool's tally, with its bots' identities as the keys."""
    labels = latest_labels([without_title(each) for each in pool.entrants])
    tally = Tally(pool.terms, list(labels.values()), list(labels), adjusts_luck)
    tally.sums = pool.sums
    tally.people = {each.identity for each in pool.entrants if each.is_person}
    # People play too few games to place the levels, so the levels' own games count too.
    levels = load_level_ratings(pool.terms.setup.name) if tally.people else None
    if levels and pool.terms.key == levels.terms:
        tally.add_outside_games(levels.bots, levels.deals, (LEVELS[USUAL], USUAL_ELO))
    return tally


def without_title(entrant: Entrant) -> Entrant:
    """A level sits at a table under its title, but keeps its bot's name on a leaderboard."""
    specs = {TITLES[level]: spec for level, spec in LEVELS.items()}
    spec = specs.get(entrant.label)
    if spec is None or entrant.identity not in built_in_identities(spec):
        return entrant
    return entrant._replace(label=spec)


def latest_labels(entrants: Sequence[Entrant]) -> dict[str, str]:
    """Return each bot's latest label. Where bots share one, all but the latest get a mark."""
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for entrant in reversed(entrants):
        if entrant.identity not in labels:
            marked = f"{entrant.label}#{entrant.identity[:6]}"
            if entrant.entry and entrant.entry not in taken:
                marked = entrant.entry
            labels[entrant.identity] = marked if entrant.label in taken else entrant.label
            taken.add(labels[entrant.identity])
    return labels
