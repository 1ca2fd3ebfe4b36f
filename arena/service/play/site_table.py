"""A table on the site: a session whose seats are held by guests' keys."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import count

from arena.service.keys import Player, tidy_code
from arena.service.play.model.offer import SiteModel
from arena.service.play.model.session import ModelSession
from arena.service.tournaments.games import FinishedGame, shown_to
from arena.service.visibility import Viewer, for_guests
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.person import person
from bots.pooled import PooledFactory, searches
from engine.errors import BotFault, Conflict, Forbidden, NotFound, UsageError, quote
from engine.move import Move
from engine.names import look_of
from engine.outcome import Outcome, outcome_at
from engine.view import Event
from tournaments.record import Record
from tournaments.referee.pace import Pace
from tournaments.store.site.tables import FORGOTTEN, HeldSeat, TableChange
from tournaments.store.site.tables import StoredTable as StoredTable
from tournaments.store.site.tables import TableMark as TableMark


class SiteTable(ModelSession):
    """Changes are made in memory, and kept until a `Saver` stores them.

    Each `key` here is the hash of a guest's key.
    """

    def __init__(self, stored: StoredTable, pool: Executor, model: SiteModel | None) -> None:
        self.code = stored.code
        self.is_guided = stored.is_guided
        self.workshop = stored.workshop
        self.keys = {seat: each.key for seat, each in stored.held_seats.items()}
        """Who holds each person's seat. None while it is open."""
        self.accounts = {
            seat: each.account for seat, each in stored.held_seats.items() if each.account
        }
        """The accounts that hold seats too, since they were signed in when they sat down."""
        self._stored = stored
        self._saved_record = stored.game.record
        self._make_record: Callable[[], Record] = lambda: stored.game.record
        self._saved_held_seats = dict(stored.held_seats)
        self._undone_from: set[int] = set()  # the decisions at which the latest undos were made
        self._undone_to: tuple[Move, ...] = ()
        self.holder = holder = stored.game.tournament
        held_seats = stored.held_seats
        super().__init__(
            stored.game,
            model,
            factory=PooledFactory(Hosts(holder.sandbox), pool=pool),
            save=self._keep,
            pace=Pace(
                brisk={seat for seat, each in held_seats.items() if each.is_brisk},
                stops={seat for seat, each in held_seats.items() if each.stops},
            ),
        )
        self.has_entries = any(bot.runs_own_code for bot in self.bots)
        self.holds_processes = needs_processes(stored)
        self._slow_seats = {
            seat
            for seat, bot in enumerate(self.bots)
            if seat not in (*self.people, *self.model_seats)
            and (searches(bot) or bot.kind != "built-in")
        }
        if self.game.parts.policy is None:  # and so a stand-in searches
            self._slow_seats.update(self.people, self.model_seats)
        for seat, each in held_seats.items():
            if each.is_handed_over:
                self.hand_over(seat)
        self.make_routine_moves()

    # Seats

    def seat_of(self, key: str | None) -> int | None:
        return next((seat for seat, held in self.keys.items() if key and held == key), None)

    def seat_for(self, player: Player) -> int | None:
        return player.seat_among(self.keys, self.accounts)

    @property
    def sole_player(self) -> str | None:
        """The account or the key of the only person who holds a seat, if there is just one."""
        held = [self.accounts.get(seat, key) for seat, key in self.keys.items() if key]
        return held[0] if len(held) == 1 else None

    def companions_of(self, seat: int | None) -> list[int]:
        """Return the other seats that someone still holds."""
        held = [place for place, key in self.keys.items() if key not in (None, FORGOTTEN)]
        return [place for place in held if place != seat]

    @property
    def bot_seats(self) -> list[int]:
        """The seats that bots have, from the start or in place of someone who has gone."""
        seats = range(self.game.players)
        return [seat for seat in seats if seat not in self.people or seat in self.stand_ins]

    def spectators_events(self) -> tuple[Event, ...]:
        with self._lock:
            return self._referee.state.public_events(0)

    @property
    def open_seats(self) -> list[int]:
        return [] if self.is_over else [seat for seat, key in self.keys.items() if key is None]

    def sit(self, key: str, name: str, is_brisk: bool, account: str | None = None) -> int:
        """Give a guest the first open seat, unless they have one. Return their seat."""
        with self._lock:
            if (seat := self.seat_for(Player(key, account))) is not None:
                return seat
            if not self.open_seats:
                raise Conflict("Every seat at this table is taken. You can still watch.")
            seat = self.open_seats[0]
            taken = {look_of(each) for place, each in enumerate(self.names) if place != seat}
            number = next(each for each in count(seat + 1) if f"player {each}" not in taken)
            label = person(name.strip() or f"Player {number}").label
            if look_of(label) in taken:
                raise Conflict(f"Someone here is called {quote(label)}. Choose another name.")
            self.keys[seat] = key
            if account:
                self.accounts[seat] = account
            self.names[seat] = label
            self.hand_back(seat)
            self.set_pace(seat, is_brisk=is_brisk)
            return seat

    # Moves

    def check_number(self, seat: int, number: int) -> None:
        """Refuse a move that was meant for another of this seat's decisions, or is out of turn."""
        due = self.decisions(seat)
        if number != due:
            when = "was already played" if 0 <= number < due else "has not come yet"
            raise Conflict(f"Decision {number} {when}. This seat's next is number {due}.")
        self.check_turn(seat)

    def play_numbered(
        self, seat: int, number: int, moves: Sequence[Move | str], say: str = ""
    ) -> None:
        """Make a seat's decision with this number. A person who moves takes their seat back."""
        self.check_number(seat, number)
        if len(moves) > 1 and seat not in self.pace.brisk:
            raise UsageError("Send one move at a time.")
        self.play(seat, *moves, say=say)
        self.hand_back(seat)

    @property
    def has_person_chosen(self) -> bool:
        """Whether anyone has made a move that was not made for them."""
        return bool(self._prompts)

    def move_quick_bots(self) -> None:
        """Make the bots' moves, until one may take long enough to need a thread."""
        while not self.has_entries and self.awaits_bot and self.to_move not in self._slow_seats:
            self.move_a_bot()

    @property
    def may_undo(self) -> bool:
        """Whether moves can be taken back.

        With other people, that would show their cards. An entry would have to think it all again.
        """
        return len(self.people) == 1 and not (self.has_entries or self.resigned)

    def check_undo(self, seat: int, number: int) -> None:
        """Refuse to take a move back, unless the seat is at the decision with this number.

        A second Undo may be sent before the first is answered, and so bear the same number.
        """
        if seat in self.resigned:
            raise Conflict("You have resigned.")
        if not self.may_undo:
            raise Forbidden("Moves cannot be taken back at a table with other people or entries.")
        is_in_run = number in self._undone_from and self._record.moves == self._undone_to
        self.check_number(seat, self.decisions(seat) if is_in_run else number)
        if not self._prompts:
            raise Conflict("There is no move to take back.")

    def undo_numbered(self, seat: int, number: int) -> None:
        """Take back a seat's latest choice."""
        self.check_undo(seat, number)
        if self._record.moves != self._undone_to:
            self._undone_from.clear()
        self._undone_from.add(self.decisions(seat))
        self.undo()
        self._undone_to = self._record.moves

    def may_resign(self, seat: int | None) -> bool:
        return seat is not None and not (self.is_over or self.workshop or seat in self.resigned)

    def goes_on_without(self, seat: int | None) -> bool:
        """Whether a group has other people, who would play on if this seat resigned."""
        return self.game.is_cooperative and bool(self.companions_of(seat))

    def resign(self, seat: int) -> None:
        """Give up the game. In a group that has other people, leave the seat open instead."""
        with self._lock:
            if self.is_over:
                return
            if self.workshop:
                raise Forbidden("A workshop's game cannot be resigned. Ask its facilitator.")
            if self.goes_on_without(seat):
                self.keys[seat] = None
                self.accounts.pop(seat, None)
                self.hand_over(seat)
                return
        self.concede(seat)

    # Saving

    def _keep(self, make_record: Callable[[], Record], may_be_rated: bool) -> None:
        self._make_record = make_record

    @property
    def _record(self) -> Record:
        """It is made only when it is wanted, since a person's move may bring many of a bot's."""
        with self._lock:
            return self._make_record()

    def _held_seats(self) -> dict[int, HeldSeat]:
        pace = self.pace
        return {
            seat: HeldSeat(
                key=key,
                is_brisk=seat in pace.brisk,
                stops=seat in pace.stops,
                is_handed_over=seat in self.stand_ins,
                account=self.accounts.get(seat),
            )
            for seat, key in self.keys.items()
        }

    def take_change(self) -> TableChange | None:
        """Return what has changed since this was last called, for a `Saver` to store."""
        with self._lock:
            record = self._record
            saved = self._saved_record
            held_seats = self._held_seats()
            changed = {
                seat: (self.names[seat], held)
                for seat, held in held_seats.items()
                if held != self._saved_held_seats[seat]
            }
            has_gone_on = (
                record.moves != saved.moves
                or record.forfeits != saved.forfeits
                or record.messages != saved.messages
                or record.scores != saved.scores
            )
            if not (changed or has_gone_on):
                return None
            change = TableChange(self._stored, saved, record, changed, self._saved_held_seats)
            self._saved_record = record
            self._saved_held_seats = held_seats
            return change

    @property
    def saved_mark(self) -> TableMark:
        """What the database has, unless the table has gone on elsewhere."""
        return TableMark.of(self._saved_record, self._saved_held_seats)

    @property
    def record(self) -> Record:
        """The finished game, as guests may see it."""
        assert self.is_over
        return for_guests(self._record)

    def outcomes(self) -> list[Outcome]:
        """Return how the finished game came out for each seat."""
        record = self._record
        return [
            outcome_at(seat, record.scores, record.result, self.game.is_cooperative)
            for seat in range(self.game.players)
        ]


