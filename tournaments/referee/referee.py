"""One game, a step at a time: seats, clock and forfeits, ending in a record."""

import operator
from collections import deque
from collections.abc import Sequence
from os import PathLike, fspath

from bots.base import Bot
from bots.catalog import plain_player
from bots.isolation.hosts import SHARED_HOSTS
from bots.isolation.sandbox import Sandbox
from bots.llm import LlmBot
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader, load_bot
from bots.loading.objects import new_instance
from bots.player import Player, PlayerFactory
from bots.time_control import TimeControl
from engine.errors import BotFault, IllegalMove, UsageError
from engine.game import Game
from engine.move import Move
from engine.naming import read_move
from engine.talk import Message, one_line, unheard
from engine.view import View
from tournaments.defaults import MOVE_TIME
from tournaments.record import RESIGNED, Forfeit, Record, play_opening_move
from tournaments.referee.notes import Notes
from tournaments.referee.partners import Partners
from tournaments.referee.scoresheet import Scoresheet
from tournaments.referee.seat import Answer, Seat
from tournaments.schedule.openings import opening_of, openings_for
from tournaments.schedule.seeds import derive, secret_seed, single_bot_seed
from tournaments.schedule.terms import USUAL_CLOCK

IN_PROCESS = PlayerFactory()
NEUTRAL = "random"
"""It plays out a rival's seat, since it favours none of the others."""


