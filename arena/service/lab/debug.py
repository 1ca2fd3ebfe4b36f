"""Meets a decision again: from a check's case, a stored game, a site, or a file of games."""

import pdb
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import thread_time

from arena.documents.lab.debug import DebugDocument
from arena.requests.lab import DebugRequest
from arena.requests.play import LAST
from arena.service.tournaments.games import game_in_hand, shown_to, stored_game
from arena.service.visibility import Viewer
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox, check_confined
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.loading.manifest import manifest_of
from bots.loading.spec import parse_spec, split_version
from engine.errors import ArenaError, UsageError, quote
from engine.move import Move
from engine.text_files import open_text
from tournaments.contest.case import Case, Retrial
from tournaments.files.game_files import (
    FORFEITED,
    HIDDEN_REASONS,
    GameInFile,
    blamed_on,
    read_game_file,
)
from tournaments.record import Forfeit, Record, distinct_names
from tournaments.schedule.terms import USUAL_CLOCK


@dataclass(frozen=True)
class Decision:
    bot: Blueprint
    case: Case
    sandbox: Sandbox | None = None
    """With None, the bot is asked in this process."""
    game_id: int | None = None
    player: str | None = None
    """Who had the seat in that game. It need not be the bot that is asked now."""


def find_decision(
    workspace: Workspace, request: DebugRequest, is_isolated: bool = False
) -> Decision:
    """Unless it `is_isolated`, a Python bot of one's own is to be asked in this process."""
    spec = parse_spec(request.bot)
    needs_database = request.to is None or split_version(spec.source)[1]
    bot = Loader(None, workspace if needs_database else None).find(spec)
    path = Path(request.case)
    if given := game_in_hand(request.case, request.to):
        decision = from_game(bot, given, request)
    elif request.to is not None:
        decision = from_site(bot, request.to, request)
    elif request.case.isdecimal() or request.case == LAST:
        decision = from_stored_game(workspace, bot, request)
    elif is_a_file_of_games(path):
        decision = from_game(bot, game_in_file(path, request), request)
    elif request.within or request.move:
        raise UsageError("A case from a check is one decision. Leave the id and `move` out.")
    else:
        decision = Decision(bot, Case.load(path))
    bot = decision.bot
    has_command = bot.kind == "bundle" and manifest_of(bot.files).command
    if not request.pdb and (is_isolated or has_command or bot.entry):
        return replace(decision, sandbox=request.permitting(decision.sandbox or Sandbox()))
    if bot.entry:
        check_confined(["do all that you can"], request.allow_unconfined, "in a debugger")
    return replace(decision, sandbox=None)


def is_a_file_of_games(path: Path) -> bool:
    if path.suffix.casefold() == ".csv":
        error = UsageError("An export as CSV has no moves in it.")
        raise error.with_command_advice("Use: arena export NAME --bot BOT --out FILE.jsonl")
    with blamed_on(path), open_text(path) as file:
        return re.search(r'"bots"\s*:', file.read(4096)) is not None


def from_stored_game(workspace: Workspace, bot: Blueprint, request: DebugRequest) -> Decision:
    """A submitted bot's bare name means the version that played."""
    if request.within:
        raise UsageError("A second id is for choosing among a file's games. Give one id.")
    game = stored_game(workspace, request.case)
    record = shown_to(Viewer.ORGANISER, game, workspace).record
    if bot.entry:
        own = [seat for seat, each in enumerate(game.bots) if each.owner == bot.owner]
    else:
        own = likeliest_seats({seat: likeness(bot, each) for seat, each in enumerate(game.bots)})
    if not own:
        raise UsageError(f"{quote(bot.owner)} did not play in game {game.id}.")
    forfeit = decision_in(record, game.names, own, request.move)
    if bot.entry and "@" not in request.bot:
        bot = workspace.submitted(game.bots[forfeit.seat].entry or "") or bot
    clock = request.clock_from(game.tournament.terms.clock)
    case = Case.of(record, forfeit, game.bot_seeds[forfeit.seat], clock)
    return Decision(bot, case, game.tournament.sandbox, game.id, game.names[forfeit.seat])


