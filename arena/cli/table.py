"""`arena play`"""

import getpass
import io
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


@command(app, "play", Arena.open_table, Arena.resume_table, has_json=False)
def play(
    run: Invocation,
    opponent: Annotated[
        str | None,
        typer.Option("--vs", metavar="BOT", help="A level such as easy, any bot, or human."),
    ] = None,
    partners: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="BOT", help="A partner: any bot, or human. Repeat it."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a saved game.")] = False,
    plain: Plain = False,
) -> None:
    """Play a game yourself. With no options, it asks what you would like.

    Example: arena play --vs easy --as Ada
    """
    from arena.service.play.seating import HUMAN

    output.warn_if_slow()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    options = run.options
    is_chosen = opponent or partners or options.keys() & {"game", "preset", "set", "deck"}
    if resume and (is_chosen or options.keys() & {"seed", "first"}):
        raise UsageError("A saved game keeps its own rules and players. Give --resume alone.")
    with suppress(EOFError):
        if resume:
            table = run.call(Arena.resume_table, id=ask_which_game(run))
        else:
            if not is_chosen:
                options["game"], options["preset"], opponent = ask_what_to_play()
            table = run.call(
                Arena.open_table,
                game=game_for(options.get("game"), opponent, partners),
                players=[HUMAN, opponent] if opponent else [HUMAN, *(partners or [])],
                as_=options.get("as_") or [own_name()],
            )
        while play_table(run, table, plain):
            table = table.again()


def game_for(named: str | None, opponent: str | None, partners: list[str] | None) -> str:
    """Return the game that was named, or else the one that suits --vs or --with."""
    from engine.catalog import game_class, game_names

    if not named:
        together = (name for name in game_names() if game_class(name).is_cooperative)
        named = next(together) if partners else DEFAULT_GAME
    cls = game_class(named)
    if cls.is_cooperative and opponent:
        raise UsageError(f"In {cls.title}, name players with --with.")
    if not cls.is_cooperative and partners:
        raise UsageError(f"In {cls.title}, name players with --vs.")
    return named


def own_name() -> str:
    from bots.person import person

    with suppress(OSError, KeyError, UsageError):
        return person(getpass.getuser()).label
    return "Player"


def ask_what_to_play() -> tuple[str, str | None, str | None]:
    """The game, its preset and the opponent."""
    from arena.terminal.play.plain import pick
    from engine.catalog import departures, game_class, game_classes, load_game
    from tournaments.ratings.levels import LEVELS, USUAL, load_level_ratings

    games = {each.name: each.summary for each in game_classes() if each.parts.policy}
    game = pick("Which game?", games, DEFAULT_GAME)
    if not game_class(game).is_cooperative:
        ratings = load_level_ratings(game)
        levels = {
            level: f"rated {ratings.elo_of(level)}" if ratings else bot
            for level, bot in LEVELS.items()
        }
        return game, None, pick("Against which level?", levels, USUAL)
    presets = {
        preset: " ".join(departures(load_game(game, preset).setup)) or "The authors' rules."
        for preset in game_class(game).presets
    }
    return game, pick("At which level?", presets, next(iter(presets))), None


def ask_which_game(run: Invocation) -> int:
    """Return the unfinished game that these people sit in, asking which if there are several."""
    from arena.service.play.table import saved_games
    from arena.terminal.play.plain import pick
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


def play_table(run: Invocation, table: "Table", plain: bool) -> bool:
    """Play until the game ends or the person leaves. Return whether they want another."""
    from arena.terminal.play import words
    from arena.terminal.play.plain import PlainTable, say

    wants_more = False
    try:
        if sys.stdin.isatty() and sys.stdout.isatty():  # a script is asked every step of the rules
            for seat in table.people:
                table.set_pace(seat, is_brisk=True, stops=is_at_a_stop(table.view(seat)))
        if output.is_full_screen(plain):
            from arena.terminal.play.table import AGAIN, FullScreenTable

            wants_more = FullScreenTable(table).show() == AGAIN
        else:
            with suppress(EOFError):
                PlainTable(table).run()
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    finally:
        table.close(wait=False)  # nobody should wait for a thinking bot in order to leave
        if not table.is_stored_as_over:
            say([f"Game {table.id} is saved. To go on: {run.suggest('play', '--resume')}"])
    if table.is_stored_as_over:
        say(["", *words.farewell(table), f"This was game {table.id}. To look back on it:"])
        say(f"  {run.suggest(word, str(table.id))}" for word in ("review", "replay"))
    return wants_more
