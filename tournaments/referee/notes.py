"""What bots remark on their moves in one game."""

from collections import Counter

from bots.base import LONGEST_NOTE
from tournaments.record import MOST_NOTE_BYTES, NOTES_CUT


class Notes:
    def __init__(self) -> None:
        self.by_move: dict[int, str] = {}
        self._used: Counter[int] = Counter()

    def add(self, seat: int, move: int, note: str, is_limited: bool) -> None:
        """Keep a note. The first that a seat has no room for is replaced, and the rest dropped."""
        if not is_limited:
            self.by_move[move] = note[:LONGEST_NOTE]
        elif self._used[seat] <= MOST_NOTE_BYTES:
            self.restore(seat, move, note[:LONGEST_NOTE])
            if self._used[seat] > MOST_NOTE_BYTES:
                self.by_move[move] = NOTES_CUT

    def restore(self, seat: int, move: int, note: str) -> None:
        """Take back a note that was kept before."""
        self.by_move[move] = note
        self._used[seat] += (
            MOST_NOTE_BYTES + 1 if note == NOTES_CUT else len(note.encode(errors="replace"))
        )
