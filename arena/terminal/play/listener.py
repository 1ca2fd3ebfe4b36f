"""Keeps someone's place in a table's story, so that each line is told once and at once."""

from collections.abc import Callable

from engine.guide import Line
from tournaments.referee.session import TableSession


class Listener:
    def __init__(self, table: TableSession, start: int) -> None:
        self._table = table
        self._start = start
        self._ahead: list[Line] = []  # told already, though a story from the start has them

    def news(self, story: Callable[[int], list[Line]]) -> list[Line]:
        """Return the lines that are new. `story` tells all from an event's number up to now."""
        count = self._table.event_count
        lines = story(self._start)
        new = [line for line in lines if line not in self._ahead]
        self._start = count
        self._ahead = [line for line in lines if line.at >= count]
        return new
