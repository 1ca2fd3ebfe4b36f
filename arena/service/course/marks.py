"""Marks a class by a scheme, and fills the lecturer's gradebook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.documents.course import GradeDocument, GradesDocument
from arena.requests.course import MarkingOptions, MarksRequest
from arena.service.course.results import is_marked_by_luck, load_class_tournament
from arena.service.files import check_out
from arena.service.progress import Controls, Progress
from arena.service.tournaments.luck import measure_luck
from arena.service.tournaments.results import games_left, load_tally
from arena.service.workspace import Workspace
from bots.loading.code_key import code_key
from engine.catalog import build_game
from engine.errors import Conflict, UsageError, quote, unknown
from engine.words import count, listing
from tournaments.course.doubts import Doubts
from tournaments.course.gradebook import Gradebook
from tournaments.course.grading import (
    Grade,
    grade,
    is_marked_as_missing,
    level_of,
    with_one_rating_for_each_work,
)
from tournaments.course.results import EntrantResult, load_class_results
from tournaments.course.roster import Student, read_roster
from tournaments.files.csv_reader import words_of
from tournaments.ratings.judge import has_judge
from tournaments.schedule.contest import Settings, scheme_for
from tournaments.schedule.entrants import key_of
from tournaments.schedule.marking import CLASS, Scheme
from tournaments.schedule.tournament import Tournament

USUAL_POINTS = 100.0
LoadResults = Callable[
    [Workspace, Tournament, Scheme, bool, Controls[Progress]], list[EntrantResult]
]


def mark_class(
    workspace: Workspace, request: MarksRequest, load_results: LoadResults | None = None
) -> GradesDocument:
    """`load_results` stands in for `results_to_mark`, for a caller that has kept what it gave."""
    controls = Controls.of(request)
    tournament = load_class_tournament(workspace, request.name)
    contest = workspace.store.terms.find()
    given = {name: getattr(request, name) for name in MarkingOptions.fields}
    own = {name: value for name, value in given.items() if value is not None}
    settings = replace(contest.settings if contest else Settings(), **own)
    scheme = scheme_for(tournament, contest, **own)
    book = open_gradebook(workspace, request)
    said = book.full_points() if book and request.points is None else None
    if book and said == 0 and not settings.points:
        raise UsageError(
            f"{quote(book.heading)} is worth 0 points in the gradebook. Give `points`."
        )
    full = said or settings.points or USUAL_POINTS
    adjusts_luck = is_marked_by_luck(workspace, tournament, request.adjust_luck)
    found = (load_results or results_to_mark)(workspace, tournament, scheme, adjusts_luck, controls)
    level = level_of(found, scheme)
    doubts = Doubts(workspace.store, tournament, request.ignore_unplaced)
    documents = []
    for result in excused(found, request.on_time):
        shared = grade(result, scheme, level, request.carried_over)
        is_missing = is_marked_as_missing(result, request.carried_over)
        for person, team in people_in(result):
            mark = shared
            if team and person.status == "disabled":
                mark = grade(person, scheme, level)
            elif doubt := doubts.about(person.name, is_missing):
                mark = Grade(None, doubt)
            documents.append(grade_document(person, mark, full, team))
    for notice in doubts.notices():
        controls.on_notice(notice)
    if request.carried_over == "blank" and any(each.is_carried_over for each in found):
        controls.on_notice(
            "Some bots are from an earlier assignment. To give them marks, set `carried_over` to "
            "marked or missing."
        )
    if book and request.out:
        documents = fill(book, documents, request.out, request.replace_marks, controls.on_notice)
    return GradesDocument(
        tournament=tournament.name,
        scheme=scheme.in_words(),
        points=full,
        marks=documents,
        out=str(request.out) if request.out else None,
        column=book.heading if book else None,
        adjusts_luck=adjusts_luck,
        could_adjust_luck=not adjusts_luck and has_judge(build_game(tournament.terms.setup)),
    )


def people_in(result: EntrantResult) -> Iterator[tuple[EntrantResult, str | None]]:
    """Yield the result as each person has it, with their team's name."""
    if not result.is_team:
        yield result, None
    for each in result.members:
        status = "disabled" if each.is_disabled else result.status
        yield replace(result, name=each.name, author=each.author, status=status), result.name


def excused(found: Sequence[EntrantResult], names: Sequence[str]) -> list[EntrantResult]:
    """A team has one mark, so a member's name excuses all of it."""
    entries = {
        name: each.name
        for each in found
        for name in (each.name, *(one.name for one in each.members))
    }
    known = {key_of(name): entry for name, entry in entries.items()}
    for name in names:
        if key_of(name) not in known:
            raise unknown("entry", name, entries)
    on_time = {known[key_of(name)] for name in names}
    return [replace(each, is_late=False) if each.name in on_time else each for each in found]


def open_gradebook(workspace: Workspace, request: MarksRequest) -> Gradebook | None:
    if not (request.gradebook or request.out or request.column):
        return None
    if not (request.gradebook and request.out):
        raise UsageError("Give both `gradebook`, the file to fill, and `out`, the file to write.")
    if request.out.suffix.casefold() != ".csv":
        raise UsageError("A gradebook is written as CSV. End `out` with .csv.")
    check_out(workspace, request.out, request.force, request.gradebook)
    return Gradebook(
        read_roster(request.gradebook, workspace.store.contest.logins()), request.column
    )


