"""Stores verdicts on entries in the order in which the entries arrived, however slow their checks.

An entry gets its row as it arrives, and its command holds a lock for it until the verdict. So
another command can tell an entry that is being checked from one whose command has died.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import update
from sqlmodel import Session, col, select

from engine.errors import LastingConflict, quote
from engine.words import printable
from tournaments.schedule.entrants import Finding, Upload, Version, key_of
from tournaments.store.backends import BUSY_SECONDS
from tournaments.store.bot_rows import add_bots, product_of
from tournaments.store.contest.contestants import (
    Contestant,
    enrolled,
    find_contestant,
    is_pending,
    overrulings_of,
    submissions_of,
)
from tournaments.store.contest.uploads import ACCEPTED, CHECKING, REJECTED
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema.people import ContestantRow, SubmissionRow, UnplacedRow
from tournaments.store.schema.uploads import UploadRow

IS_WAITING = col(UnplacedRow.placed).is_(None)


@dataclass(frozen=True)
class PendingSubmission:
    """A submission under check, with its contestant's state at the moment it arrived."""

    id: int
    name: str
    """As it was first spelt."""
    latest: Version | None
    chosen: int | None
    was_retired: bool
    was_enrolled: bool


@dataclass(frozen=True)
class Origin:
    """How an entry was handed in."""

    files: list[str] | None = None
    is_late: bool | None = None
    is_from_download: bool = False


