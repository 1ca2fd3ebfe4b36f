"""What a site gives so that an entrant's own machine can show the same screens as the host's."""

from typing import Annotated, Self

from pydantic import Field

from arena.documents.contest.entries import BotDocument
from arena.documents.contest.settings import LadderDocument, OwnGameDocument
from tournaments.document import Document


class CaptionDocument(Document):
    """What a table of standings is shown with, and its JSON leaves out."""

    pool_title: str
    is_adjusted: Annotated[bool, Field(description="Whether luck is taken out of the ratings.")]
    goal: str
    is_open_ended: Annotated[bool, Field(description="Whether `scheduled` is only a guess.")]

    @classmethod
    def of(cls, standings: LadderDocument) -> Self:
        return cls(**{name: getattr(standings, name) for name in cls.model_fields})


class CaptionsDocument(Document):
    ladder: CaptionDocument
    final: CaptionDocument | None


class EntryDocument(BotDocument):
    """An entry as its owner may see it."""

    pool_title: str


class SiteGameDocument(OwnGameDocument):
    """A game, with all that is needed to meet one of its decisions again."""

    id: int
    move_time: float
    reserve: float
    memory: Annotated[int, Field(description="In MB.")]
    start_time: float
