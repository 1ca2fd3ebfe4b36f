"""Where the site is, and what its routes for programs take and give."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from tournaments.document import Document

Word = Annotated[str, Field(max_length=200)]


class Addresses(Document):
    local: Annotated[str, Field(description="For a browser on this machine.")]
    network: Annotated[list[str], Field(description="For other machines, the likeliest first.")]
    ladder: Annotated[str | None, Field(description="If the database has a contest.")] = None
    table: Annotated[str | None, Field(description="Of the game that was asked for.")] = None
    llm: Annotated[
        str | None,
        Field(description="If a language model is offered, what it has spent, in words."),
    ] = None


class Body(Document):
    """What a route takes."""

    model_config = ConfigDict(defer_build=False)  # FastAPI warns of one that is built late


class HealthDocument(Document):
    status: str


class NewTableDocument(Body):
    game: Word
    seats: Annotated[
        list[Word],
        Field(
            description="In order of play: me, open, a level, a built-in bot, an entry, or llm if "
            "the site offers a language model."
        ),
    ]
    preset: Word | None = None
    talk: Annotated[
        bool,
        Field(description="Whether seats may say lines. With llm, they may if the game has talk."),
    ] = False
    name: Word = ""


class NewSeatDocument(Body):
    name: Word = ""


class SeatDocument(Document):
    id: Annotated[str, Field(description="The table's code.")]
    token: Annotated[str, Field(description="Send it as `Authorization: Bearer TOKEN`.")]
    seat: int


class MoveDocument(Body):
    number: Annotated[int, Field(strict=True, ge=0)]
    move: Word
    say: Annotated[
        str,
        Field(description="A line for the table, said with the move. It needs a table with talk."),
    ] = ""


class PositionDocument(Document):
    view: dict[str, Any]
    number: Annotated[int, Field(description="How many moves this seat has made.")]
    is_over: bool
    scores: Annotated[list[float], Field(description="By seat. Empty until the game is over.")]
    notice: Annotated[
        str | None,
        Field(
            description="Why a built-in bot has taken over from the language model, and at the "
            "end, how many fallback moves were made for it."
        ),
    ] = None


class RefusalDocument(Document):
    detail: str
