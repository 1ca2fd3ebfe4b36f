"""Checks entries to a contest, and stores the good ones."""

import tempfile
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arena.documents.contest.entries import SubmissionDocument, VerdictDocument
from arena.requests.entries import SubmitRequest
from arena.service.contest.entries.confinement import check_database_is_hidden
from arena.service.contest.entries.hand_ins import Submitter, dry_run
from arena.service.contest.teams import enrol_class, preview_teams
from arena.service.progress import ignore
from arena.service.usual_terms import under_contest
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import check_confined
from engine.catalog import game_names, load_game
from engine.errors import ArenaError, UsageError, explaining_shortages
from tournaments.contest.names import check_file_name
from tournaments.contest.trial import Trial
from tournaments.course.downloads.hand_in import HandIn
from tournaments.course.downloads.items import Item
from tournaments.course.downloads.sorting import Sorter
from tournaments.course.roster import BLACKBOARD, CLASSROOM, Roster, read_roster
from tournaments.schedule.contest import Settings, read_deadline
from tournaments.schedule.entrants import key_of
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.time_zones import zone_called


@explaining_shortages()
def submit(workspace: Workspace, request: SubmitRequest) -> SubmissionDocument:
    """Judge each entry. A rejection is a verdict like any other, and raises nothing."""
    on_verdict = request.on_verdict or ignore
    contest = workspace.store.terms.find()
    request = under_contest(request, contest, request.tell)
    check_database_is_hidden(workspace, request.allow_unconfined)
    if contest and "check_time" not in request.given:
        request = request.changed(check_time=contest.settings.check_time)
    settings = contest.settings if contest else None
    deadline = deadline_of(request, settings or Settings())
    roster = None
    if request.roster:
        roster = read_roster(request.roster, workspace.store.contest.logins())
    teams = preview_teams(workspace, roster)
    sorter = Sorter(roster, deadline, teams)
    people = set(map(key_of, workspace.store.contest.submitted_names()))
    people -= {key_of(each.name) for each in teams}
    people |= {key_of(each.name) for each in roster.students} if roster else set()
    with ExitStack() as stack:
        shown_as: dict[str, str] = {}
        if isinstance(request.paths, dict):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-upload-"))
            shown_as = write_uploads(request.paths, Path(folder))
        if request.each and isinstance(request.paths, list):
            items = sorter.items_in(request.paths, stack)
        else:
            items = [Item.at(Path(path)) for path in shown_as or request.paths]
        hand_ins = sort_hand_ins(request, items, sorter, people, request.tell)
        verdicts = (
            dry_run(hand_ins)
            if request.dry_run
            else judge(workspace, request, settings, hand_ins, sorter.roster)
        )
        documents = []
        for each in stack.enter_context(closing(verdicts)):
            files = [shown_as.get(path, path) for path in each.files]
            verdict = each.changed(path=files[0], files=files)
            documents.append(verdict)
            on_verdict(verdict)
    return SubmissionDocument(entries=documents)


def deadline_of(request: SubmitRequest, settings: Settings) -> datetime | None:
    if request.deadline:
        deadline, zone = read_deadline(request.deadline, settings.time_zone)
        moment = datetime.fromisoformat(deadline)
        return moment.astimezone(zone_called(zone)) if zone else moment
    return settings.closes


def sort_hand_ins(
    request: SubmitRequest,
    items: Sequence[Item],
    sorter: Sorter,
    people: Collection[str],
    tell: Callable[[str], object],
) -> list[HandIn]:
    """`people` has the keys of the known students. Any other name may be a team's."""
    if request.each or (sorter.roster and not request.name):
        system, hand_ins = sorter.sort(items)
        if system:
            tell(f"Reading a download from {system}.")
        if system in (BLACKBOARD, CLASSROOM) and all(each.is_late is None for each in hand_ins):
            also = ", and its grades file as `roster`" if system == CLASSROOM else ""
            tell(f"To tell which work is late, give `deadline`{also}.")
    else:
        hand_ins = list(Sorter(None, None).by_name(items))
    if not hand_ins:
        raise UsageError("The folder has no entries." if request.each else "Give an entry's path.")
    if request.name and len(hand_ins) > 1:
        raise UsageError("`name` is for a single entry.")
    if request.name:
        hand_ins = [
            replace(hand_ins[0], name=request.name, author="", trouble=None, may_be_anyones=False)
        ]
    hand_ins = [
        sorter.teams.for_team_named(each, each.name)
        if each.name and key_of(each.name) not in people
        else each
        for each in hand_ins
    ]
    hand_ins = list(sorter.teams.one_for_each(hand_ins))
    return [replace(each, author=request.author or each.author) for each in hand_ins]


def may_be_a_class_folder(request: SubmitRequest) -> bool:
    """Whether the request's one entry looks more like a download of many students' entries."""
    paths = request.paths
    if request.each or not isinstance(paths, list):
        return False
    with ExitStack() as stack, suppress(ArenaError):
        items = Sorter(None, None).items_in(paths, stack)
        return bool(request.roster) or len(items) > 5
    return False


def write_uploads(uploads: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Return each one's name, by its path. A `bot.py` goes by its folder, so each has its own."""
    names = {}
    for number, (name, content) in enumerate(uploads.items()):
        check_file_name(name)
        path = folder / str(number) / Path(name).stem / name
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
        names[str(path)] = name
    return names


def judge(
    workspace: Workspace,
    request: SubmitRequest,
    settings: Settings | None,
    hand_ins: Sequence[HandIn],
    roster: Roster | None,
) -> Generator[VerdictDocument, None, None]:
    sandbox = request.sandbox()
    game = game_to_check_at(request)
    workspace.store.database.open()  # a database at fault must not be taken for an entry at fault
    with Hosts(sandbox) as hosts:
        first_rules = request.rated_rules(game) if game else load_game()
        if game:  # so that no entry is blamed for them
            openings_for(first_rules, request.openings)
        check_confined(hosts.host_for(first_rules).gaps, request.allow_unconfined)
        if roster:
            for remark in enrol_class(workspace, roster):
                request.tell(remark)
        trial = Trial(
            hosts=hosts,
            game=game,
            rules_for=request.rated_rules,
            clock=request.clock(),
            check_time=request.check_time,
            seed=request.seed or secret_seed(),
            settings=settings,
            openings=request.openings,
        )
        yield from Submitter(workspace.store, trial, request.each).submit(hand_ins)


def game_to_check_at(request: SubmitRequest) -> str | None:
    """Return the one game that the options fit, or None if several do.

    Options that fit none are refused here, so that no entry is blamed for them.
    """
    if not (request.game or request.changes_rules):
        return None
    fitting = []
    errors = []
    for name in [request.game_name] if request.game else game_names():
        try:
            request.rated_rules(name)
            fitting.append(name)
        except ArenaError as error:
            errors.append(error)
    if not fitting:
        raise errors[0]
    return fitting[0] if len(fitting) == 1 else None
