"""Both ends of the usual move of an isolated bot: one that is prompt, legal and plain.

The processor's caches are cold after each switch of process, so a move costs as much as the code
that it passes through. This is compiled, and hands anything unusual to the code that checks all.
"""

import json
import os
import time
from collections.abc import Callable
from math import inf
from typing import Any, Final, final

from mypy_extensions import i64

from bots.base import LONGEST_NOTE, take_line
from bots.isolation.wire import Frames, frame, json_line
from bots.picker import NO_PICK, Picker
from engine.errors import IllegalMove
from engine.game import Game
from engine.packing import Times, pack_view
from engine.pile import Choices
from engine.state import State
from engine.view import PackedView, View

STALE_SECONDS: Final = 0.001
"""Reading a CPU clock costs a system call, so a reading serves for this long on the wall."""
STALE_SHARE: Final = 0.01  # of the move time, if that is less
LONGEST_PLAIN_REPLY: Final = 256

# Compiled code finds these without a lookup.
read: Final = os.read
write: Final = os.write
perf_counter: Final = time.perf_counter
process_time: Final = time.process_time


def plain_moves(game: Game) -> dict[bytes, int]:
    """Return each move's id, by a reply that has nothing else: with a space, and without."""
    return {
        f'{{"move":{space}{json.dumps(move.text)}}}\n'.encode(): move.id
        for move in game.all_moves
        for space in ("", " ")
    }


@final
class Pipes:
    """The host's ends of a process's requests and replies. Neither ever blocks."""

    def __init__(
        self, requests: int, replies: int, wait: Callable[[int], list[tuple[int, int]]]
    ) -> None:
        """`wait` polls the replies and the bot's output, for at most so many milliseconds."""
        self.requests = requests
        self.replies = replies
        self.wait = wait
        self.unsent = b""

    def send(self, message: bytes) -> None:
        unsent = self.unsent + message if self.unsent else message
        try:
            sent = write(self.requests, unsent)
        except (BlockingIOError, BrokenPipeError):
            sent = 0  # it is not listening, and its silence or its death will show that
        self.unsent = unsent[sent:] if sent < len(unsent) else b""

    def read_promptly(self) -> bytes:
        """Return the start of a reply, if it comes at once and the bot has printed nothing."""
        ready = self.wait(1)
        if len(ready) != 1 or ready[0][0] != self.replies:
            return b""
        return read(self.replies, LONGEST_PLAIN_REPLY)


@final
class RemotePicker(Picker):
    """The host's end."""

    def __init__(
        self,
        process: Any,
        pipes: Pipes,
        moves: dict[bytes, int],
        show: Callable[[State], bytes] | None,
    ) -> None:
        """`moves` has each id by its plain reply. `show` is for a bot in another language."""
        super().__init__()
        self.process = process
        self.pipes = pipes
        self.moves = moves
        self.show = show
        self.times: Times | None = None
        self.stale_seconds = STALE_SECONDS
        self.read_at = -inf
        self.has_spoken_out_of_turn = False
        self.is_waiting = False
        """Whether the bot has been sent its view, and its answer is left to the usual way."""

    def allow(self, times: Times) -> None:
        self.times = times
        self.stale_seconds = min(STALE_SECONDS, STALE_SHARE * times[0])

    def begin_turn(self) -> None:
        self.has_spoken_out_of_turn = bool(self.process.unparsed)

    def pick(self, state: State) -> i64:
        if self.has_spoken_out_of_turn:
            return NO_PICK
        choices = state.choices()
        self.pipes.send(self._question(state, choices) if self.show is None else self.show(state))
        reply = self.pipes.read_promptly()
        move: i64 = self.moves.get(reply, NO_PICK)
        is_plain = move != NO_PICK and choices.holds(move) and not self.pipes.unsent
        if is_plain and (self._is_fresh() or self._charge()):
            return move
        self.process.unparsed = reply
        self.is_waiting = True
        return NO_PICK

    def _question(self, state: State, choices: Choices) -> bytes:
        seat = state.to_move
        position = state.stand_in(seat).to_bytes()
        return frame(pack_view(seat, choices, self.times, state.news(seat), position))

    def settle(self) -> None:
        # Later than that, it may have worked between moves, which counts towards its next.
        if self._is_fresh() and not self.is_waiting:
            self._charge()

    def _is_fresh(self) -> bool:
        return perf_counter() - self.read_at < self.stale_seconds

    def _charge(self) -> bool:
        """Count the CPU time since the last reading, unless it is more than a move may take."""
        self.read_at = perf_counter()
        spent: float | None = self.process.charge_if_in_time()
        self.seconds += spent or 0.0
        return spent is not None


@final
class Answerer:
    """A Python bot's end."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.has_talk = game.has_talk
        self.replies: dict[int, bytes] = {}  # by the id of the game's own `Move`
        self.timer: Any = None
        self.read_at = -inf

    def make_moves(self, bot: Any, request: Any, requests: Frames, replies: int) -> Any:
        """Answer this packed view with a move, and any more. Return the first other request."""
        while isinstance(request, bytes):
            write(replies, self._act(bot, request))
            request = requests.next()
        return request

    def _act(self, bot: Any, packed: bytes) -> bytes:
        bot.note = None
        answer = bot.act(self.view(packed))
        note = bot.note
        line = take_line(bot) if self.has_talk else ""
        is_plain = note is None and not line
        if is_plain and (reply := self.replies.get(id(answer))):
            return reply
        try:
            move = self.game.parse_move(answer)
        except IllegalMove as error:
            return json_line({"error": error.as_fault})
        if is_plain:
            return self.replies.setdefault(id(move), json_line({"move": move.text}))
        fields = {"move": move.text, "say": line}
        if note is not None:
            fields["note"] = str(note)[:LONGEST_NOTE]
        return json_line(fields)

    def view(self, packed: bytes) -> View:
        now = perf_counter()
        if now - self.read_at >= STALE_SECONDS:
            self.timer = process_time, process_time()
            self.read_at = now
        return PackedView(self.game, packed, self.timer)
