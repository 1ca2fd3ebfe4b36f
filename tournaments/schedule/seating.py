"""The ways in which rated games are seated, and all that follows from each."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from engine.outcome import Outcome, outcome_at
from tournaments.schedule.formats import Pair, all_pairs, first_pairs, pair_count
from tournaments.schedule.seeds import derive
from tournaments.schedule.tables import seat_order, table_count, tables_of

if TYPE_CHECKING:
    from tournaments.record import GameSummary
    from tournaments.schedule.tournament import Tournament

SeatOutcome = Outcome | Literal["forfeited"]


class Fixture(NamedTuple):
    round: int
    slot: int
    """Its place in the round."""
    seats: tuple[int, ...]
    """Who sits where, as `Tournament.bot` numbers them."""
    deal: int
    """The deal's seed."""
    bot_seeds: tuple[int, ...]


class Seating(ABC):
    """Each kind has one instance, in `SEATINGS`."""

    name: ClassVar[str]
    """As it is stored and shown."""
    is_head_to_head: ClassVar[bool]
    """Whether entrants play against each other. If not, they are compared on common deals."""
    rating_format: ClassVar[str]
    score_format: ClassVar[str]
    has_elo: ClassVar[bool] = True
    has_tables: ClassVar[bool] = False
    """Whether rivals meet three or more at a time, and not in pairings."""
    has_partners: ClassVar[bool] = False
    has_strangers: ClassVar[bool] = False
    """Whether an entrant's table may hold another entrant, on the same side."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return seating_named, (self.name,)

    @abstractmethod
    def round_size(self, tournament: Tournament) -> int:
        """Return how many games one deal for each pairing makes, in all stages."""

    @abstractmethod
    def fixtures(
        self, tournament: Tournament, number: int, pairs: Sequence[Pair] | None
    ) -> list[Fixture]:
        """Return one round's games."""

    @abstractmethod
    def bot_seeds(
        self, tournament: Tournament, number: int, slot: int, seats: Sequence[int]
    ) -> tuple[int, ...]:
        """Return what each seat's bot begins its dice with."""

    @abstractmethod
    def luck_at(self, seat: int, luck: float | None) -> float:
        """Return a seat's share of a game's luck, or 0 if that is not measured."""

    def entrants_seats(self, players: int) -> int:
        """Return how many of a table's seats are held by entrants, and not by partners."""
        return 1 if self.has_partners else players

    def counts_without(self, seated: Sequence[int], excluded: AbstractSet[int]) -> bool:
        """Return whether a game still counts, for the rest of its bots, when some are excluded."""
        return excluded.isdisjoint(seated)

    def outcome(self, game: GameSummary, seat: int) -> SeatOutcome:
        if game.forfeit_at([seat]):
            return "forfeited"
        return outcome_at(seat, game.scores, game.result, not self.is_head_to_head)


class Duel(Seating):
    """A deal for each pairing, played twice with the seats swapped."""

    name = "duel"
    is_head_to_head = True
    rating_format = "z.0f"
    score_format = "z.1%"

    def round_size(self, tournament: Tournament) -> int:
        entrants = len(tournament.entrants)
        return 2 * pair_count(tournament.format, entrants, tournament.stages)

    def fixtures(
        self, tournament: Tournament, number: int, pairs: Sequence[Pair] | None
    ) -> list[Fixture]:
        bots = tournament.entrants
        games: list[Fixture] = []
        for pair in pairs or first_pairs(tournament.format, len(bots)):
            whose = [] if tournament.shares_deals else sorted(bots[each].identity for each in pair)
            deal = derive(tournament.seed, "deal", number, *whose)
            for seats in (pair, pair[::-1]):
                bot_seeds = self.bot_seeds(tournament, number, len(games), seats)
                games.append(Fixture(number, len(games), seats, deal, bot_seeds))
        return games

    def bot_seeds(
        self, tournament: Tournament, number: int, slot: int, seats: Sequence[int]
    ) -> tuple[int, ...]:
        if tournament.shares_deals:  # in a gauntlet, which the first entrant runs
            table = ["runner" if each == 0 else "rival" for each in seats]
        else:
            table = [tournament.entrants[each].identity for each in seats]
        return tuple(derive(tournament.seed, "bot", number, *table, seat) for seat in range(2))

    def luck_at(self, seat: int, luck: float | None) -> float:
        if not luck:
            return 0.0
        return -luck if seat else luck


