"""The versions of authors' own files that have played."""

from datetime import datetime

from sqlalchemy import LargeBinary
from sqlmodel import Field

from tournaments.store.schema.base import Row


class FileVersionRow(Row, table=True):
    __tablename__ = "file_version"

    place: str = Field(primary_key=True)
    """A hash of the file's or the folder's whole path."""
    number: int = Field(primary_key=True)
    kind: str
    digest: str
    played: datetime
    played_in: str
    is_passed_over: bool
    code: bytes = Field(sa_type=LargeBinary)
