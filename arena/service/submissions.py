"""Checks entries to a contest, and stores the good ones."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator

from arena.documents.contest import SubmissionDocument, VerdictDocument
from arena.service.progress import ignore
from arena.service.requests import Seconds, Text, as_list
from arena.service.usual_terms import TermsOptions, under_contest
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from engine.catalog import game_names
from engine.errors import ArenaError, UsageError, explaining_shortages, quote
from tournaments.contest.roster import read_roster
from tournaments.contest.submit import Submitter, entries_in
from tournaments.contest.trial import Trial
from tournaments.schedule.contest import Settings
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.terms import check_move_time


class SubmitRequest(TermsOptions):
    paths: dict[str, bytes] | Annotated[list[Path], BeforeValidator(as_list)]
    """Each a .py file, a folder or a zip; or, for uploads, each file's bytes by its name."""
    name: str | None = None
    author: str = ""
    each: bool = False
    roster: Path | None = None
    seed: Text | None = None
    check_time: Seconds = 60.0
    isolation: Literal["process"] = "process"
    to: str | None = None
    """A contest's site, to upload to with the token in ARENA_TOKEN."""


@explaining_shortages()
def submit(
    workspace: Workspace,
    request: SubmitRequest,
    on_verdict: Callable[[VerdictDocument], object] = ignore,
    on_notice: Callable[[str], object] = ignore,
) -> SubmissionDocument:
    """Judge each entry. A rejection is a verdict like any other, and raises nothing."""
    if request.to is not None:
        from arena.service.sending import send

        if given := sorted(request.model_fields_set - {"paths", "to", "seed"}):
            raise UsageError(
                f"With `to`, the site knows you and its terms. Leave `{given[0]}` out."
            )
        verdict = send(request.paths, request.to, on_notice)
        on_verdict(verdict)
        return SubmissionDocument(entries=[verdict])
    contest = workspace.store.terms.find()
    request = under_contest(request, contest, on_notice)
    if contest and "check_time" not in request.model_fields_set:
        request = request.model_copy(update={"check_time": contest.settings.check_time})
    check_move_time(request.move_time)
    settings = contest.settings if contest else None
    if isinstance(request.paths, list):
        paths = entries_in(request.paths) if request.each else request.paths
        return judge(workspace, request, settings, {path: str(path) for path in paths}, on_verdict)
    with tempfile.TemporaryDirectory(prefix="arena-upload-") as folder:
        uploads = write_uploads(request.paths, Path(folder))
        return judge(workspace, request, settings, uploads, on_verdict)


def may_be_a_class_folder(request: SubmitRequest) -> bool:
    """Whether the request's one entry looks more like a folder of many students' entries."""
    paths = request.paths
    if request.each or not isinstance(paths, list) or not paths[0].is_dir():
        return False
    return bool(request.roster) or len(entries_in(paths)) > 5


def write_uploads(uploads: Mapping[str, bytes], folder: Path) -> dict[Path, str]:
    """Write each to a folder named as it is, since a `bot.py` goes by its folder's name."""
    paths = {}
    for number, (name, content) in enumerate(uploads.items()):
        stem = Path(name).stem
        if Path(name).name != name or not name.isprintable() or not stem.strip("."):
            raise UsageError(f"{quote(name)} is not a file's name. Give one such as ada.py.")
        path = folder / str(number) / stem / name
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
        paths[path] = name
    return paths


def judge(
    workspace: Workspace,
    request: SubmitRequest,
    settings: Settings | None,
    shown_as: Mapping[Path, str],
    on_verdict: Callable[[VerdictDocument], object],
) -> SubmissionDocument:
    if not shown_as:
        raise UsageError("The folder has no entries." if request.each else "Give an entry's path.")
    if request.name and len(shown_as) > 1:
        raise UsageError("`name` is for a single entry.")
    sandbox, game = request.sandbox(), game_to_check_at(request)
    students = read_roster(request.roster) if request.roster else None
    workspace.store.database.open()  # a database at fault must not be taken for an entry at fault
    verdicts = []
    with Hosts(sandbox) as hosts:
        trial = Trial(
            hosts=hosts,
            game=game,
            rules_for=request.rated_rules,
            move_time=request.move_time,
            check_time=request.check_time,
            seed=request.seed or secret_seed(),
            settings=settings,
        )
        submitter = Submitter(workspace.store, trial)
        for each in submitter.submit(list(shown_as), request.name, request.author, students):
            verdict = VerdictDocument(
                path=shown_as[each.path],
                name=each.name,
                status=each.status,
                version=each.version,
                remark=each.remark,
            )
            verdicts.append(verdict)
            on_verdict(verdict)
    return SubmissionDocument(entries=verdicts)


def game_to_check_at(request: SubmitRequest) -> str | None:
    """Return the one game that the options fit, or None if several do.

    Options that fit none are refused here, so that no entry is blamed for them.
    """
    if not (request.game or request.changes_rules):
        return None
    fitting, errors = [], []
    for name in [request.game_name] if request.game else game_names():
        try:
            request.rated_rules(name)
            fitting.append(name)
        except ArenaError as error:
            errors.append(error)
    if not fitting:
        raise errors[0]
    return fitting[0] if len(fitting) == 1 else None
