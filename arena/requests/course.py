"""Requests for the end of a course: marks, feedback, and entries that look alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from arena.requests.base import (
    Converted,
    File,
    MaybeFile,
    MaybeText,
    PathLike,
    Request,
    Texts,
    argument,
    as_texts,
    option,
)
from arena.requests.options import ForceOption, LuckOption, WorkersOption

MARKING = "Marking scheme"
USUAL_GAMES = 8


class MarkingOptions(Request):
    against: MaybeText = option(
        default=None,
        metavar="BOT|class",
        section=MARKING,
        help="A bot, a file of yours, or the median. [default: heuristic, or mcts]",
    )
    bands: str | None = option(
        default=None,
        metavar="ELO=%,...,%",
        section=MARKING,
        help="Marks by Elo above that level: 0=100,-100=75,50.",
    )
    points: float | None = option(
        default=None,
        above=0,
        most=1_000_000,
        metavar="N",
        section=MARKING,
        help="Full marks. [default: the gradebook's, or 100]",
    )
    late_penalty: float | None = option(
        default=None,
        metavar="%",
        section=MARKING,
        help="Of full marks, taken from late work. [default: 10]",
    )
    rejected: MaybeText = option(
        default=None, metavar="%|blank", section=MARKING, help="For rejected work. [default: 0]"
    )
    missing: MaybeText = option(
        default=None, metavar="%|blank", section=MARKING, help="For missing work. [default: 0]"
    )


class ClassRequest(ForceOption, LuckOption):
    name: str | None = argument(
        default=None,
        kw_only=False,
        metavar="[NAME]",
        help="A tournament. [default: the final, or the only one]",
    )


class MarksRequest(ClassRequest, MarkingOptions):
    gradebook: MaybeFile = option(
        default=None, metavar="FILE.csv", help="As your course's site exports it."
    )
    column: str | None = option(
        default=None, metavar="TITLE", help="The assignment to fill, if it has several."
    )
    out: MaybeFile = option(
        default=None, metavar="FILE.csv", help="The filled gradebook, to import."
    )
    replace_marks: bool = option(default=False, help="Replace marks that the column has already.")
    on_time: Texts = option(
        default=(), metavar="NAME", help="Excuse this entry's lateness. Repeatable."
    )
    carried_over: Literal["blank", "marked", "missing"] = option(
        default="blank", help="For a bot from an earlier assignment."
    )
    ignore_unplaced: bool = option(
        default=False, help="Mark work as missing, though a file fitted nobody."
    )


class FeedbackRequest(ClassRequest, WorkersOption):
    out: File = option(default="feedback", metavar="FOLDER", help="For the pages.")
    bot: str | None = option(default=None, metavar="NAME", help="Write only this student's.")
    games: int = option(
        default=USUAL_GAMES,
        least=0,
        most=1000,
        metavar="N",
        help="Of each student, to search for mistakes.",
    )


class SimilarRequest(ForceOption):
    name: str | None = argument(
        default=None,
        kw_only=False,
        metavar="[NAME]",
        help="A tournament. [default: each entry as it would play]",
    )
    starter: Annotated[Converted[Sequence[PathLike] | PathLike | None, list[Path]], as_texts] = (
        option(default=(), metavar="PATH", help="Code that you gave out, to leave out too.")
    )
    share: float = option(
        default=50, least=1, most=100, metavar="%", help="List pairs with so much in common."
    )
    out: MaybeFile = option(
        default=None, metavar="FILE.html", help="A page that shows them side by side."
    )
