"""The organiser's form of terms. It changes only what was edited, however old its tab is."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from arena.documents.play.site import Word
from engine.errors import Conflict, UsageError
from tournaments.schedule.contest import Settings

# The fields that are saved together, by what a refusal calls them
GROUPS = {
    "title": ("title",),
    "deadline": ("deadline", "time_zone"),
    "number of uploads": ("uploads_a_day",),
    "ladder's privacy": ("private",),
}


class TermsForm(BaseModel):
    title: Word
    deadline: Word = ""
    """In the time zone beside it."""
    time_zone: Word = ""
    uploads_a_day: int
    private: bool = False

    @field_validator("deadline")
    @classmethod
    def spelt_in_full(cls, text: str) -> str:
        """A browser leaves out seconds of 0."""
        try:
            return datetime.fromisoformat(text).isoformat()
        except ValueError:
            return text

    @classmethod
    def of(cls, settings: Settings) -> Self:
        closes = settings.closes
        return cls(
            title=settings.title,
            deadline=closes.isoformat()[:19] if closes else "",
            time_zone=settings.time_zone or ("UTC" if closes else ""),
            uploads_a_day=settings.uploads_a_day,
            private=settings.private,
        )


class SentTermsForm(TermsForm):
    shown: Annotated[str, Field(max_length=2000)] = ""
    """The form as its page had it, in JSON."""

    def edits(self, stored: TermsForm) -> dict[str, Any]:
        """Return what differs from the form as it was shown. Raise if another has changed it."""
        try:
            shown = TermsForm.model_validate_json(self.shown) if self.shown else stored
        except ValidationError:
            raise UsageError("This form is out of date. Open Organise again.") from None
        edits: dict[str, Any] = {}
        for words, names in GROUPS.items():
            sent, before, now = (
                each.model_dump(include=set(names)) for each in (self, shown, stored)
            )
            if sent in (before, now):
                continue
            if before != now:
                raise Conflict(
                    f"The {words} has been changed since you opened that page, so nothing was "
                    "saved. Open Organise again to see it."
                )
            edits |= sent
        return edits
