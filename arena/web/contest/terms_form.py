"""The organiser's forms of terms. They change only what was edited, however old their tab is."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from arena.documents.play.site import Word
from engine.errors import Conflict, UsageError
from tournaments.schedule.contest import SCHEME_FIELDS, Settings

# The fields that are saved together, by what a refusal calls them
GROUPS = {
    "title": ("title",),
    "deadline": ("deadline", "time_zone"),
    "number of uploads": ("uploads_a_day",),
    "size of an entry": ("entry_size",),
    "ladder's privacy": ("private",),
}


class TermsForm(BaseModel):
    title: Word
    deadline: Word = ""
    """In the time zone beside it."""
    time_zone: Word = ""
    uploads_a_day: int
    entry_size: int | None = None
    """A page from before there was such a term sends none."""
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
            entry_size=settings.entry_size,
            private=settings.private,
        )


class SentTermsForm(TermsForm):
    shown: Annotated[str, Field(max_length=2000)] = ""
    """The form as its page had it, in JSON."""

    def edits(self, stored: TermsForm) -> dict[str, Any]:
        """Return what differs from the form as it was shown. Raise if another has changed it."""
        return edits_of(self, self.shown, stored, GROUPS, "Organise")


class SchemeForm(BaseModel):
    against: Word = ""
    bands: Annotated[str, Field(max_length=1000)] = ""
    points: Annotated[float | None, Field(allow_inf_nan=False)] = None
    late_penalty: Annotated[float, Field(allow_inf_nan=False)]
    rejected: Word
    missing: Word

    @classmethod
    def of(cls, settings: Settings) -> Self:
        stored = {name: getattr(settings, name) for name in SCHEME_FIELDS}
        given = {name: value for name, value in stored.items() if value is not None}
        return cls.model_construct(**given)


class SentSchemeForm(SchemeForm):
    shown: Annotated[str, Field(max_length=2000)] = ""
    """The form as its page had it, in JSON."""

    def edits(self, stored: SchemeForm) -> dict[str, Any]:
        """Its parts go together, so it is saved whole or not at all."""
        return edits_of(self, self.shown, stored, {"marking scheme": SCHEME_FIELDS}, "Marks")


def edits_of(
    form: BaseModel,
    as_shown: str,
    stored: BaseModel,
    groups: Mapping[str, tuple[str, ...]],
    page: str,
) -> dict[str, Any]:
    try:
        shown = stored.model_validate_json(as_shown) if as_shown else stored
    except ValidationError:
        raise UsageError(f"This form is out of date. Open {page} again.") from None
    edits: dict[str, Any] = {}
    for words, names in groups.items():
        sent, before, now = (each.model_dump(include=set(names)) for each in (form, shown, stored))
        if sent in (before, now):
            continue
        if before != now:
            raise Conflict(
                f"The {words} has been changed since you opened that page, so nothing was "
                f"saved. Open {page} again to see it."
            )
        edits |= sent
    return edits