class Referee:
    """Seats the bots, then makes one move at each `step`.

    The factory decides where each bot runs, and how it reaches a language model. The game
    begins with `openings` random moves, which follow from the seed. Built-in `partners` speak if
    they are given, as at a person's table, and in any game with talk.
    """

    def __init__(
        self,
        game: Game,
        bots: Sequence[Bot | Blueprint],
        seed: int,
        *,
        bot_seeds: Sequence[int] | None = None,
        clock: TimeControl | None = USUAL_CLOCK,
        factory: PlayerFactory = IN_PROCESS,
        openings: int = 0,
        partners: Partners | None = None,
    ) -> None:
        if len(bots) != game.players:
            raise UsageError(f"This game of {game.title} seats {game.players}, not {len(bots)}.")
        self.game = game
        self.seed = seed
        self.state = game.deal(seed)
        self.bot_seeds = bot_seeds or [single_bot_seed(seed, seat) for seat in range(game.players)]
        self.sheet = Scoresheet(self.state)
        self.openings = 0
        """How many random moves have been made."""
        self.messages: list[Message] = []
        if partners is None and game.has_talk:
            partners = Partners(game, bots, [f"Seat {seat}" for seat in range(game.players)])
        self._partners = partners
        self._notes = Notes()
        self._forfeits: list[Forfeit] = []
        self._is_conceded = False
        players = factory.players(game, bots, seed, self.bot_seeds)
        self.seats = [Seat(player, clock) for player in players]
        self._playing = list(self.seats)  # with substitutes for those who forfeit
        for seat in range(game.players):
            if not self._is_conceded:
                self._start(seat)
        if self.state.is_over:  # a deck can leave nobody anything to decide
            self._finish()
        if not self._is_conceded:
            for move in opening_of(game, seed, openings):
                self._open_with(move)

    def _open_with(self, move: Move) -> None:
        mover = self.state.to_move
        mark = self.state.event_count
        play_opening_move(self.state, move)
        self.sheet.moves.append(move)
        self.sheet.movers.append(mover)
        self.sheet.marks.append(mark)
        self.openings += 1

    @property
    def is_over(self) -> bool:
        return self._is_conceded or self.state.is_over

    def view(self, seat: int) -> View:
        """Return what a seat can see, and what it has heard if the game has talk."""
        view = self.state.view(seat)
        if self.game.has_talk:
            view.set_messages(unheard(self.messages, self.sheet.movers, seat, bool(view.moves)))
        return view

    def hear(self, message: Message) -> None:
        """Keep a line that is said at the table."""
        self.messages.append(message)
        if self._partners:
            self._partners.hear(message)

    def step(self) -> None:
        """Ask the seat to move for its move and make it, or note its forfeit."""
        self.settle(self.ask())

    def ask(self) -> Answer | BotFault:
        """Ask the seat to move for its move. The game does not change until `settle`."""
        number = self.state.to_move
        seat = self._playing[number]
        seat.player.begin_move(len(self.sheet.moves) + 1)
        seat.mark_output(len(self.sheet.moves))
        view = self.view(number)
        try:
            answer = seat.act(view)
        except BotFault as fault:
            return fault
        if self._partners and number in self._partners.sources:
            return self._partners.consider(view, answer)
        return answer

    def settle(self, answer: Answer | BotFault) -> None:
        """Make the move that `ask` returned, or note the seat's forfeit."""
        number = self.state.to_move
        if isinstance(answer, BotFault):
            self._forfeit(number, str(answer))
            return
        try:
            self.play(*answer)
        except IllegalMove as error:
            if self._playing[number].is_ours:
                raise
            self._forfeit(number, error.as_fault)

    def play(self, move: Move, note: str | None = None, line: str = "") -> None:
        """Make a move for the seat to move, or raise `IllegalMove`."""
        if self.game.names_by_position and isinstance(move, str):
            move = read_move(self.game, self.state.moves(), move)
        self.sheet.play(self.game.parse_move(move))
        if note:
            mover = self.sheet.movers[-1]
            seat = self._playing[mover]
            connection = seat.player.connection
            is_limited = not (seat.is_ours or (connection and connection.has_called_for_move))
            self._notes.add(mover, len(self.sheet.moves) - 1, note, is_limited)
        if line:
            self.hear(Message(self.sheet.movers[-1], one_line(line), len(self.sheet.moves) - 1))
        if self._partners:
            self._partners.drop_met_requests(self.state)
        if self.state.is_over:
            self._finish()

    def retrace(self, record: Record) -> None:
        """Catch up with an unfinished game, its opening included. The bots see their views again.

        Raises `BotFault` if one fails at what it managed before, which is no part of the game.
        """
        expected = {each.seat: each for each in record.forfeits}
        for forfeit in self._forfeits:
            if len(record.moves) > record.openings and forfeit.seat not in expected:
                raise BotFault(forfeit.reason)
        said = deque(record.messages)
        for number, move in enumerate([*record.moves, None]):
            while said and said[0].after <= number:
                self.hear(said.popleft())
            for forfeit in record.forfeits:
                if forfeit.after == number and self.seats[forfeit.seat].is_playing:
                    self._forfeit(forfeit.seat, forfeit.reason)
            if move is None or self.is_over:
                break
            if number < record.openings:
                self._open_with(move)
                continue
            mover = self.state.to_move
            seat = self._playing[mover]
            if (seat.is_ours or mover not in expected) and seat.must_see_again:
                seat.mark_output(number)
                seat.act(self.view(mover))
            elif isinstance(seat.bot, LlmBot):
                seat.bot.remember(self.view(mover))
                own = [each for each in self.messages if (each.seat, each.after) == (mover, number)]
                seat.bot.restore_own_words(record.notes.get(number, ""), own)
            self.play(move)
            if number in record.notes:
                self._notes.restore(mover, number, record.notes[number])
        if record.scores and not self.is_over:  # in releases up to 0.2.0, any forfeit ended it
            self._is_conceded = True
            self._finish()
        for number, usage in record.usage.items():
            self.seats[number].player.restore_usage(usage)

    def resign(self, seat: int) -> None:
        """Note that a seat has lost, with its group if it has one. Two or more rivals play on."""
        if all(forfeit.seat != seat for forfeit in self._forfeits):
            self._forfeit(seat, RESIGNED)

    def adjourn(self) -> None:
        """Let the bots go, with the game unfinished."""
        for seat in self._playing:
            seat.dismiss()

    def run(self) -> Record:
        while not self.is_over:
            if self._playing[self.state.to_move].picker:
                self._play_picks()
            if not self.is_over:
                self.step()
        return self.record()

    def _play_picks(self) -> None:
        self.sheet.play_picks([seat.picker for seat in self._playing])
        if self.state.is_over:
            self._finish()

    def record(self) -> Record:
        printed = {
            number: seat.isolated.printout
            for number, seat in enumerate(self.seats)
            if seat.isolated and seat.isolated.printout.text
        }
        usage = {number: seat.player.usage for number, seat in enumerate(self.seats)}
        return Record(
            game=self.game,
            seed=self.seed,
            moves=tuple(self.sheet.moves),
            scores=self._scores(),
            forfeits=tuple(self._forfeits),
            result=self.game.result(self.state) if self.state.is_over else {},
            notes=dict(self._notes.by_move),
            seconds=tuple(seat.seconds for seat in self.seats),
            decisions=tuple(seat.decisions for seat in self.seats),
            outputs={number: each.text for number, each in printed.items()},
            output_marks={number: each.marks for number, each in printed.items() if each.marks},
            usage={number: used for number, used in usage.items() if used},
            openings=self.openings,
            messages=tuple(self.messages),
        )

    def _scores(self) -> tuple[float, ...]:
        if not self.is_over:
            return ()
        if not self._forfeits:
            return self.state.scores()
        seats = range(self.game.players)
        if self._is_conceded and self.game.is_cooperative:
            return (0.0,) * len(seats)
        forfeited = {forfeit.seat for forfeit in self._forfeits}
        others = len(seats) - len(forfeited)
        if self._is_conceded:
            return tuple(0.0 if seat in forfeited else 1 / others for seat in seats)
        earned = self.state.scores()
        # Rivals share what a forfeited seat's substitute won, which keeps their order.
        share = (
            0.0 if self.game.is_cooperative else sum(earned[seat] for seat in forfeited) / others
        )
        return tuple(0.0 if seat in forfeited else earned[seat] + share for seat in seats)

    def _start(self, number: int) -> None:
        try:
            self._playing[number].start(self.game, number, self.bot_seeds[number])
        except BotFault as fault:
            self._forfeit(number, str(fault))

    def _finish(self) -> None:
        for number, seat in enumerate(self._playing):
            if seat.is_playing:
                seat.mark_output(len(self.sheet.moves))
                try:
                    seat.finish(self.view(number))
                except BotFault as fault:
                    self._forfeit(number, str(fault))

    def _forfeit(self, number: int, reason: str) -> None:
        self._playing[number].dismiss()
        if self._is_conceded:
            return
        self._forfeits.append(Forfeit(number, reason, len(self.sheet.moves)))
        if substitute := self._substitute(reason):
            self._playing[number] = Seat(Player(load_bot(substitute)), None)
            self._start(number)
        else:
            self._is_conceded = True
            self._finish()

    def _substitute(self, reason: str) -> str | None:
        """Return the bot that is to play out a forfeited seat, or None if the game ends here."""
        if self.game.is_cooperative:  # its partners should lose nothing by it
            return None if reason == RESIGNED else plain_player(self.game)
        # A last rival plays on too, since it may yet fail as the others did.
        is_anyone_left = len(self._forfeits) < self.game.players
        return NEUTRAL if self.game.players > 2 and is_anyone_left else None


