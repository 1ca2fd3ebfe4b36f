"""What a tournament is: who plays, under what terms, and how often."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.loading.objects import label_of
from engine.errors import LastingConflict, UsageError, quote, unknown
from engine.words import printable
from tournaments.schedule.formats import (
    GAUNTLET,
    ROUND_ROBIN,
    STAGED,
    TABLE,
    Pair,
    checked_format,
    first_pairs,
    stage_count,
)
from tournaments.schedule.goal import Goal
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.tables import LineUp, table_count
from tournaments.schedule.terms import Terms

LONGEST_NAME = 100
MOST_DEALS = 100_000_000


@dataclass(frozen=True)
class Tournament:
    name: str
    terms: Terms
    entrants: tuple[Blueprint, ...]
    seed: str
    deals: int
    """For each pairing; in a co-operative game, for each entrant."""
    sandbox: Sandbox | None
    """Where bots' own files run. With None, in the workers themselves."""
    is_closed: bool = False
    """Its seed is public, so no more games may be scheduled."""
    id: int | None = None
    """Given by the store. Unlike a name, it is never used again."""
    format: str = ROUND_ROBIN
    stages: int = 1
    """In a Swiss or a knockout, each is paired from the results of those before."""
    sprt: Sprt | None = None
    """A test of the first entrant against the second, which ends the tournament when it decides."""
    excluded: frozenset[int] = frozenset()
    """The entrants whose games stay stored, but count for nothing."""
    shares_deals: bool = False
    """Whether every pairing of a duel has the same deals, and the same seeds for its bots."""
    adjusts_luck: bool = False
    """Whether it is rated with the luck taken out, where nothing else is asked for."""
    is_anchored: bool = False
    """Whether its first entrant is rated 1500, as on a ladder. Otherwise its mean is."""
    goal: Goal | None = None
    quotas: Mapping[Pair, int] = field(default_factory=dict)
    """The deals of each pairing that has more than `deals`. Its lower place comes first."""
    founders: int | None = None
    """How many entrants it began with, if they sit at tables of rivals and more have joined."""

    @property
    def open_goal(self) -> Goal | None:
        """The goal, while it still decides what is played."""
        return self.goal if self.goal and self.goal.is_open else None

    def deals_of(self, pair: Pair) -> int:
        return self.quotas.get(pair, self.deals)

    @property
    def can_grow(self) -> bool:
        return not self.is_closed and self.format not in STAGED

    @property
    def is_paired(self) -> bool:
        """Whether any two entrants may play a deal without the others."""
        seating = self.terms.seating
        return self.format == ROUND_ROBIN and seating.is_head_to_head and not seating.has_tables

    @property
    def pairs(self) -> Sequence[Pair]:
        """A duel's pairings, or the tables of more rivals, in the order of their slots."""
        if self.terms.seating.has_tables:
            return [(place, TABLE) for place in range(table_count(self.line_up))]
        return first_pairs(self.format, len(self.entrants))

    @property
    def line_up(self) -> LineUp:
        identities = tuple(bot.identity for bot in self.entrants)
        founders = self.founders or len(identities)
        house = tuple(filter(self.is_house, range(len(identities))))
        return LineUp(identities, founders, self.terms.players, self.format, self.seed, house)

    def is_house(self, place: int) -> bool:
        """Return whether an entrant is one of a final's house bots."""
        return self.is_anchored and not self.entrants[place].entry

    @property
    def needs_luck(self) -> bool:
        """Whether it cannot be run or shown without each game's luck."""
        return self.sprt is not None and self.sprt.adjust_luck

    def rates_by_luck(self, asked: bool | None) -> bool:
        """Return whether to take the luck out: as was asked, or else as it was set up."""
        return self.needs_luck or (self.adjusts_luck if asked is None else asked)

    @property
    def has_common_deals(self) -> bool:
        """Whether one entrant's games would show another their cards."""
        return self.shares_deals or not self.terms.seating.is_head_to_head

    @property
    def bots(self) -> tuple[Blueprint, ...]:
        return *self.entrants, *self.terms.partners

    @property
    def asks_models(self) -> bool:
        return any(bot.model for bot in self.bots)

    @property
    def labels(self) -> list[str]:
        return [bot.label for bot in self.entrants]

    @property
    def counted(self) -> list[str]:
        """The labels of those who are not excluded."""
        return [label for place, label in enumerate(self.labels) if place not in self.excluded]

    @property
    def is_contest(self) -> bool:
        return any(bot.entry for bot in self.entrants)

    @property
    def has_entries(self) -> bool:
        """Whether any submitted bot plays, if only as a partner."""
        return any(bot.entry for bot in self.bots)

    @property
    def seed_hash(self) -> str:
        """Published at the start, it shows later that the seed was never changed."""
        return hashlib.sha256(self.seed.encode()).hexdigest()

    @property
    def has_own_code(self) -> bool:
        return any(bot.runs_own_code for bot in self.bots)

    def place_of(self, name: str) -> int:
        """Return an entrant's number. A contestant's bare name means their latest version here."""
        name = label_of(name, self.labels, [bot.identity for bot in self.entrants])
        places = {bot.label: place for place, bot in enumerate(self.entrants)}
        for place, bot in sorted(enumerate(self.entrants), key=lambda pair: pair[1].number):
            if bot.entry:
                places |= {bot.entry: place, bot.owner: place}
        alike = {place for label, place in places.items() if label.casefold() == name.casefold()}
        if name not in places and len(alike) == 1:
            return alike.pop()
        if name not in places:
            raise unknown("entrant", name, self.labels)
        return places[name]

    def bot(self, number: int) -> Blueprint:
        """Entrants are numbered from 0 up, and partners from -1 down."""
        return self.entrants[number] if number >= 0 else self.terms.partners[-1 - number]


