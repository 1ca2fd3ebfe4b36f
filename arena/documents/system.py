"""What works on this machine."""

from tournaments.document import Document, ScreenOnly


class DoctorDocument(Document):
    """`arena doctor`"""

    python: str
    cores: int
    compiled: bool
    confined: bool
    confinement_gaps: list[str]
    languages: list[str]
    """Of C, C++, Rust and Java, those whose compilers are installed."""
    database: str
    database_is_sound: bool
    database_state: ScreenOnly[str]