class Rivals(Seating):
    """Three or more at a table. Its deal is played once for each seat, with everyone moved on."""

    name = "rivals"
    is_head_to_head = True
    has_tables = True
    rating_format = Duel.rating_format
    score_format = Duel.score_format

    def round_size(self, tournament: Tournament) -> int:
        return tournament.terms.players * table_count(tournament.line_up)

    def fixtures(
        self, tournament: Tournament, number: int, pairs: Sequence[Pair] | None
    ) -> list[Fixture]:
        tables = enumerate(tables_of(tournament.line_up, number))
        deals = (self.deal_at(tournament, number, table, place) for place, table in tables)
        return [game for deal in deals for game in deal]

    def counts_without(self, seated: Sequence[int], excluded: AbstractSet[int]) -> bool:
        """Any two who are left are still compared, as they are after a third one's forfeit."""
        return excluded.isdisjoint(seated) or len(set(seated) - excluded) > 1

    def deal_at(
        self, tournament: Tournament, number: int, table: Sequence[int], place: int = 0
    ) -> list[Fixture]:
        """Return the games of one table, which has this place among its round's."""
        bots = sorted(table, key=lambda bot: tournament.entrants[bot].identity)
        whose = [tournament.entrants[bot].identity for bot in bots]
        deal = derive(tournament.seed, "deal", number, place, *whose)
        # Where bots take turns at spare seats, a table comes back only once in so many rounds.
        takers = set(filter(tournament.is_house, bots)) or set(bots)
        spare = len(bots) - len(set(bots))
        visit = number // len(takers) if spare % len(takers) else number
        order = seat_order(bots, visit + derive(tournament.seed, "order", *whose))
        games = []
        for turn in range(len(order)):
            seats = order[turn:] + order[:turn]
            slot = place * len(order) + turn
            bot_seeds = self.bot_seeds(tournament, number, slot, seats)
            games.append(Fixture(number, slot, seats, deal, bot_seeds))
        return games

    def bot_seeds(
        self, tournament: Tournament, number: int, slot: int, seats: Sequence[int]
    ) -> tuple[int, ...]:
        table = [tournament.entrants[each].identity for each in seats]
        # With the slot, since a round may seat the same bots in the same way twice.
        game = derive(tournament.seed, "bot", number, slot, *table)
        return tuple(derive(game, seat) for seat in range(len(seats)))

    def luck_at(self, seat: int, luck: float | None) -> float:
        return 0.0


class Group(Seating):
    """A co-operative game. All play the same deal, and a partner brings each the same luck."""

    is_head_to_head = False
    rating_format = "z.1f"  # groups differ by margins, so their ratings lie close together
    score_format = ".3f"

    @abstractmethod
    def tables(self, tournament: Tournament, number: int) -> Iterator[list[int]]:
        """Yield who sits at each of a round's tables, before the seats are moved on."""

    def round_size(self, tournament: Tournament) -> int:
        return len(tournament.entrants)

    def fixtures(
        self, tournament: Tournament, number: int, pairs: Sequence[Pair] | None
    ) -> list[Fixture]:
        players = tournament.terms.players
        deal = derive(tournament.seed, "deal", number)
        bot_seeds = self.bot_seeds(tournament, number, 0, ())
        games: list[Fixture] = []
        for table in self.tables(tournament, number):
            # Seats move on by one each round.
            seats = tuple(table[(seat - number) % players] for seat in range(players))
            games.append(Fixture(number, len(games), seats, deal, bot_seeds))
        return games

    def bot_seeds(
        self, tournament: Tournament, number: int, slot: int, seats: Sequence[int]
    ) -> tuple[int, ...]:
        every_seat = range(tournament.terms.players)
        return tuple(derive(tournament.seed, "bot", number, seat) for seat in every_seat)

    def luck_at(self, seat: int, luck: float | None) -> float:
        return luck or 0.0


class Team(Group):
    """Each entrant fills a table."""

    name = "team"

    def tables(self, tournament: Tournament, number: int) -> Iterator[list[int]]:
        for bot in range(len(tournament.entrants)):
            yield [bot] * tournament.terms.players


class Partner(Group):
    """Each entrant has one seat, beside the same partners."""

    name = "partner"
    has_partners = True

    def tables(self, tournament: Tournament, number: int) -> Iterator[list[int]]:
        terms = tournament.terms
        lap = number // terms.players  # after a full turn of the seats, the next partner leads
        others = [-1 - (lap + place) % len(terms.partners) for place in range(terms.players - 1)]
        for bot in range(len(tournament.entrants)):
            yield [bot, *others]


class Mixed(Group):
    """Each entrant sits with every other, and with itself. They are ranked by score."""

    name = "mixed"
    has_elo = False
    has_strangers = True
    rating_format = ".3f"

    def round_size(self, tournament: Tournament) -> int:
        count = len(tournament.entrants)
        return count * (count + 1) // 2

    def tables(self, tournament: Tournament, number: int) -> Iterator[list[int]]:
        players = tournament.terms.players
        # At an odd table they take turns to have the extra seat.
        lead = number if players % 2 else 0
        for pair in all_pairs(len(tournament.entrants), with_self=True):
            both = sorted(pair, key=lambda bot: tournament.entrants[bot].identity)
            yield [both[(place + lead) % 2] for place in range(players)]


DUEL = Duel()
RIVALS = Rivals()
TEAM = Team()
PARTNER = Partner()
MIXED = Mixed()
SEATINGS = {each.name: each for each in (DUEL, RIVALS, TEAM, PARTNER, MIXED)}


def seating_named(name: str) -> Seating:
    return SEATINGS[name]
