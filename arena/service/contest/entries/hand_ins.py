"""Checks entries and stores them. One that fails never stops the next."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from arena.documents.contest.entries import VerdictDocument, VerdictStatus
from engine.errors import ArenaError, MachineError, UsageError, quote
from tournaments.contest.names import checked_name
from tournaments.contest.reading import UNCLEAR, joined, read_and_judge
from tournaments.contest.trial import Trial
from tournaments.course.downloads.hand_in import HandIn
from tournaments.schedule.contest import Settings
from tournaments.schedule.entrants import Finding
from tournaments.store import Store
from tournaments.store.contest.submissions import Origin


def verdict_on(
    hand_in: HandIn,
    status: VerdictStatus,
    name: str | None,
    remark: str | None,
    version: int | None = None,
) -> VerdictDocument:
    paths = [str(item.path) for item in hand_in.items]
    return VerdictDocument(
        path=paths[0],
        name=name,
        status=status,
        version=version,
        remark=remark,
        author=hand_in.author,
        files=paths,
        late=bool(hand_in.is_late),
    )


def with_checked_names(hand_ins: Sequence[HandIn]) -> Iterator[HandIn]:
    """Take the name from each that cannot have it, and say why."""
    taken: dict[str, HandIn] = {}
    for each in hand_ins:
        try:
            if each.name is not None:
                name = checked_name(each.name)
                if (first := taken.setdefault(name.casefold(), each)) is not each:
                    path = first.items[0].path
                    each = replace(each, may_belong_to=[name])
                    raise UsageError(f"{path} was just submitted as {quote(name)} too. Rename one.")
                each = replace(each, name=name)
        except UsageError as error:
            each = replace(each, name=None, trouble=str(error))
        yield each


def dry_run(hand_ins: Sequence[HandIn]) -> Generator[VerdictDocument, None, None]:
    """Yield whose each is. Nothing is run or stored."""
    for each in with_checked_names(hand_ins):
        yield verdict_on(each, "rejected" if each.trouble else "matched", each.name, each.trouble)


@dataclass(frozen=True)
class Submitter:
    """Checks entries in trial games, and stores each one's verdict."""

    store: Store
    trial: Trial
    is_a_download: bool = False

    def submit(self, hand_ins: Sequence[HandIn]) -> Iterator[VerdictDocument]:
        """Yield a verdict for each entry. Only a `MachineError` stops the rest."""
        self._note_unplaced(hand_ins)
        for each in with_checked_names(hand_ins):
            try:
                verdict = self._judge(each, each.name) if each.name else self._set_aside(each)
            except MachineError:
                raise
            except ArenaError as error:
                verdict = verdict_on(each, "rejected", name=None, remark=str(error))
            yield verdict

    def _note_unplaced(self, hand_ins: Sequence[HandIn]) -> None:
        """Keep work that fits nobody from counting as missing, until it has an owner."""
        submissions = self.store.submissions
        unplaced = {
            each.digest: each.files[0] for each in hand_ins if each.may_be_anyones and each.has_code
        }
        waiting = submissions.unplaced_digests()
        placed = waiting and waiting & {each.digest for each in hand_ins if each.name}
        if unplaced or placed:
            submissions.note_unplaced(unplaced, placed)

    def _set_aside(self, hand_in: HandIn) -> VerdictDocument:
        """Keep those whose it may be, and who have no accepted entry, from counting as missing."""
        for name in hand_in.may_belong_to:
            with self.store.submissions.arrival(name, "") as arrival:
                if arrival.latest is None:
                    self.store.submissions.settle(arrival, Finding(None, UNCLEAR))
        return verdict_on(hand_in, "rejected", name=None, remark=hand_in.trouble)

    def _judge(self, hand_in: HandIn, name: str) -> VerdictDocument:
        submissions = self.store.submissions
        with submissions.arrival(name, hand_in.author) as arrival:
            name = arrival.name
            finding = read_and_judge(
                partial(hand_in.entry, most_bytes=(self.trial.settings or Settings()).entry_bytes),
                partial(self.trial.judge, name=name, latest=arrival.latest),
            )
            origin = Origin(hand_in.files, hand_in.is_late, self.is_a_download)
            version, is_new = submissions.settle(arrival, finding, origin)
        if version is None:
            return verdict_on(hand_in, "rejected", name, finding.remark).changed(
                output=finding.output
            )
        status: VerdictStatus = "accepted" if is_new else "unchanged"
        remark = joined(finding.remark, remark_on_choice(arrival.chosen, version, is_new))
        return verdict_on(hand_in, status, name, remark, version)


def remark_on_choice(chosen: int | None, version: int, is_new: bool) -> str | None:
    if chosen in (None, version):
        return None
    outcome = "This one plays instead, unless you withdraw it" if is_new else "That one still plays"
    return f"They chose version {chosen} for the final. {outcome}."
