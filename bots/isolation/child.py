"""Runs a Python bot inside its own process, answering the host."""

import faulthandler
import io
import os
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from bots.attachment import MissingFile
from bots.base import Bot, take_line
from bots.isolation.bans import bar_built_ins
from bots.isolation.causes import reason_for_exception
from bots.isolation.imports import ImportGuard
from bots.isolation.routine import Answerer
from bots.isolation.sandbox import Sandbox
from bots.isolation.wire import READY, Frames, json_line, unpack_setup
from bots.llm import LlmBot
from bots.llm.relay import ThroughHost
from bots.loading.blueprint import given_arguments, place_of_act, profile_of
from bots.loading.manifest import OUR_PACKAGES, working_folder
from bots.loading.python_file import MODULE_PREFIX, class_in, explain
from engine.catalog import build_game
from engine.errors import ArenaError, BotFault, IllegalMove, UsageError, quote
from engine.game import Game
from engine.move import Move
from engine.naming import read_move
from engine.view import View


def warm_up(setup: Any, sandbox: Sandbox) -> Game:
    """Load what every bot will need."""
    game = build_game(unpack_setup(setup))
    repr(game.deal(0).view(0))
    game.parse_move(game.all_moves[0].text)
    if game.parts.board:  # for `print(view)`, since a plug-in's files may be out of reach later
        resolve_name(game.parts.board)
    if not sandbox.allows_built_ins:
        bar_built_ins(sandbox, game)
    # By name, since it lies in the layer above: it is what a bot's first line imports.
    public = import_module("arena")
    for name in ("Bot", "LlmBot", "Move", "View"):
        getattr(public, name)
    return game


def main() -> None:
    """The way in for a process that was spawned, not forked."""
    # One reader for both, since it may read on into the first request.
    requests = Frames(os.dup(0))
    settings = requests.next()
    sandbox = Sandbox(**settings["sandbox"])
    serve(warm_up(settings["setup"], sandbox), sandbox, requests)


def serve(game: Game, sandbox: Sandbox, requests: Frames | None = None) -> NoReturn:
    # The host's pipes move aside, so that the bot can read and print without disturbing them.
    requests = requests or Frames(os.dup(0))
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = os.fdopen(0, closefd=False)
    # Unbuffered, so that a crash loses nothing.
    raw = os.fdopen(2, "wb", 0, closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(raw, "utf-8", "replace", write_through=True)
    sys.argv[:] = ["bot"]
    # So that a crash or a time-out shows its line, and last.
    only_python = {"c_stack": False} if sys.version_info >= (3, 14) else {}
    faulthandler.enable(2, all_threads=False, **only_python)

    def ask_host(request: dict[str, Any]) -> Any:
        with open(replies, "wb", closefd=False) as pipe:
            pipe.write(json_line({"request": request}))
        return requests.next()

    # A bot's own script may have pickled its classes, which were then in `__main__`.
    vars(sys.modules["__main__"])["__getattr__"] = from_bots_module
    if sandbox.imports is not None:
        ImportGuard(sandbox.imports, game).install()
    server = BotServer(game, ask_host)
    request = requests.next()
    while request is not None:
        kind, *arguments = ["act"] if isinstance(request, bytes) else request
        try:
            if kind == "act":
                request = server.answerer.make_moves(server.mover, request, requests, replies)
                continue
            reply = getattr(server, kind)(*arguments)
        except BaseException as error:
            reply = json_line(complaint(error, kind, sandbox))
        os.write(replies, reply)
        request = requests.next()
    os._exit(0)


def from_bots_module(name: str) -> Any:
    for key, module in list(sys.modules.items()):
        if key.startswith(MODULE_PREFIX) and name in vars(module) and not name.startswith("__"):
            return vars(module)[name]
    raise AttributeError(name)


def complaint(error: BaseException, request: str, sandbox: Sandbox) -> dict[str, Any]:
    if isinstance(error, BotFault):
        return {"error": str(error)}
    cause = error.__cause__ if isinstance(error, ArenaError) and error.__cause__ else error
    with suppress(Exception):  # with no memory or file handle left, the reason must still go out
        print_traceback(cause)
    if reason := reason_for_exception(cause, sandbox):
        return {"error": reason}
    if request != "load" or isinstance(cause, SystemExit) or not isinstance(error, ArenaError):
        return {"error": f"raised {explain(cause if request == 'load' else error)}"}
    return {"refused": str(error), "is_usage": isinstance(error, UsageError)}


def print_traceback(error: BaseException) -> None:
    """Print it without our own frames, which would only distract."""
    ours = tuple(f"{Path(__file__).parents[2] / package}{os.sep}" for package in OUR_PACKAGES)
    ours += tuple(f"{package}/" for package in OUR_PACKAGES)  # as compiled modules name themselves
    whole = traceback.TracebackException.from_exception(error, compact=True)
    part: traceback.TracebackException | None = whole
    while part:
        part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(ours)]
        part = part.__cause__ or part.__context__
    if whole.stack:
        print(*whole.format(), sep="", end="", file=sys.__stderr__)


class ReadsNames(Bot):
    """Lets a bot answer with a move's text, in a game where only the view tells what that means."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot

    def act(self, view: View) -> Move:
        self.bot.note = None
        answer = self.bot.act(view)
        self.note = self.bot.note
        if view.game.has_talk:
            self.say(take_line(self.bot))
        try:
            return read_move(view.game, view.moves, answer)
        except IllegalMove as error:
            raise BotFault(error.as_fault) from None


class BotServer:
    """Each method answers the request of its name. Its `answerer` makes the moves."""

    cls: type[Bot]
    bot: Bot
    mover: Bot

    def __init__(self, game: Game, ask_host: Callable[[dict[str, Any]], Any]) -> None:
        self.game = game
        self.ask_host = ask_host
        self.answerer = Answerer(game)
        self.top = Path.cwd()

    def load(self, path: str, has_siblings: bool, options: dict[str, str], asks: bool) -> bytes:
        if has_siblings:
            os.chdir(working_folder(self.top))
        name = Path(path).name
        self.cls = class_in(Path(path).read_bytes(), path, has_siblings)
        try:
            self.arguments = given_arguments(self.cls, options, name)
        except MissingFile as error:
            advice = "An isolated bot sees only its own folder: put the file there."
            raise UsageError(f"There is no file {quote(error.path)}. {advice}") from None
        if asks:
            return json_line({"profile": profile_of(self.cls, options, name)})
        return json_line({"act_at": place_of_act(self.cls)})

    def start(self, seat: int, rng: Any, has_people: bool) -> bytes:
        self.bot = self.cls(**self.arguments)
        self.bot.rng = random.Random(rng)
        if isinstance(self.bot, LlmBot):
            self.bot.service = ThroughHost(self.ask_host, has_people)
        self.bot.start(self.game, seat)
        self.mover = ReadsNames(self.bot) if self.game.names_by_position else self.bot
        return READY

    def finish(self, packed: bytes) -> bytes:
        bot = self.bot
        del self.bot, self.mover
        bot.finish(self.answerer.view(packed))
        return READY