def results_to_mark(
    workspace: Workspace,
    tournament: Tournament,
    scheme: Scheme,
    adjusts_luck: bool,
    controls: Controls[Progress],
) -> list[EntrantResult]:
    """Return each contestant's result. A bot that is the scheme's level is rated 0."""
    name = quote(tournament.name)
    anchor = None
    if not tournament.terms.seating.has_elo:
        raise UsageError(f"{name} has the mixed seating, which gives no Elo to mark by.")
    if left := games_left(workspace, tournament):
        raise Conflict(f"{name} is unfinished, with {count(left, 'game')} to play.")
    if scheme.against != CLASS:
        if scheme.against not in tournament.counted:
            fate = "is excluded from" if scheme.against in tournament.labels else "did not play in"
            raise UsageError(
                f"{quote(scheme.against)} {fate} {name}. Set `against` to class, or to a bot that "
                "is rated there."
            )
        anchor = scheme.against, 0.0
    if adjusts_luck:
        measure_luck(workspace, tournament.terms, tournament, controls)
    tally = load_tally(workspace, tournament, adjusts_luck)
    if not tally.sums.games:  # every game had someone in it who is out
        anchor = None
    if anchor and (forfeits := tally.sums.totals[scheme.against].forfeits):
        controls.on_notice(
            f"{quote(scheme.against)} forfeited {count(forfeits, 'game')}, which raises every "
            "lead over it. You can replay those, or set `against` to class."
        )
    students = load_class_results(workspace.store, tournament, tally, anchor=anchor).students
    return with_one_rating_for_each_work(students, load_work_keys(workspace, tournament))


def load_work_keys(workspace: Workspace, tournament: Tournament) -> dict[str, str]:
    """Return a key for each entry, by label. Those with the same work have the same key."""
    keys = {}
    for bot in tournament.entrants:
        if bot.entry:
            whole = workspace.store.tournaments.bot_with_files(bot)  # one at a time, for memory
            keys[bot.label] = repr((code_key(replace(whole, entry=None)), bot.options))
    return keys


def grade_document(
    result: EntrantResult, found: Grade, full: float, team: str | None = None
) -> GradeDocument:
    def points(percentage: float) -> float:
        return round(percentage * full / 100, 2)

    return GradeDocument(
        name=result.name,
        author=result.author,
        team=team,
        status=result.status,
        late=result.is_late,
        points=None if found.percentage is None else points(found.percentage),
        lead=found.lead,
        margin=found.margin,
        could_be=list(map(points, found.could_be)) if found.could_be else None,
        remark=found.remark,
    )


def fill(
    book: Gradebook,
    grades: Sequence[GradeDocument],
    out: Path,
    may_replace: bool,
    tell: Callable[[str], object],
) -> list[GradeDocument]:
    """Write the gradebook. Return the marks in its order, then any that it has no row for."""
    left = {key_of(each.name): each for each in grades}
    found = {each: left.pop(key_of(each.name), None) for each in book.roster.students}
    for student, key in by_other_ids([s for s, own in found.items() if not own], left).items():
        found[student] = left.pop(key)
    if not any(found.values()):
        raise UsageError(
            f"Nobody in {book.roster.sheet.path.name} has an entry. As `gradebook`, give an "
            "export from the same system as the roster that the entries were submitted with."
        )
    written = {student: as_written(book, student, own) for student, own in found.items()}
    points = {student: own.points for student, own in written.items() if own.points is not None}
    replaced = sum(book.has_other_mark(student, mark) for student, mark in points.items())
    if replaced and not may_replace:
        raise UsageError(
            f"The column {quote(book.heading)} has marks already, and {replaced:,} would change. "
            "If it is another assignment's, give `column` this one's title. If it is this one's, "
            "give `replace_marks`."
        )
    book.write(points, out)
    if book.is_column_new:
        tell(f"The gradebook had no column {quote(book.heading)}, so it is added.")
    if replaced:
        tell(f"{out} replaces {count(replaced, 'mark')} that the column held.")
    if lost := [each.name for each in left.values() if each.status != "missing"]:
        tell(f"The gradebook has no row for {listing([quote(name) for name in lost])}.")
    order = {each.name: place for place, each in enumerate(grades)}
    every = [*written.values(), *left.values()]
    return sorted(every, key=lambda each: order.get(each.name, len(order)))


def by_other_ids(
    students: Sequence[Student], grades: Mapping[str, GradeDocument]
) -> dict[Student, str]:
    """Find entries that go by a student's login or other id, where only one student has that."""
    keys = {words_of(key): key for key in grades}
    fitting = {each: [keys[id] for id in each.ids if id in keys] for each in students}
    claimed = [key for own in fitting.values() for key in own]
    sole = {student: own[0] for student, own in fitting.items() if len(own) == 1}
    return {student: key for student, key in sole.items() if claimed.count(key) == 1}


def as_written(book: Gradebook, student: Student, own: GradeDocument | None) -> GradeDocument:
    if own is None:
        remark = "They were on no roster that entries were submitted with."
        return grade_document(
            EntrantResult(student.name, student.author, "unknown"), Grade(None, remark), 0
        )
    if book.is_excused(student):
        return own.model_copy(update={"points": None, "remark": "The gradebook excuses them."})
    return own