class Submissions:
    def __init__(self, database: Database) -> None:
        self.database = database

    @contextmanager
    def arrival(self, name: str, author: str) -> Iterator[PendingSubmission]:
        """Hold an entry's place while it is checked. Raise if the name is another author's."""
        with ExitStack() as lock:
            arrival = self._arrive(name, author, lock)
            try:
                yield arrival
            finally:
                self._drop_if_pending(arrival)

    @uninterrupted
    def _arrive(self, name: str, author: str, lock: ExitStack) -> PendingSubmission:
        with self.database.writing() as session:
            known = find_contestant(session, name)
            is_contested = any(map(is_pending, self._living(session, key_of(name))))
            is_held = known and (known.versions or known.is_team or is_contested)
            if known and is_held and author and not may_be_by(known, printable(author)):
                raise LastingConflict(
                    f"{quote(name)} belongs to {quote(known.author)}. Choose another name."
                )
            row = enrolled(session, name, author)
            submission = add_pending(session, row.key, datetime.now(UTC))
            assert submission.id is not None
            lock.enter_context(self.database.claim(-submission.id, BUSY_SECONDS))
            return PendingSubmission(
                id=submission.id,
                name=row.name,
                latest=latest_with_product(session, known),
                chosen=row.chosen,
                was_retired=row.is_retired,
                was_enrolled=known is not None,
            )

    def latest_of(self, name: str) -> Version | None:
        """Return a contestant's latest version, with its product."""
        with self.database.reading() as session:
            return latest_with_product(session, find_contestant(session, name))

    def _living(
        self, session: Session, key: str, own: SubmissionRow | None = None
    ) -> list[SubmissionRow]:
        """Return a contestant's submissions, after deleting those whose commands have died."""
        living = []
        for each in submissions_of(session, key):
            assert each.id is not None
            if is_pending(each) and each is not own and self._is_unlocked(each.id):
                session.delete(each)
            else:
                living.append(each)
        session.flush()
        return living

    def _is_unlocked(self, submission: int) -> bool:
        with self.database.claim(-submission, 0) as is_taken:
            return is_taken

    @uninterrupted
    def settle(
        self, arrival: PendingSubmission, finding: Finding, origin: Origin | None = None
    ) -> tuple[int | None, bool]:
        """Store a verdict. Return the entry's version if it is in, and whether that is new."""
        with self.database.writing() as session:
            own = session.get_one(SubmissionRow, arrival.id)
            if origin and origin.files:
                own.files = list(map(printable, origin.files))
                own.is_late = origin.is_late
                own.is_from_download = origin.is_from_download
            version, is_new = self._settle(session, own, finding, arrival.was_retired)
            if is_new:  # what the organiser submits is meant to play, even past the deadline
                owner = session.get_one(ContestantRow, own.contestant)
                earlier = (each.overruled_choice for each in overrulings_of(session, owner.key))
                own.overruled_choice = owner.chosen or next(earlier, None)
                owner.chosen = None
            return version, is_new

    def unplaced_digests(self) -> set[str]:
        with self.database.reading() as session:
            return set(session.exec(select(UnplacedRow.digest).where(IS_WAITING)))

    @uninterrupted
    def note_unplaced(self, files: Mapping[str, str], placed: Collection[str]) -> None:
        """Note files that fit nobody, by their digests, and those that now have an owner."""
        now = datetime.now(UTC)
        with self.database.writing() as session:
            found = update(UnplacedRow).where(col(UnplacedRow.digest).in_(placed), IS_WAITING)
            session.connection().execute(found.values(placed=now))
            for digest, file in files.items():
                session.add(UnplacedRow(digest=digest, file=printable(file), created=now))

    @uninterrupted
    def settle_upload(self, upload: Upload, finding: Finding) -> None:
        """Store the verdict on an upload, unless it has one. It never undoes a retirement."""
        with self.database.writing() as session:
            row = session.get_one(UploadRow, upload.id)
            if row.status != CHECKING:
                return
            contestant = enrolled(session, upload.name, "")
            own = add_pending(session, contestant.key, upload.created)
            row.version, is_new = self._settle(session, own, finding, brings_back=False)
            if is_pending(own):  # it changed nothing
                session.delete(own)
            row.status = REJECTED if row.version is None else ACCEPTED
            same = "" if is_new or not row.version else "It is unchanged."
            row.reason = printable(f"{same} {finding.remark or ''}".strip()) or None
            row.output = finding.output or None

    def _settle(
        self, session: Session, own: SubmissionRow, finding: Finding, brings_back: bool
    ) -> tuple[int | None, bool]:
        bot = finding.bot
        if bot is None:
            own.reason = printable(finding.remark or "")
            return None, False
        highest = 0
        previous = None
        is_in_trouble = False
        for each in self._living(session, own.contestant, own):
            if each is own:
                break
            highest = max(highest, each.version or 0)
            if each.withdrawn:
                continue
            if is_pending(each):  # a number is kept for it, in case it is accepted
                highest += 1
                previous = None
            elif each.version is not None and not (previous and previous.version == each.version):
                previous = each
            is_in_trouble = each.reason is not None
        version: int | None = highest + 1
        is_new = True
        if previous and previous.bot == bot.identity:
            version = previous.version
            is_new = False
        if is_new or is_in_trouble or own.is_from_download or own.is_late is not None:
            add_bots(session, [bot])
            own.version = version
            own.bot = bot.identity
            own.games = finding.games
            own.seconds_a_game = finding.seconds_a_game
        if is_new and brings_back:
            session.get_one(ContestantRow, own.contestant).is_retired = False
        return version, is_new

    @uninterrupted
    def _drop_if_pending(self, arrival: PendingSubmission) -> None:
        with self.database.writing() as session:
            own = session.get(SubmissionRow, arrival.id)
            if own is None or not is_pending(own):
                return
            session.delete(own)
            session.flush()
            if not arrival.was_enrolled and not submissions_of(session, key_of(arrival.name)):
                session.delete(session.get_one(ContestantRow, key_of(arrival.name)))


def latest_with_product(session: Session, known: Contestant | None) -> Version | None:
    latest = known.latest if known else None
    return latest and replace(latest, product=product_of(session, latest.identity))


def may_be_by(known: Contestant, author: str) -> bool:
    return known.author in ("", author) or any(each.author == author for each in known.members)


def add_pending(session: Session, contestant: str, created: datetime) -> SubmissionRow:
    row = SubmissionRow(
        contestant=contestant,
        created=created,
        version=None,
        bot=None,
        games=None,
        seconds_a_game=0,
        reason=None,
    )
    session.add(row)
    session.flush()
    return row
