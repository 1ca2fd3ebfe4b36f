"""What `arena exam` finds. A loss is a share of its `measure`, from 0 to 1."""

from typing import Any

from arena.documents.provenance import Provenance
from bots.measure import Measure
from tournaments.document import Document, Figure
from tournaments.ratings.standings import Usage


class LossDocument(Document):
    """What a bot lost at a decision, on average."""

    positions: int
    loss: Figure
    margin: Figure | None
    """Half the width of its 95% interval."""
    best_share: Figure
    """How often it found a best move."""


class AnswerDocument(Document):
    position: int
    """Its number, from 1."""
    kind: str
    move: str | None
    """None if the bot would have forfeited. The note then says why."""
    best: str
    chance: Figure
    loss: Figure
    note: str | None


class ExamResultDocument(LossDocument):
    bot: str
    failures: int
    kinds: dict[str, LossDocument]
    """By the kind of the best move."""
    answers: list[AnswerDocument]
    llm: Usage | None


class ComparisonDocument(Document):
    """The first bot against the second, position by position."""

    lead: Figure
    """How much less the first lost."""
    margin: Figure | None
    better: int
    worse: int


class ExamDocument(Provenance):
    game: str
    rules_version: int
    options: dict[str, Any]
    deck: str | None
    departures: list[str]
    title: str
    file: str | None
    """That of the positions, unless they are the shipped ones."""
    command: str
    """The one that made them."""
    measure: Measure
    positions: int
    results: list[ExamResultDocument]
    built_ins: list[ExamResultDocument]
    comparison: ComparisonDocument | None
    stop_reason: str | None