def stored_table(workspace: Workspace, code: str) -> StoredTable:
    found = workspace.store.site_tables.find(tidy_code(code))
    if found is None:
        raise NotFound(f"There is no table with the code {quote(code)}.")
    return found


def open_site_table(
    workspace: Workspace, code: str, pool: Executor, allow_unconfined: bool = False
) -> SiteTable:
    return set_up_table(workspace, stored_table(workspace, code), pool, allow_unconfined)


def needs_processes(stored: StoredTable) -> bool:
    return not stored.game.record.scores and any(bot.runs_own_code for bot in stored.game.bots)


def seat_at(stored: StoredTable, player: Player) -> int | None:
    held = stored.held_seats
    keys = {seat: each.key for seat, each in held.items()}
    return player.seat_among(keys, {seat: each.account for seat, each in held.items()})


def set_up_table(
    workspace: Workspace,
    stored: StoredTable,
    pool: Executor,
    allow_unconfined: bool,
    model: SiteModel | None = None,
) -> SiteTable:
    """Bring a stored table into memory. Its searching bots think on `pool`."""
    holder = workspace.store.tournaments.with_files(stored.game.tournament)
    if holder.sandbox and holder.is_contest:
        contest = workspace.store.terms.find()
        is_allowed = contest.settings.allow_unconfined if contest else allow_unconfined
        holder = replace(holder, sandbox=replace(holder.sandbox, allows_unconfined=is_allowed))
    try:
        return SiteTable(replace(stored, game=replace(stored.game, tournament=holder)), pool, model)
    except BotFault:  # its reason is not for guests
        raise Conflict("A bot here now fails at a move that it made before. Try later.") from None


def finished_site_game(workspace: Workspace, code: str) -> FinishedGame:
    """Return a table's game for anyone with its code. Raise `Forbidden` until it is over."""
    game = shown_to(Viewer.GUEST, stored_table(workspace, code).game, workspace)
    return replace(game, record=for_guests(game.record))
