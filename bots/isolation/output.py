"""What a bot has printed: the start and the end of it, without the interpreter's own remarks."""

import re
from pathlib import Path
from threading import Lock

OUTPUT_KEPT = 2000  # bytes from each end of what it prints in a game
LONGEST_STACK = 32_000
MOST_FRAMES = 10
STACK_HEADING = re.compile(rb"Fatal Python error: |Windows fatal exception: ")
ESCAPE = re.compile(r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class Output:
    """A Python process that crashes, or that we abort, prints its stack last."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._data = b""
        self._cut = 0
        self._lock = Lock()

    def add(self, data: bytes) -> None:
        """Any thread may call this."""
        with self._lock:
            self._data += data
            if (extra := len(self._data) - 2 * OUTPUT_KEPT - LONGEST_STACK) > 0:
                self._data = self._data[:OUTPUT_KEPT] + self._data[OUTPUT_KEPT + extra :]
                self._cut += extra

    def _split(self) -> tuple[bytes, list[tuple[str, str, str]]]:
        """Return the bot's own words, and the file, line and function of each of its frames."""
        data = self._data
        headings = list(STACK_HEADING.finditer(data))
        if not headings:
            return data, []
        start = headings[-1].start()
        stack = data[start:].decode(errors="replace")
        stack = ESCAPE.sub(lambda escape: chr(int(escape[0][2:], 16)), stack)
        own_frame = rf'{re.escape(self._folder.name)}.(.{{1,200}}?)", line (\d+) in (.{{1,80}})'
        return data[:start], re.findall(own_frame, stack.replace("\r", ""))[:MOST_FRAMES]

    @property
    def place(self) -> str:
        """The bot's own line at which it ended, as " (bot.py, line 6)", or else nothing."""
        frames = self._split()[1]
        return f" ({frames[0][0]}, line {frames[0][1]})" if frames else ""

    @property
    def last_words(self) -> str:
        return self._as_text(self._split()[0][-2 * OUTPUT_KEPT :])

    def take(self) -> str:
        """Return what it has printed since this was last called."""
        if not self._data:
            return ""
        with self._lock:
            words, frames = self._split()
            cut = self._cut + len(words) - 2 * OUTPUT_KEPT
            self._data = b""
            self._cut = 0
        if cut > 0:
            gap = f"\n[{cut:,} bytes left out]\n".encode()
            words = words[:OUTPUT_KEPT] + gap + words[-OUTPUT_KEPT:]
        if frames:
            words += b"Stopped here (most recent call last):\n"
        for file, line, function in reversed(frames):
            words += f'  File "{file}", line {line}, in {function}\n'.encode(errors="replace")
        return self._as_text(words)

    def _as_text(self, data: bytes) -> str:
        return data.decode(errors="replace").replace(f"{self._folder}/", "").replace("\0", "")
