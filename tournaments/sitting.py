"""A game with people at the table, saved after every move."""

from collections.abc import Sequence
from dataclasses import replace

from bots.appraisal import Appraisal, appraise
from bots.blueprint import Blueprint
from bots.isolation import Sandbox
from bots.loader import Loader
from engine.errors import ArenaError, BotFault, UsageError, unknown
from engine.game import Game
from engine.move import Move
from engine.view import Event, View
from tournaments.levels import LEVELS
from tournaments.match import names_of
from tournaments.person import PERSON, Person, person
from tournaments.record import Record
from tournaments.referee import Referee
from tournaments.seeds import derive
from tournaments.spending import Purse, check_servers
from tournaments.standings import Standing
from tournaments.store import Store, StoredGame
from tournaments.terms import casual_terms

HINT_GUESSES = 200


def gather(
    game: Game, specs: Sequence[str], names: Sequence[str], loader: Loader
) -> list[Blueprint]:
    """The first of the names, then a player for each spec: a bot, a level or `[NAME=]human`."""
    table, spare = [person(names[0])], list(names[1:])
    for spec in specs:
        label, _, source = (part.strip() for part in spec.rpartition("="))
        if source.casefold() == "human" and ":" not in label:
            table.append(person(label or (spare.pop(0) if spare else f"Player {len(table) + 1}")))
        elif source.casefold() in LEVELS and ":" not in label:
            if game.is_cooperative:
                raise UsageError("Levels are for opponents. Here, difficulty is the --preset.")
            table.append(
                loader.resolve(f"{label}=" * bool(label) + LEVELS[source.casefold()], game)
            )
        else:
            table.append(loader.resolve(spec, game))
    people = [each.identity for each in table if each.kind == PERSON]
    if spare or len(set(people)) < len(people):
        raise UsageError("Give each person one name of their own. Add a person with `human`.")
    if len(table) != game.players:
        raise UsageError(f"This game of {game.title} seats {game.players}, not {len(table)}.")
    return table


def in_order(game: Game, table: list[Blueprint], first: str | None, seed: str) -> list[Blueprint]:
    """Rivals draw for the first turn; in a group it is the first person's."""
    places = {name.casefold(): place for place, name in enumerate(names_of(table))}
    places |= {
        level: places[bot] for level, bot in LEVELS.items() if bot in places and level not in places
    }
    other = min(1, len(table) - 1)
    places = {"me": 0, "them": other, "random": derive(seed, "first") % len(table)} | places
    synonyms = {"human": 0, "you": 0, "bot": other, "opponent": other}
    first = first or ("me" if game.is_cooperative else "random")
    place = (synonyms | places).get(first.casefold())
    if place is None:
        raise unknown("first player", first, places)
    return table[place:] + table[:place]


class Sitting:
    """`think` may run on another thread, while nothing else here is called."""

    def __init__(self, store: Store, saved: StoredGame) -> None:
        self.store = store
        self.saved = saved
        self.game = saved.record.game
        self.names = saved.names
        self.people = [seat for seat, bot in enumerate(saved.bots) if bot.kind == PERSON]
        self.referee = self._seated(saved.record)
        self.save()  # a bot may have forfeited already

    @classmethod
    def begin(
        cls,
        store: Store,
        game: Game,
        table: Sequence[Blueprint],
        seed: str,
        move_time: float,
        sandbox: Sandbox | None,
    ) -> "Sitting":
        terms = casual_terms(game, move_time)
        check_servers(table)
        record = Record(game, derive(seed, "deal"), (), ())
        is_duel = not game.is_cooperative and game.players == 2
        is_rated = is_duel and not store.singles.has_deal(terms, record.seed)
        return cls(store, store.singles.add(terms, table, sandbox, record, is_rated))

    def _seated(self, record: Record) -> Referee:
        saved = self.saved
        bots = [Person() if bot.kind == PERSON else bot for bot in saved.bots]
        terms = saved.terms.move_time, saved.sandbox, Purse(self.store.calls)
        referee = Referee(self.game, bots, record.seed, None, *terms)
        try:
            referee.retrace(record)
        except BotFault as fault:
            referee.adjourn()
            raise ArenaError(
                f"Game {saved.id} cannot go on just now, and is kept as it was. A bot {fault}."
            ) from None
        return referee

    @property
    def is_over(self) -> bool:
        return self.referee.is_over

    @property
    def to_move(self) -> int:
        return self.referee.state.to_move

    @property
    def awaits_person(self) -> bool:
        return not self.is_over and self.to_move in self.people

    @property
    def needs_cover(self) -> bool:
        """Whether the screen must be hidden as it passes from one person to another."""
        return len(self.people) > 1 and self.game.hides_hands

    def view(self, seat: int) -> View:
        return self.referee.state.view(seat)

    def events(self, seat: int, start: int = 0) -> tuple[Event, ...]:
        return self.referee.state.events(seat, start)

    def public_events(self) -> list[Event]:
        """Those that all the people saw alike."""
        accounts = zip(*(self.events(seat) for seat in self.people), strict=True)
        return [seen[0] for seen in accounts if len(set(seen)) == 1]

    def forfeits(self, start: int = 0) -> list[str]:
        """Those after the first `start`, in words."""
        ending = " Another bot takes its seat." * self.game.is_cooperative
        return [each.sentence(self.names) + ending for each in self.saved.record.forfeits[start:]]

    def again(self, seed: str, first: str | None = None, me: str | None = None) -> "Sitting":
        """A new deal for the same players. `me` is the name of whoever set the table."""
        saved = self.saved
        lead = next((seat for seat in self.people if saved.bots[seat].label == me), self.people[0])
        table = in_order(self.game, [*saved.bots[lead:], *saved.bots[:lead]], first, seed)
        return self.begin(self.store, self.game, table, seed, saved.terms.move_time, saved.sandbox)

    def play(self, move: Move) -> None:
        self.referee.play(move)
        self.save()

    def think(self) -> None:
        """Let the bot to move make its move. `save` must follow."""
        self.referee.step()

    def save(self, is_rated: bool = True) -> None:
        self.saved = self.store.singles.update(self.saved, self.referee.record(), is_rated)

    def hint(self, view: View) -> list[Appraisal]:
        """Best first. Call `save(is_rated=False)` before it."""
        return appraise(view, view.moves, HINT_GUESSES, 0)

    def undo(self) -> bool:
        """Take back the latest move of a person's, and all since. False if there is none."""
        record = self.referee.record()
        own = [n for n, seat in enumerate(self.referee.movers) if seat in self.people]
        if self.is_over or not own:
            return False
        self.referee.adjourn()
        self.referee = self._seated(replace(record, moves=record.moves[: own[-1]]))
        self.save(is_rated=False)
        return True

    def ratings(self) -> list[Standing]:
        """By seat, as the leaderboard now has them, if this game counted."""
        if not (self.saved.is_rated and self.is_over):
            return []
        tally = self.store.pools.tally(self.saved.terms)
        labels = dict(zip(tally.identities, tally.labels, strict=True))
        rows = {row.bot: row for row in tally.standings().rows}
        return [rows[labels[bot.identity]] for bot in self.saved.bots]