def from_site(bot: Blueprint, to: str, request: DebugRequest) -> Decision:
    """The site gives the game and its limits. The bot is always the one on this machine."""
    from arena.service.remote.games import fetch_game

    game = fetch_game(to, request.case, request.within or LAST, forfeited=request.move is None)
    forfeit = decision_in(game.record, game.labels, list(game.bot_seeds), request.move)
    if request.case.casefold() == LAST:
        request.tell(f"This is game {game.id}.")
    clock = request.clock_from(game.clock)
    case = Case.of(game.record, forfeit, game.bot_seeds[forfeit.seat], clock)
    return Decision(bot, case, game.sandbox, game.id, game.labels[forfeit.seat])


def game_in_file(path: Path, request: DebugRequest) -> GameInFile:
    return read_game_file(path, request.within or (LAST if request.move else FORFEITED))


def from_game(bot: Blueprint, game: GameInFile, request: DebugRequest) -> Decision:
    """One bot's export has the seeds of only that bot's seats."""
    names = distinct_names(game.labels)
    seats = [seat for seat in range(len(names)) if seat in game.bot_seeds] or range(len(names))
    own = likeliest_seats({seat: game.labels[seat] == bot.label for seat in seats})
    forfeit = decision_in(game.record, names, own, request.move)
    if game.id and not request.within:
        request.tell(f"This is game {game.id}. For another, give its id after the file.")
    if forfeit.seat not in game.bot_seeds:
        request.tell(
            "The file lacks this bot's seed, so its rng may give other numbers than it did."
        )
    if game.record.game.has_talk and not game.record.messages:
        request.tell("The game had talk, but the file has no messages, so the bot will hear none.")
    seed = game.bot_seeds.get(forfeit.seat, 0)
    case = Case.of(game.record, forfeit, seed, request.clock_from(game.clock or USUAL_CLOCK))
    return Decision(bot, case, None, int(game.id) if game.id else None, names[forfeit.seat])


def likeness(bot: Blueprint, player: Blueprint) -> int:
    """Return how many signs there are that a bot played, though it may have been edited since."""
    signs = [
        bot.label in (player.label, player.owner),
        bot.source == player.source,
        bot.runs_own_code and bot.version == player.version,
    ]
    return sum(signs)


def likeliest_seats(likenesses: Mapping[int, int]) -> list[int]:
    """Return the seats that were a bot's. One that did not play may stand in for anyone."""
    return [seat for seat, each in likenesses.items() if each == max(likenesses.values())]


def decision_in(
    record: Record, names: Sequence[str], seats: Sequence[int], move: int | None
) -> Forfeit:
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
    if move <= record.openings:
        raise UsageError(
            f"Move {move} was drawn at random. The first that a bot chose is {record.openings + 1}."
        )
    movers = [state.to_move for state in record.steps()[:-1]]
    mover = movers[move - 1]
    if mover not in seats:
        own = [number for number, seat in enumerate(movers, 1) if seat in seats]
        own = [number for number in own if number > record.openings]
        nearest = min(own, key=lambda number: abs(number - move), default=None)
        advice = f" The bot's nearest is move {nearest}." if nearest else ""
        raise UsageError(f"Move {move} was another player's: {names[mover]}.{advice}")
    return Forfeit(mover, f"played {quote(record.moves[move - 1].text)}", move - 1)


def retry_isolated(decision: Decision) -> Retrial:
    with Hosts(decision.sandbox) as hosts:
        return decision.case.retry_isolated(decision.bot, hosts)


def report_on(decision: Decision) -> DebugDocument:
    """Meet a decision in the bot's sandbox, where even one that never ends is stopped."""
    found = retry_isolated(decision)
    return DebugDocument(
        id=decision.game_id,
        seat=decision.case.seat,
        after=len(decision.case.moves),
        player=decision.player,
        reason=decision.case.reason,
        move=None if found.move is None else str(found.move),
        fault=found.fault,
        seconds=found.seconds,
        memory=found.memory and round(found.memory / 2**20),
        output=found.output,
    )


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
    seconds = thread_time() - began
    is_legal = str(answer) in map(str, view.moves)
    is_legal = is_legal or (isinstance(answer, Move) and answer in view.moves)
    return answer, is_legal or not view.moves, seconds
