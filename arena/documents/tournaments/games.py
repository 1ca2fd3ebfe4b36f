"""Games as they were played."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pydantic import ConfigDict, Field

from arena.documents.provenance import Provenance
from bots.time_control import TimeControl
from engine.game import Setup
from engine.talk import Message
from tournaments.document import Document, ScreenOnly
from tournaments.record import Forfeit, Marks, output_by_move


class FirstForfeitDocument(Document):
    seat: int
    reason: str


class ForfeitDocument(FirstForfeitDocument):
    after: int
    """How many moves had been made."""


class OutcomeDocument(Document):
    bots: list[str]
    scores: list[float]
    forfeit: FirstForfeitDocument | None
    forfeits: list[ForfeitDocument]


def outcome_fields(
    bots: Sequence[str], scores: Sequence[float], forfeits: Sequence[Forfeit]
) -> dict[str, Any]:
    first = {"seat": forfeits[0].seat, "reason": forfeits[0].reason} if forfeits else None
    every = [asdict(each) for each in forfeits]
    return {"bots": bots, "scores": scores, "forfeit": first, "forfeits": every}


class ListedGameDocument(OutcomeDocument):
    id: int


class GameListDocument(Document):
    """`arena tournament show --games`"""

    games: list[ListedGameDocument]


class PrintDocument(Document):
    seat: int
    move: int | None
    """Its number from 0, as for notes. None before the first move, or if that was not recorded."""
    text: str


def printed_fields(outputs: Mapping[int, str], marks: Mapping[int, Marks]) -> dict[str, Any]:
    printed = [
        PrintDocument(seat=seat, move=move, text=part)
        for seat, text in outputs.items()
        for move, part in output_by_move(text, marks.get(seat, ())).items()
    ]
    printed.sort(key=lambda each: (-1 if each.move is None else each.move, each.seat))
    return {"printed": printed} if printed else {}


class MessageDocument(Document):
    seat: int
    text: str
    after: int
    """How many moves had been made. A line said with a move has that move's number from 0."""
    wants: str | None = None
    """Only in a person's request: the card that they ask for. Empty withdraws one."""


def message_fields(messages: Sequence[Message]) -> dict[str, Any]:
    said = [
        {"seat": each.seat, "text": each.text, "after": each.after}
        | ({} if each.wants is None else {"wants": each.wants})
        for each in messages
    ]
    return {"messages": said}


class RecordDocument(OutcomeDocument):
    """All that is needed to play a game again."""

    game: str
    rules_version: int
    options: dict[str, Any]
    deal: int | None
    """None if the viewer may not see it."""
    moves: list[str]
    openings: int = 0
    """How many of the first moves were drawn at random. It is left out if none were."""
    result: dict[str, Any]
    notes: dict[str, str] = Field(default_factory=dict)
    """What bots remarked, by the move's number from 0."""
    messages: list[MessageDocument] = Field(default_factory=list)
    """What was said at the table, in order. It is left out if the viewer may not read it."""
    printed: list[PrintDocument] = Field(default_factory=list)
    """What bots printed, for those that the viewer may see. It is left out if there is nothing."""

    # Only with a deck of one's own. In an export, only the first game has the cards.
    deck_hash: str | None = None
    cards: Any = None


def openings_fields(openings: int) -> dict[str, Any]:
    return {"openings": openings} if openings else {}


def setup_fields(setup: Setup) -> dict[str, Any]:
    return {"game": setup.name, "rules_version": setup.version, "options": dict(setup.options)}


class GameDocument(RecordDocument):
    """`arena replay`"""

    departures: list[str]


class MatchDocument(GameDocument):
    """`arena match`"""

    id: int
    seed: str
    outputs: ScreenOnly[dict[int, str]]
    """What isolated bots printed, by seat."""
    clock: ScreenOnly[TimeControl]


class ExportedGameDocument(Provenance, RecordDocument):
    """A line of `arena export`."""

    id: int
    round: int
    output: str = ""
    """Only in one bot's export: what it printed."""
    bot_seeds: dict[str, int] = Field(default_factory=dict)
    """Only in one bot's export, with the deal: what its `rng` began with, by seat."""
    move_time: float | None = None
    """Only with `bot_seeds`, as is the reserve."""
    reserve: float | None = None

    # Only with `--adjust-luck`, for each seat
    luck: list[float] = Field(default_factory=list)
    adjusted_scores: list[float] = Field(default_factory=list)


class CallDocument(Provenance):
    """A line of `arena export --calls`. Further keys hold the request and the reply as stored."""

    model_config = ConfigDict(extra="allow")

    model: str
    messages: list[dict[str, Any]]
    bot: str | None = None
    deal: int | None = None
    seat: int | None = None
    move: int | None = None
    game_id: int | None = None
    """None if its game is unfinished, or was played by a release that did not record it."""
    is_reused: bool = False
    """Whether another run or another game paid for the reply."""


class SavedGameDocument(Document):
    """An unfinished game that a table can go on with."""

    id: int
    title: str
    players: list[str]
    moves: int
    created: str
