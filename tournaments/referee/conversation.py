"""What is said at a table with people: their lines and requests, and who is told what."""

from collections.abc import Sequence

from engine.errors import Conflict, UsageError
from engine.guide import Line
from engine.talk import LONGEST_LINE, Message, one_line
from tournaments.referee.departure import Departure, quotation
from tournaments.referee.partners import Partners
from tournaments.referee.referee import Referee

# The kinds of line that a story tells messages by
REASON = "says"  # a built-in partner's
REQUEST = "request"
TALK = "talk"  # the free words of a person, a model or someone's bot


class Conversation:
    """Reads and adds to a referee's messages. Whoever calls it holds the game still."""

    def __init__(self, referee: Referee, partners: Partners, names: Sequence[str]) -> None:
        self._referee = referee
        self._partners = partners
        self._names = names
        self._built_in_seats = set(partners.sources)
        self.departure: Departure | None = None
        """Set when a stand-in begins to speak for a language model."""

    # Speaking

    def checked_line(self, seat: int, text: str) -> str:
        """Return a person's line, or nothing if it is blank or they have just said it."""
        if not text.strip():
            return ""
        if not self._referee.game.has_talk:
            raise UsageError("This table has no talk. In Open Science, `talk=on` allows it.")
        if len(text.strip()) > LONGEST_LINE:
            raise UsageError(f"A line can have at most {LONGEST_LINE} characters.")
        line = one_line(text)
        for earlier in self._said_since_last_move(seat):
            if earlier.wants is None and earlier.text == line:
                return ""
            if earlier.wants is None:
                raise Conflict("You can say one line for each move. Say it after the next.")
        return line

    def say(self, seat: int, text: str) -> bool:
        """Have a person say a line between two moves. Return whether anything was said."""
        line = self.checked_line(seat, text)
        if line:
            self._referee.hear(Message(seat, line, len(self._referee.sheet.moves)))
        return bool(line)

    def ask_for(self, seat: int, idea: str | None) -> bool:
        """Have a person ask for something, or with None stop asking. Return whether that is new."""
        referee = self._referee
        words, wanted = self._partners.request(referee.view(seat), idea)
        if wanted == self._partners.requests.get(seat, ""):
            return False
        for earlier in self._said_since_last_move(seat):
            if earlier.wants is not None:  # nobody has acted on it
                referee.messages.remove(earlier)
        referee.hear(Message(seat, words, len(referee.sheet.moves), wanted))
        return True

    def _said_since_last_move(self, seat: int) -> list[Message]:
        made = len(self._referee.sheet.moves)
        return [each for each in self._referee.messages if (each.seat, each.after) == (seat, made)]

    # Hearing

    def lines(self, listener: int | None, start: int) -> list[Line]:
        """Return what was said from event number `start` on. A spectator hears no free words."""
        told = [self._line(each) for each in self._referee.messages if self._place(each) >= start]
        return [line for line in told if listener is not None or line.kind != TALK]

    def free_words(self) -> list[Message]:
        return [each for each in self._referee.messages if self._kind(each) == TALK]

    def open_requests(self) -> list[Line]:
        """Return the words of each request that has been neither met nor withdrawn."""
        if not self._partners.requests:
            return []
        latest = {each.seat: each for each in self._referee.messages if each.wants}
        return [self._line(latest[seat]) for seat in self._partners.requests]

    def round_start(self, seat: int, choices: Sequence[int]) -> int:
        """Return the number of the last choice that a seat made before play passed to another.

        `choices` are the numbers of the moves that people chose. What was said from then on is
        still news to the seat, however many moves its present turn takes.
        """
        movers = self._referee.sheet.movers
        passed = len(movers)
        if self._referee.state.to_move == seat:
            while passed and movers[passed - 1] == seat:
                passed -= 1
        own = (number for number in reversed(choices) if number < passed and movers[number] == seat)
        return next(own, 0)

    def _kind(self, message: Message) -> str:
        if message.wants is not None:
            return REQUEST
        is_stand_ins = self.departure and self.departure.covers(message)
        return REASON if is_stand_ins or message.seat in self._built_in_seats else TALK

    def _place(self, message: Message) -> int:
        """Return how many events came before a message."""
        marks = self._referee.sheet.marks
        has_move = message.after < len(marks)
        return marks[message.after] if has_move else self._referee.state.event_count

    def _line(self, message: Message) -> Line:
        sentence = quotation(message, self._referee.game, self._names, self.departure)
        return Line(self._place(message), message.seat, self._kind(message), sentence)
