"""One game, a step at a time: seats, clock and forfeits, ending in a record."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import thread_time

from bots.base import Bot
from bots.files import explain
from bots.heuristic import HeuristicBot
from bots.loader import Blueprint, can_play, check_plays, is_built_in, prepare, resolve
from bots.uniform import RandomBot
from engine.errors import IllegalMove, UsageError
from engine.game import Game
from engine.move import Move
from tournaments.record import Forfeit, Record
from tournaments.seeds import derive, secret_seed

MOVE_TIME = 1.0
LONGEST_NOTE = 2000


class Referee:
    """Seats the bots, then makes one move at each `step`."""

    def __init__(
        self,
        game: Game,
        bots: Sequence[Bot | Blueprint],
        seed: int,
        bot_seeds: Sequence[int] | None = None,
        move_time: float | None = MOVE_TIME,
    ) -> None:
        if len(bots) != game.players:
            raise UsageError(f"This game of {game.title} seats {game.players}, not {len(bots)}.")
        self.game = game
        self.seed = seed
        self.state = game.deal(seed)
        self._seeds = bot_seeds or [derive(seed, "bot", seat) for seat in range(game.players)]
        self._moves: list[Move] = []
        self._notes: dict[int, str] = {}
        self._forfeits: list[Forfeit] = []
        self._seconds = [0.0] * game.players
        self._decisions = [0] * game.players
        self._bots: dict[int, Bot] = {}
        classes = [class_of(bot, game) for bot in bots]
        self._is_ours = [is_built_in(cls) for cls in classes]
        self._clocks = [None if is_ours else move_time for is_ours in self._is_ours]
        for seat, bot in enumerate(bots):
            if game.is_cooperative or not self._forfeits:
                self._seat(seat, bot)
        if self.state.is_over:  # a deck can leave nobody anything to decide
            self._finish()

    @property
    def is_over(self) -> bool:
        return self.state.is_over or (bool(self._forfeits) and not self.game.is_cooperative)

    def step(self) -> None:
        """Ask the seat to move for its move and make it, or note its forfeit."""
        seat = self.state.to_move
        bot, clock = self._bots[seat], self._clocks[seat]
        view = self.state.view(seat, clock)
        if any(forfeit.seat == seat for forfeit in self._forfeits):
            self.play(bot.act(view))  # a substitute, whose time is nobody's
            return
        began = thread_time()
        try:
            bot.note = None
            answer = bot.act(view)
            note = bot.note and str(bot.note)
        except BaseException as error:
            self._blame(seat, error)
            return
        finally:
            spent = thread_time() - began
            self._seconds[seat] += spent
            self._decisions[seat] += 1
        if clock is not None and spent > clock:
            self._forfeit(seat, f"ran out of time: {spent:.2f} s of CPU, with {clock:g} s allowed")
            return
        try:
            self.play(answer, note)
        except IllegalMove as error:
            if self._is_ours[seat]:
                raise
            self._forfeit(seat, f"played an illegal move: {str(error).rstrip('.')}")

    def play(self, move: Move, note: str | None = None) -> None:
        """Make a move for the seat to move, or raise `IllegalMove`."""
        move = self.game.parse_move(move)
        self.state.play(move)
        if note:
            self._notes[len(self._moves)] = note[:LONGEST_NOTE]
        self._moves.append(move)
        if self.state.is_over:
            self._finish()

    def run(self) -> Record:
        while not self.is_over:
            self.step()
        return self.record()

    def record(self) -> Record:
        return Record(
            self.game,
            self.seed,
            tuple(self._moves),
            self._scores(),
            tuple(self._forfeits),
            self.game.result(self.state) if self.state.is_over else {},
            dict(self._notes),
            tuple(self._seconds),
            tuple(self._decisions),
        )

    def _scores(self) -> tuple[float, ...]:
        if not self.is_over:
            return ()
        scores = [1 / max(1, self.game.players - 1)] * self.game.players
        if self.game.is_cooperative or not self._forfeits:
            scores = list(self.state.scores())
        for forfeit in self._forfeits:
            scores[forfeit.seat] = 0.0
        return tuple(scores)

    def _seat(self, seat: int, given: Bot | Blueprint) -> None:
        with self._at_own_risk(seat):
            bot = given if isinstance(given, Bot) else given.build()
            bot.rng = random.Random(self._seeds[seat])
            bot.start(self.game, seat)
            self._bots[seat] = bot

    def _finish(self) -> None:
        while self._bots:
            seat = min(self._bots)
            bot, view = self._bots.pop(seat), self.state.view(seat)
            with self._at_own_risk(seat):
                bot.finish(view)

    @contextmanager
    def _at_own_risk(self, seat: int) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._blame(seat, error)

    def _blame(self, seat: int, error: BaseException) -> None:
        if self._is_ours[seat] or isinstance(error, KeyboardInterrupt):
            raise error
        self._forfeit(seat, f"raised {explain(error)}")

    def _forfeit(self, seat: int, reason: str) -> None:
        self._bots.pop(seat, None)
        if self.game.is_cooperative:
            # The seat is played out, so that its partners lose nothing by it.
            self._forfeits.append(Forfeit(seat, reason))
            self._is_ours[seat], self._clocks[seat] = True, None
            self._seat(seat, HeuristicBot() if can_play(HeuristicBot, self.game) else RandomBot())
        elif not self._forfeits:
            self._forfeits.append(Forfeit(seat, reason))
            self._finish()


def class_of(bot: Bot | Blueprint, game: Game) -> type[Bot]:
    if isinstance(bot, Blueprint):
        return prepare(bot)[0]
    if not isinstance(bot, Bot):
        raise UsageError(f"{bot!r} is not a bot. Give a spec, or an instance of a Bot class.")
    check_plays(bot, type(bot).__name__, game)
    return type(bot)


def play_game(
    game: Game,
    bots: Sequence[str | Bot],
    seed: int | None = None,
    move_time: float | None = MOVE_TIME,
) -> Record:
    """Play one game between bots, given in seat order as specs or instances.

    The seed fixes the deal and each bot's `rng`. A bot that raises, plays an illegal move or takes
    more than `move_time` seconds of CPU over a move forfeits: see `record.forfeit`.
    """
    seated = [resolve(bot, game) if isinstance(bot, str) else bot for bot in bots]
    if len({id(bot) for bot in seated}) < len(seated):
        raise UsageError("One bot cannot take two seats. Make an instance for each.")
    seed = derive(secret_seed()) if seed is None else seed
    return Referee(game, seated, seed, move_time=move_time).run()
