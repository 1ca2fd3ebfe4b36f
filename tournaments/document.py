"""What all documents share. A document is a result, in the form that `--json` prints."""

from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

T = TypeVar("T")

# The last digits of a figure depend on the order in which games were added up.
Figure = Annotated[float, AfterValidator(lambda value: round(value, 7) + 0.0)]

ScreenOnly = Annotated[T, Field(exclude=True, repr=False)]
"""A field that screens use, and that the JSON leaves out."""


@cache
def our_version() -> str:
    from importlib.metadata import version  # which is slow to import

    return version("academia-arena")


class Document(BaseModel):
    """A result, with an attribute for each key of its JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __eq__(self, other: object) -> bool:
        """What only screens use makes no difference."""
        return type(other) is type(self) and self.to_dict() == other.to_dict()

    def changed(self, **changes: object) -> Self:
        """Return a copy with other values, which are taken as they are."""
        return self.model_copy(update=changes)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints. A field that does not apply is left out."""
        return self.model_dump(exclude_unset=True)