def organise(
    terms: Terms,
    entrants: Sequence[Blueprint],
    deals: int | None,
    *,
    name: str | None = None,
    seed: str | None = None,
    sandbox: Sandbox | None = None,
    format: str = ROUND_ROBIN,
    rounds: int | None = None,
    sprt: Sprt | None = None,
    goal: Goal | None = None,
) -> Tournament:
    """Return a checked tournament, not yet stored. With no name, the store will give it one.

    `deals` is None if a goal is to decide them.
    """
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise UsageError(f"A tournament's name must be 1 to {LONGEST_NAME} printable characters.")
    if deals is not None:
        check_deals(deals)
    format = checked_format(format, terms.seating.is_head_to_head, terms.players)
    check_entrants(entrants)
    tournament = Tournament(
        name=name or "",
        terms=terms,
        entrants=tuple(entrants),
        seed=secret_seed() if seed is None else printable(seed),
        deals=deals or 0,
        sandbox=sandbox,
        format=format,
        stages=stage_count(format, len(entrants), rounds),
        sprt=sprt,
        shares_deals=format == GAUNTLET and not terms.seating.has_tables,
    )
    return with_goal(tournament, goal) if goal else tournament


def with_goal(tournament: Tournament, goal: Goal) -> Tournament:
    if tournament.format in STAGED or tournament.sprt:
        kind = "sequential test" if tournament.sprt else tournament.format
        raise UsageError(
            f"In a {kind}, each result decides what is played next, so it takes no `margin` or "
            "`within`. Give `deals`, or play a round robin."
        )
    check_open(tournament)
    if goal.margin and not tournament.terms.seating.has_elo:
        raise UsageError("The mixed seating has no Elo for a `margin`. Give `within` or `deals`.")
    return replace(tournament, goal=goal)


