"""A first bot, and what checking a bot found."""

from __future__ import annotations

from typing import Self

from pydantic import InstanceOf

from tournaments.contest.check import Report
from tournaments.document import Document, ScreenOnly


class StarterDocument(Document):
    """`arena bot new`"""

    path: str
    game: str
    language: str
    main: str
    """The file to edit."""


class FailureDocument(Document):
    reason: str
    seat: int
    moves: list[str]
    replay: str
    """The command that meets the decision again."""
    case: ScreenOnly[str]
    """The file that holds the decision."""


class CheckDocument(Document):
    """`arena bot check`"""

    bot: str
    game: str
    ok: bool
    games: int
    moves: int
    start_seconds: float | None
    slowest_move: float | None
    reserve_used: float
    keeps_half_clock: bool | None
    watches_clock: bool
    memory_mb: float | None
    repeatable: bool | None
    keeps_memory: bool
    cut_short: bool
    scores: dict[str, float | None]
    failure: FailureDocument | None
    output: str
    remarks: list[str]
    """On its size, its requirements.txt and this machine's libraries."""
    report: ScreenOnly[InstanceOf[Report]]
    """What was measured, with the limits and the position that the screen sets it beside."""

    @classmethod
    def of(cls, report: Report, failure: FailureDocument | None) -> Self:
        return cls(
            bot=report.bot.label,
            game=report.game.name,
            ok=failure is None,
            games=report.games,
            moves=report.moves,
            start_seconds=report.start_seconds,
            slowest_move=report.slowest_move,
            reserve_used=report.reserve_used,
            keeps_half_clock=report.keeps_half_clock,
            watches_clock=report.watches_clock,
            memory_mb=None if report.memory is None else report.memory / 2**20,
            repeatable=report.is_repeatable,
            keeps_memory=report.keeps_memory,
            cut_short=report.is_cut_short,
            scores={rival: own.value for rival, (own, _) in report.scores.items()},
            failure=failure,
            output=report.output,
            remarks=list(report.remarks.values()),
            report=report,
        )
