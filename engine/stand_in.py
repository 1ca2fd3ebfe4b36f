"""Text that carries a Python object."""

from typing import Generic, Self, TypeVar

T = TypeVar("T")


class StandIn(str, Generic[T]):
    """It goes wherever a spec or an id goes, to the one function that reads those.

    Its own text is a name in angle brackets, which no spec or id can be mistaken for.
    """

    value: T
    name: str

    def __new__(cls, value: T, name: str) -> Self:
        text = super().__new__(cls, f"<{name}>")
        text.value = value
        text.name = name
        return text
