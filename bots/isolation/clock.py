"""The time that a bot has taken over one answer, and over its game."""

from math import inf

from bots.time_control import TimeControl

SLICE = 0.05  # seconds between looks at a process
LEAST_PATIENCE = 5.0
WALL_FACTOR = 10  # the wall-clock limits, as multiples of the idle ones


class Clock:
    """Counts three things, in seconds.

    CPU time is what the bot is meant to spend. Idle time is spent asleep. Wall time includes
    waiting for a busy processor or disk, which is seldom the bot's fault, so its limits are loose.
    None of them runs while the whole run is suspended, or while the host asks a language model.
    What the host spends on the forward model is added to the bot's CPU time.
    """

    def __init__(self) -> None:
        self.is_starting = True
        self.allowed: TimeControl | None = None
        """For this answer."""
        self.cpu_limit = self.patience = inf
        self.spent = self.idle = self.wall = 0.0
        self.unwatched = 0.0
        """Since the last look, when one answer takes several requests."""
        self.game_allowance = self.game_idle = self.game_wall = 0.0

    def begin_start(self, limit: float) -> None:
        """Time a bot's import or its `start`, after which a game begins."""
        self.is_starting = True
        self.allowed = TimeControl(limit)
        self.cpu_limit = self.patience = limit
        self.spent = self.idle = self.wall = self.unwatched = 0.0

    def begin_game(self, allowed: TimeControl | None) -> None:
        self.is_starting = False
        self.allow(allowed)
        self.patience = inf
        if allowed:
            self.patience = max(LEAST_PATIENCE, 3 * allowed.move_time + allowed.reserve)
        self.game_allowance = 2 * self.patience
        self.game_idle = self.game_wall = 0.0

    def allow(self, allowed: TimeControl | None) -> None:
        self.allowed = allowed
        self.cpu_limit = allowed.longest_move if allowed else inf

    def begin_move(self, number: int) -> None:
        """Time the bot's move of this number, counting from 1 in each game."""
        if self.allowed:
            self.game_allowance = 2 * self.patience + number * self.allowed.move_time
        self.spent = self.idle = self.wall = self.unwatched = 0.0

    def add(self, wall: float, idle: float) -> None:
        self.wall += wall
        self.game_wall += wall
        self.idle += idle
        self.game_idle += idle

    def overrun(self, place: str = "") -> str | None:
        """Return the reason for a forfeit, if a limit has been passed."""
        if self.allowed and self.spent > self.cpu_limit:
            return self.allowed.overrun(self.spent, place)
        if self.idle > self.patience:
            return f"ran out of time: idle for {self.patience:g} s{place}, which is the limit"
        if self.wall > WALL_FACTOR * self.patience:
            limit = WALL_FACTOR * self.patience
            return f"ran out of time: no answer in {limit:g} s{place}, which is the limit"
        if self.is_starting:
            return None
        if self.game_idle > self.game_allowance:
            taken = f"idle for {self.game_idle:.1f} s"
            limit = self.game_allowance
        elif self.game_wall > WALL_FACTOR * self.game_allowance:
            taken = f"{self.game_wall:.1f} s"
            limit = WALL_FACTOR * self.game_allowance
        else:
            return None
        return f"ran out of time: {taken} in one game{place}, where {limit:g} s was allowed so far"