def with_timeout(tournament: Tournament, seconds: float) -> Tournament:
    """Give each language model another time-out, which leaves it the same bot."""
    if not tournament.asks_models:
        raise UsageError("`timeout` is for language models, and none plays here. Leave it out.")
    if not 0 < seconds < math.inf:
        raise UsageError("`timeout` must be a number of seconds above 0.")

    def changed(bot: Blueprint) -> Blueprint:
        options = dict(bot.options) | {"timeout": f"{seconds:g}"}
        return replace(bot, options=tuple(options.items())) if bot.model else bot

    terms = replace(tournament.terms, partners=tuple(map(changed, tournament.terms.partners)))
    return replace(tournament, terms=terms, entrants=tuple(map(changed, tournament.entrants)))


def with_quotas(tournament: Tournament, deals: Mapping[Pair, int]) -> Tournament:
    """Return the tournament with so many deals for each of its `pairs`, and none for any other."""
    least = min(deals.get(pair, 0) for pair in tournament.pairs)
    quotas = {pair: count for pair, count in deals.items() if count > least}
    return replace(tournament, deals=least, quotas=quotas)


def with_newcomers(tournament: Tournament, newcomers: Sequence[Blueprint]) -> Tournament:
    """Return the tournament with more entrants. A resubmitted bot is labelled with its version."""
    check_takes_newcomers(tournament)
    entrants = list(tournament.entrants)
    for bot in newcomers:
        is_resubmitted = bot.entry is not None and bot.label in tournament.labels
        entrants.append(replace(bot, label=bot.spec) if is_resubmitted else bot)
    check_entrants(entrants)
    larger = replace(tournament, entrants=tuple(entrants))
    has_tables = tournament.terms.seating.has_tables
    if has_tables:
        larger = replace(larger, founders=tournament.line_up.founders)
    goal = tournament.goal
    if goal and goal.margin:  # which the newcomers must meet too, however long that takes
        if tournament.is_paired or has_tables:
            deals = {pair: tournament.deals_of(pair) for pair in tournament.pairs}
            larger = with_quotas(larger, deals)
        return replace(larger, goal=Goal(goal.margin))
    return larger if larger.deals or larger.open_goal else with_more_deals(larger, 1)


def with_more_deals(tournament: Tournament, deals: int) -> Tournament:
    check_open(tournament)
    check_deals(deals)
    check_deals(tournament.deals + deals)
    quotas = {pair: count + deals for pair, count in tournament.quotas.items()}
    return replace(tournament, deals=tournament.deals + deals, quotas=quotas)


def check_takes_newcomers(tournament: Tournament) -> None:
    check_open(tournament)
    if tournament.sprt:
        raise UsageError("A sequential test is between two bots. Start another.")


def check_open(tournament: Tournament) -> None:
    """Raise unless more games may be scheduled."""
    if tournament.is_closed:
        raise LastingConflict(
            f"{quote(tournament.name)} is closed, and its seed is public. Start a new tournament."
        )
    if not tournament.can_grow:
        raise LastingConflict(
            f"More games would change who should have met in a {tournament.format}. "
            "Start a new tournament."
        )


def check_deals(deals: int) -> None:
    if not 1 <= deals <= MOST_DEALS:
        raise UsageError(f"A tournament has 1 to {MOST_DEALS:,} deals, not {deals:,}.")


def check_entrants(entrants: Sequence[Blueprint]) -> None:
    if len(entrants) < 2:
        raise UsageError(
            "A tournament needs at least two bots. Name another, such as 'heuristic', "
            "or none for the built-in ones."
        )
    for place, bot in enumerate(entrants):
        for earlier in entrants[:place]:
            if bot.identity == earlier.identity:
                aside = ", apart from any prices and time-outs" if bot.model else ""
                raise UsageError(
                    f"{quote(earlier.label)} and {quote(bot.label)} are the same bot twice, with "
                    f"the same code and options{aside}. Enter it once."
                )
            if bot.label == earlier.label:
                raise UsageError(
                    f"Two bots would be shown as {quote(bot.label)}. Label one: NAME={bot.spec}."
                )
