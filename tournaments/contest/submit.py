"""Checks entries and stores them. One that fails never stops the next."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import ArenaError, MachineError, UsageError, quote
from tournaments.contest.names import checked_name
from tournaments.contest.trial import Trial
from tournaments.course.downloads.hand_in import HandIn
from tournaments.course.results import UNCLEAR
from tournaments.store import Store
from tournaments.store.submissions import Finding, Origin


@dataclass(frozen=True)
class Verdict:
    hand_in: HandIn
    name: str | None
    status: str
    """One of "accepted", "unchanged" and "rejected"; or in a dry run, "matched"."""
    version: int | None = None
    remark: str | None = None
    """The reason for a rejection, or a warning."""


def with_checked_names(hand_ins: Sequence[HandIn]) -> Iterator[HandIn]:
    """Take the name from each that cannot have it, and say why."""
    taken: dict[str, HandIn] = {}
    for each in hand_ins:
        try:
            if each.name is not None:
                name = checked_name(each.name)
                if (first := taken.setdefault(name.casefold(), each)) is not each:
                    path = first.items[0].path
                    raise UsageError(f"{path} was just submitted as {quote(name)} too. Rename one.")
                each = replace(each, name=name)
        except UsageError as error:
            each = replace(each, name=None, trouble=str(error))
        yield each


def dry_run(hand_ins: Sequence[HandIn]) -> Generator[Verdict, None, None]:
    """Yield whose each is. Nothing is run or stored."""
    for each in with_checked_names(hand_ins):
        yield Verdict(
            each, each.name, "rejected" if each.trouble else "matched", None, each.trouble
        )


@dataclass(frozen=True)
class Submitter:
    """Checks entries in trial games, and stores each one's verdict."""

    store: Store
    trial: Trial
    is_a_download: bool = False

    def submit(self, hand_ins: Sequence[HandIn]) -> Iterator[Verdict]:
        """Yield a verdict for each entry. Only a `MachineError` stops the rest."""
        for each in with_checked_names(hand_ins):
            try:
                verdict = self._judge(each, each.name) if each.name else self._set_aside(each)
            except MachineError:
                raise
            except ArenaError as error:
                verdict = Verdict(each, None, "rejected", remark=str(error))
            yield verdict

    def _set_aside(self, hand_in: HandIn) -> Verdict:
        """Keep those whose it may be, and who have no accepted entry, from counting as missing."""
        for name in hand_in.may_belong_to:
            with self.store.submissions.arrival(name, "") as arrival:
                if arrival.latest is None:
                    self.store.submissions.settle(arrival, Finding(None, UNCLEAR))
        return Verdict(hand_in, None, "rejected", remark=hand_in.trouble)

    def _judge(self, hand_in: HandIn, name: str) -> Verdict:
        submissions = self.store.submissions
        with (
            submissions.arrival(name, hand_in.author) as arrival,
            tempfile.TemporaryDirectory(prefix="arena-entry-") as scratch,
        ):
            name = arrival.name
            try:
                path = hand_in.entry(Path(scratch))
            except MachineError:
                raise
            except ArenaError as error:
                finding = Finding(None, str(error))
            else:
                finding = self.trial.judge(path, name, arrival.latest)
            origin = Origin(hand_in.files, hand_in.is_late, self.is_a_download)
            version, is_new = submissions.settle(arrival, finding, origin)
        if version is None:
            return Verdict(hand_in, name, "rejected", remark=finding.remark)
        status = "accepted" if is_new else "unchanged"
        return Verdict(hand_in, name, status, version, finding.remark)
