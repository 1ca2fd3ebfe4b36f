"""`arena play`"""

import getpass
import io
import random
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import Plain, app, command
from arena.cli.invocation import Invocation
from engine.errors import ArenaError, UsageError
from engine.words import count, listing
from tournaments.defaults import DEFAULT_GAME

if TYPE_CHECKING:
    from arena.service.play.table import Table
    from engine.view import View

RULES = {"preset", "set", "deck", "openings"}


@command(app, "play", Arena.open_table, Arena.resume_table, has_json=False)
def play(
    run: Invocation,
    rivals: Annotated[
        list[str] | None,
        typer.Option(
            "--vs", metavar="BOT", help="A rival: a level such as easy, any bot, or human."
        ),
    ] = None,
    partners: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="BOT", help="A partner: any bot, or human. Repeat it."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a saved game.")] = False,
    guided: Annotated[
        bool, typer.Option("--guided", help="Learn as you play, with a lesson at each step.")
    ] = False,
    puzzle: Annotated[
        int | None, typer.Option("--puzzle", metavar="N", help="Solve puzzles, from this one on.")
    ] = None,
    plain: Plain = False,
) -> None:
    """Play a game yourself. With no options, it asks what you would like.

    Example: arena play --vs easy --as Ada
    """
    from arena.service.play.seating import HUMAN
    from arena.terminal.play.opening import ask_what_to_play, gentlest
    from engine.catalog import game_class

    output.warn_if_slow()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    options = run.options
    is_chosen = rivals or partners or options.keys() & {"game", *RULES}
    if puzzle is not None:
        if rivals or partners or resume or guided or options.keys() & {"first", *RULES}:
            raise UsageError("A puzzle has its own rules and players. Give only --game with it.")
        play_puzzles(run, game_for(options.get("game"), None, None), puzzle, plain)
        return
    if resume and (is_chosen or options.keys() & {"seed", "first"}):
        raise UsageError("A saved game keeps its own rules and players. Give --resume alone.")
    with suppress(EOFError):
        if resume:
            table = run.call(Arena.resume_table, id=ask_which_game(run))
        else:
            game = game_for(options.get("game"), rivals, partners)
            if guided or not is_chosen:
                is_newcomer = run.workspace.store.games.find(None) is None
                wish = gentlest(game_class(game)) if guided else ask_what_to_play(is_newcomer)
                if wish.is_puzzles:
                    play_puzzles(run, wish.game, None, plain)
                    return
                game = wish.game
                guided = wish.is_guided
                rivals = rivals or ([wish.opponent] if wish.opponent else None)
                options["preset"] = options.get("preset") or wish.preset
            table = run.call(
                Arena.open_table,
                game=game,
                players=[HUMAN, *(rivals or partners or [])],
                as_=options.get("as_") or [own_name()],
            )
        while play_table(run, table, plain, guided):
            table = table.again()


def game_for(named: str | None, rivals: list[str] | None, partners: list[str] | None) -> str:
    """Return the game that was named, or else the one that suits --vs or --with."""
    from engine.catalog import game_class, game_names

    if not named:
        together = (name for name in game_names() if game_class(name).is_cooperative)
        named = next(together) if partners else DEFAULT_GAME
    cls = game_class(named)
    if cls.is_cooperative and rivals:
        raise UsageError(f"In {cls.title}, name players with --with.")
    if not cls.is_cooperative and partners:
        raise UsageError(f"In {cls.title}, name players with --vs.")
    return named


def own_name() -> str:
    from bots.person import person

    with suppress(OSError, KeyError, UsageError):
        return person(getpass.getuser()).label
    return "Player"


def play_puzzles(run: Invocation, game: str, number: int | None, plain: bool) -> None:
    """Set puzzles until the person leaves. With no number, begin at any of them."""
    from arena.service.play.puzzles import puzzle_total
    from arena.terminal.play.lines import say
    from arena.terminal.play.puzzles import FullScreenPuzzles, PuzzleRound, solve_plainly

    if number is None:
        number = random.Random(run.options.get("seed")).randint(1, puzzle_total(game))
    round_ = PuzzleRound(game, number)
    try:
        if output.is_full_screen(plain):
            FullScreenPuzzles(round_).show()
        else:
            with suppress(EOFError):
                solve_plainly(round_)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    again = run.suggest("play", "--game", game, "--puzzle", str(round_.next_number))
    say([round_.score()] if round_.settled else [])
    say([f"To go on: {again}"])


def ask_which_game(run: Invocation) -> int:
    """Return the unfinished game that these people sit in, asking which if there are several."""
    from arena.service.play.table import saved_games
    from arena.terminal.play.lines import pick
    from arena.views.words import local_time

    games = saved_games(run.workspace, run.options.get("as_", []))
    saved = {f"game {game.id}": game for game in games}
    if not saved:
        raise ArenaError("There is no unfinished game. Start one with: arena play")
    about = {
        key: f"{game.title}, {listing(game.players)}, {count(game.moves, 'move')}, "
        f"begun {local_time(game.created, '%d %b %H:%M')}"
        for key, game in saved.items()
    }
    latest = next(iter(saved))
    chosen = pick("Which game?", about, latest) if len(saved) > 1 else latest
    return saved[chosen].id


def is_at_a_stop(view: "View") -> bool:
    """Whether a game was left at a step that a person is asked only if they wish to be."""
    guide = view.game.guide
    return guide.routine(view) != guide.routine(view, stops=True)


def play_table(run: Invocation, table: "Table", plain: bool, is_guided: bool) -> bool:
    """Play until the game ends or the person leaves. Return whether they want another."""
    from arena.terminal.play import words
    from arena.terminal.play.lines import say
    from arena.terminal.play.plain import PlainTable

    wants_more = False
    try:
        if sys.stdin.isatty() and sys.stdout.isatty():  # a script is asked every step of the rules
            for seat in table.people:
                table.set_pace(seat, is_brisk=True, stops=is_at_a_stop(table.view(seat)))
        if output.is_full_screen(plain):
            from arena.terminal.play.table import AGAIN, FullScreenTable

            wants_more = FullScreenTable(table, is_guided=is_guided).show() == AGAIN
        else:
            with suppress(EOFError):
                PlainTable(table, is_guided).run()
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    finally:
        table.close(wait=False)  # nobody should wait for a thinking bot in order to leave
        if not table.is_stored_as_over:
            going_on = run.suggest("play", "--resume", *["--guided"] * is_guided)
            say([f"Game {table.id} is saved. To go on: {going_on}"])
    if table.is_stored_as_over:
        say(["", *words.farewell(table), f"This was game {table.id}. To look back on it:"])
        say(f"  {run.suggest(word, str(table.id))}" for word in ("review", "replay"))
    return wants_more