def ready_to_sit(
    bot: str | PathLike[str] | Bot | type[Bot], game: Game, loader: Loader
) -> Bot | Blueprint:
    if isinstance(bot, str | PathLike):
        return loader.resolve(fspath(bot), game)
    if isinstance(bot, type) and issubclass(bot, Bot):
        return new_instance(bot)
    return bot


def play_game(
    game: Game,
    bots: Sequence[str | PathLike[str] | Bot | type[Bot]],
    seed: int | None = None,
    move_time: float | None = MOVE_TIME,
    isolated: bool = True,
    reserve: float = 0.0,
    openings: int = 0,
) -> Record:
    """Play one game between bots, given in seat order as specs, classes or instances.

    An instance itself plays, so that it keeps what it learns. A class gets a new one.

    The seed fixes the deal and each bot's `rng`. A bot that raises, plays an illegal move or takes
    more than `move_time` seconds of CPU over a move forfeits: see `record.forfeit`. Until its
    `reserve` for the game is spent, that pays for moves that overrun. A bot given by path runs in
    a process of its own, unless `isolated` is False. The first `openings` moves are random.
    """
    if isinstance(game, str) or isinstance(bots, str):
        raise UsageError('Give a game and a list of bots: play_game(load_game(), ["mcts", "ml"]).')
    clock = None if move_time is None else TimeControl(move_time, reserve)
    seed = derive(secret_seed()) if seed is None else operator.index(seed)
    with SHARED_HOSTS.borrow(Sandbox() if isolated else None) as hosts:
        seated = [ready_to_sit(bot, game, Loader(hosts)) for bot in bots]
        if len({id(bot) for bot in seated}) < len(seated):
            raise UsageError(
                "One bot cannot take two seats. Give its class, or an instance for each."
            )
        factory = PlayerFactory(hosts)
        moves = openings_for(game, openings)
        record = Referee(game, seated, seed, clock=clock, factory=factory, openings=moves).run()
        hosts.dismiss_idle()
        return record
