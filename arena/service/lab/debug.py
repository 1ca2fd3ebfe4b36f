"""Meets a decision again: from a check's case, a stored game, or a file of exported games."""

import pdb
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from time import thread_time

from arena.requests.lab import DebugRequest
from arena.requests.play import LAST
from arena.service.tournaments.games import shown_to, stored_game
from arena.service.visibility import Viewer
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox, check_confined
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.loading.manifest import manifest_of
from bots.loading.spec import parse_spec
from engine.errors import ArenaError, UsageError, quote
from engine.text_files import open_text
from tournaments.contest.case import Case, Retrial
from tournaments.files.game_files import FORFEITED, HIDDEN_REASONS, blamed_on, read_game_file
from tournaments.record import Forfeit, Record
from tournaments.schedule.terms import USUAL_CLOCK


@dataclass(frozen=True)
class Decision:
    bot: Blueprint
    case: Case
    sandbox: Sandbox | None = None
    """With None, the bot is asked in this process."""


def find_decision(workspace: Workspace, request: DebugRequest) -> Decision:
    bot = Loader(None, workspace).find(parse_spec(request.bot))
    path = Path(request.case)
    sandbox = None
    if request.case.isdecimal() or request.case == LAST:
        bot, case, sandbox = from_stored_game(workspace, bot, request)
    elif is_a_file_of_games(path):
        case = from_file(path, request)
        sandbox = Sandbox()
    elif request.within or request.move:
        raise UsageError("A case from a check is one decision. Leave the id and `move` out.")
    else:
        case = Case.load(path)
    has_command = bot.kind == "bundle" and manifest_of(bot.files).command
    if not request.pdb and (has_command or bot.entry):
        return Decision(bot, case, request.permitting(sandbox or Sandbox()))
    if bot.entry:
        check_confined(["do all that you can"], request.allow_unconfined, "in a debugger")
    return Decision(bot, case)


def is_a_file_of_games(path: Path) -> bool:
    if path.suffix.casefold() == ".csv":
        error = UsageError("An export as CSV has no moves in it.")
        raise error.with_command_advice("Use: arena export NAME --bot BOT --out FILE.jsonl")
    with blamed_on(path), open_text(path) as file:
        return '"bots"' in file.read(4096)


def from_stored_game(
    workspace: Workspace, bot: Blueprint, request: DebugRequest
) -> tuple[Blueprint, Case, Sandbox]:
    """A submitted bot's bare name means the version that played."""
    if request.within:
        raise UsageError("A second id is for choosing among a file's games. Give one id.")
    game = stored_game(workspace, request.case)
    record = shown_to(Viewer.ORGANISER, game, workspace).record
    seats = range(len(game.bots))
    own = [seat for seat in seats if not bot.entry or game.bots[seat].owner == bot.owner]
    if not own:
        raise UsageError(f"{quote(bot.owner)} did not play in game {game.id}.")
    forfeit = decision_in(record, own, request.move)
    if bot.entry and "@" not in request.bot:
        bot = workspace.submitted(game.bots[forfeit.seat].entry or "") or bot
    clock = request.clock_from(game.tournament.terms.clock)
    case = Case.of(record, forfeit, game.bot_seeds[forfeit.seat], clock)
    return bot, case, game.tournament.sandbox or Sandbox()


def from_file(path: Path, request: DebugRequest) -> Case:
    game = read_game_file(path, request.within or (LAST if request.move else FORFEITED))
    forfeit = decision_in(
        game.record, list(game.bot_seeds) or range(len(game.labels)), request.move
    )
    if game.id and not request.within:
        request.tell(f"This is game {game.id}. For another, give its id after the file.")
    if forfeit.seat not in game.bot_seeds:
        request.tell(
            "The file lacks this bot's seed, so its rng may give other numbers than it did."
        )
    seed = game.bot_seeds.get(forfeit.seat, 0)
    return Case.of(game.record, forfeit, seed, request.clock_from(game.clock or USUAL_CLOCK))


def decision_in(record: Record, seats: Sequence[int], move: int | None) -> Forfeit:
    """Return the forfeit of one of these seats, or the like for a move that one of them made."""
    if move is None:
        for each in record.forfeits:
            if each.seat in seats and each.reason not in HIDDEN_REASONS:
                return each
        raise UsageError("The bot did not forfeit that game. Choose a decision with `move`.")
    if move > len(record.moves):
        raise UsageError(
            f"That game has {len(record.moves):,} moves, so `move` cannot be {move:,}."
        )
    mover = record.replay(move - 1).to_move
    if mover not in seats:
        raise UsageError(f"Move {move} was another player's.")
    return Forfeit(mover, f"played {quote(record.moves[move - 1].text)}", move - 1)


def retry_isolated(decision: Decision) -> Retrial:
    with Hosts(decision.sandbox) as hosts:
        return decision.case.retry_isolated(decision.bot, hosts)


def answer_again(workspace: Workspace, request: DebugRequest) -> object:
    """Return the bot's answer. Raise what it raises or, if it is isolated, why it forfeits."""
    decision = find_decision(workspace, request)
    if decision.sandbox is None:
        return repeat_decision(decision, request.pdb)[0]
    found = retry_isolated(decision)
    if found.fault:
        raise ArenaError(f"{quote(decision.bot.label)} {found.fault}.")
    return found.move


def repeat_decision(decision: Decision, in_debugger: bool) -> tuple[object, bool, float]:
    """Ask a bot again, in this process and unconfined. Whatever it raises is let through.

    Return its answer, whether that is legal, and the CPU time that it took.
    """
    with decision.bot.at_home():
        method, view = decision.case.rehearse(decision.bot.build())
        began = thread_time()
        answer = pdb.runcall(method, view) if in_debugger else method(view)
    return answer, not view.moves or str(answer) in map(str, view.moves), thread_time() - began
