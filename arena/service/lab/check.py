"""Plays a bot as a contest would, for its author."""

from arena.documents.lab.check import CheckDocument, FailureDocument
from arena.requests.lab import CheckRequest
from arena.service.command_line import command
from arena.service.usual_terms import kit_beside, under_contest, under_kit
from arena.service.workspace import Workspace
from bots.catalog import default_line_up
from bots.isolation.hosts import Hosts
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from engine.errors import MachineError
from tournaments.contest.check import Checker, first_game, load
from tournaments.schedule.seeds import secret_seed


def check_bot(workspace: Workspace, request: CheckRequest) -> CheckDocument:
    """Play a bot as a contest would. A decision that it fails is saved to a temporary file."""
    request = under_usual_terms(workspace, request)
    with Hosts(request.sandbox()) as hosts:
        loader = Loader(hosts, workspace)
        bot, profile = load(loader, loader.find(parse_spec(request.bot)), None)
        game = request.rated_rules(None if request.game else first_game(profile))
        checker = Checker(hosts, bot, profile, game, request.clock())
        seed = request.seed or secret_seed()
        report = checker.check(
            default_line_up(game), request.deals, seed, request.check_time, request.tell
        )
    failure = None
    if report.failure:
        case = str(report.failure.save())
        failure = FailureDocument(
            reason=report.reason_with_place,
            seat=report.failure.seat,
            moves=report.failure.moves,
            replay=command(
                "bot", "debug", request.bot, case, db=workspace.db if bot.entry else None
            ),
            case=case,
        )
    return CheckDocument.of(report, failure)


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
