"""Plays a bot as a contest would, for its author."""

from dataclasses import replace
from pathlib import Path

from arena.documents.lab.check import CheckDocument, FailureDocument
from arena.requests.lab import CheckRequest
from arena.requests.options import EntryTerms
from arena.service.command_line import command
from arena.service.usual_terms import kit_beside, under_contest, under_kit
from arena.service.workspace import Workspace
from bots.catalog import default_line_up
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint, version_of
from bots.loading.bundle import MOST_BYTES, select_from
from bots.loading.libraries import PYTHON, find_library
from bots.loading.loader import Loader
from bots.loading.manifest import manifest_of
from bots.loading.spec import BotObject, parse_spec
from engine.errors import ArenaError, MachineError
from engine.paths import expand_home
from engine.words import listing
from tournaments.contest.check import Checker, first_game, load
from tournaments.contest.requirements import remark_on_requirements, versions_in
from tournaments.contest.trial import read_entry
from tournaments.schedule.contest import Settings
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seeds import secret_seed


def check_bot(workspace: Workspace, request: CheckRequest) -> CheckDocument:
    """Play a bot as a contest would. A decision that it fails is saved to a temporary file."""
    request = under_usual_terms(workspace, request)
    if isinstance(request.bot, BotObject):  # which can play only in the caller's process
        request = request.changed(isolation="none", memory=None, no_builtins=False)
    with Hosts(request.sandbox()) as hosts:
        loader = Loader(hosts, workspace)
        draft = within_size(loader.find(parse_spec(request.bot)), request.entry_terms.entry_size)
        remarks = remarks_on_files(draft, request)
        try:
            bot, profile = load(loader, draft, None)
        except ArenaError:
            remarks |= remark_on_left_out(loader, request)
            for remark in remarks.values():  # which may be the cause
                request.tell(remark)
            raise
        game = request.rated_rules(None if request.game else first_game(profile))
        openings = openings_for(game, request.openings)
        checker = Checker(hosts, bot, profile, game, request.clock(), openings)
        seed = request.seed or secret_seed()
        report = checker.check(
            default_line_up(game), request.deals, seed, request.check_time, request.tell
        )
    report.remarks = remarks
    failure = None
    if report.failure:
        report.remarks |= remark_on_left_out(loader, request)
        case = str(report.failure.save())
        replay = f"arena.debug(bot, {case!r})"
        if not isinstance(request.bot, BotObject):
            db = workspace.db if bot.entry else None
            replay = command("bot", "debug", request.bot, case, db=db)
        failure = FailureDocument(
            reason=report.reason_with_place,
            seat=report.failure.seat,
            moves=report.failure.moves,
            replay=replay,
            case=case,
        )
    else:
        workspace.keep_versions(loader.files_read, "a check")
    return CheckDocument.of(report, failure)


def within_size(draft: Blueprint, megabytes: int | None) -> Blueprint:
    """Return a bot as a contest of this size would take it: perhaps with less, or not at all."""
    if megabytes is None or not is_past(draft, megabytes):
        return draft
    kind, code = read_entry(Path(draft.source), megabytes)
    return replace(draft, code=code, version=version_of(kind, draft.source, code))


def is_past(draft: Blueprint, megabytes: int) -> bool:
    return not draft.entry and sum(map(len, draft.files.values())) > megabytes << 20


def remarks_on_files(bot: Blueprint, request: CheckRequest) -> dict[str, str]:
    """Hold a bot's requirements, and under a kit this machine's versions, against the site's."""
    terms = request.entry_terms
    offered = versions_in(request.sandbox())
    if terms.imports is not None and terms.versions:
        offered = dict(terms.versions)
    remarks = {}
    if terms.entry_size is None and is_past(bot, Settings.entry_size):
        remarks["Size"] = f"It is past {Settings.entry_size} MB, which is a contest's usual limit."
    if remark := remark_on_requirements(bot, offered):
        remarks["Requirements"] = remark
    is_python = bot.kind == "file" or (bot.kind == "bundle" and manifest_of(bot.files).file)
    if is_python and (differences := differences_from_site(terms)):
        remarks["Versions"] = (
            f"The site has {listing(differences)}, so a bot or a saved model may fare otherwise "
            "there. The kit's README says how to get the same."
        )
    return remarks


def remark_on_left_out(loader: Loader, request: CheckRequest) -> dict[str, str]:
    """Say which of a failed bot's files it played without, beyond those that reading warns of."""
    megabytes = request.entry_terms.entry_size
    most_bytes = megabytes << 20 if megabytes else MOST_BYTES
    for draft in loader.files_read.values():
        path = expand_home(draft.source)
        if draft.kind == "bundle" and (remark := select_from(path, most_bytes).aside()):
            return {"Files": remark}
    return {}


def differences_from_site(terms: EntryTerms) -> list[str]:
    differences = []
    if terms.python not in (None, PYTHON):
        differences.append(f"Python {terms.python} (here {PYTHON})")
    for name, version in (terms.versions or {}).items():
        library = find_library(name) if name in terms.packages else None
        if library and library.release != version.partition("+")[0]:
            differences.append(f"{name} {version} (here {library.version})")
    return differences


def under_usual_terms(workspace: Workspace, request: CheckRequest) -> CheckRequest:
    """The contest in a database that was named comes first, then a kit beside the bot."""
    kit = kit_beside(request.bot)
    contest = None
    if workspace.db or not kit:
        try:
            contest = workspace.store.terms.find()
        except MachineError as error:  # a check needs no database
            request.tell(f"No contest's terms can be read. {error}")
    if kit and not contest:
        return under_kit(request, kit, request.tell)
    return under_contest(request, contest, request.tell)
