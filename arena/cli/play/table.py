"""`arena play`"""

import getpass
import io
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from arena.service.play.table import SittingOptions, Table
    from arena.service.workspace import Workspace
    from engine.view import View


def play(
    context: typer.Context,
    opponent: Annotated[
        str | None,
        typer.Option("--vs", metavar="BOT", help="A level such as easy, any bot, or human."),
    ] = None,
    partners: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="BOT", help="A partner: any bot, or human. Repeat it."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="NAME", help="Your name; again for each further human."),
    ] = None,
    first: Annotated[
        str | None, typer.Option(metavar="WHO", help="Who begins: me, them, random or a name.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a saved game.")] = False,
    plain: options.Plain = False,
    game: options.AnyGame = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seed: options.Seed = None,
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    allow_unconfined: options.AllowUnconfined = False,
    max_calls: options.MaxCalls = None,
    db: options.Db = None,
) -> None:
    """Play a game yourself. With no options, it asks what you would like.

    Example: arena play --vs easy --as Ada
    """
    from arena.cli import output
    from arena.service.play.seating import HUMAN
    from arena.service.play.table import SittingOptions, TableRequest, open_table
    from arena.service.workspace import Workspace
    from engine.errors import UsageError

    output.warn_if_slow()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    is_chosen = any([opponent, partners, game, preset, settings, deck])
    if resume and (is_chosen or seed or first):
        raise UsageError("A saved game keeps its own rules and players. Give --resume alone.")
    with Workspace(db) as workspace, suppress(EOFError):
        if resume:
            table = saved_table(workspace, names or [], options.request(context, SittingOptions))
        else:
            if not is_chosen:
                game, preset, opponent = ask_what_to_play()
            request = options.request(
                context,
                TableRequest,
                game=game_for(game, opponent, partners),
                preset=preset,
                players=[HUMAN, opponent] if opponent else [HUMAN, *(partners or [])],
                as_=names or [own_name()],
            )
            with output.bots_kept_quiet():
                table = open_table(workspace, request)
        while play_table(table, plain, db):
            table = table.again()


def game_for(named: str | None, opponent: str | None, partners: list[str] | None) -> str:
    """Return the game that was named, or else the one that suits --vs or --with."""
    from engine.catalog import game_class, game_names
    from engine.errors import UsageError

    if not named:
        together = (name for name in game_names() if game_class(name).is_cooperative)
        named = next(together) if partners else options.DEFAULT_GAME
    cls = game_class(named)
    if cls.is_cooperative and opponent:
        raise UsageError(f"In {cls.title}, name players with --with.")
    if not cls.is_cooperative and partners:
        raise UsageError(f"In {cls.title}, name players with --vs.")
    return named


def own_name() -> str:
    from bots.person import person
    from engine.errors import UsageError

    with suppress(OSError, KeyError, UsageError):
        return person(getpass.getuser()).label
    return "Player"


def ask_what_to_play() -> tuple[str, str | None, str | None]:
    """The game, its preset and the opponent."""
    from arena.terminal.play.plain import pick
    from bots.heuristic import POLICIES
    from engine.catalog import departures, game_class, load_game
    from tournaments.ratings.levels import LEVELS, USUAL, elo_of

    games = {name: game_class(name).summary for name in POLICIES}
    game = pick("Which game?", games, options.DEFAULT_GAME)
    if not game_class(game).is_cooperative:
        levels = {level: f"rated {elo_of(level)}" for level in LEVELS}
        return game, None, pick("Against which level?", levels, USUAL)
    presets = {
        preset: " ".join(departures(load_game(game, preset).setup)) or "The authors' rules."
        for preset in game_class(game).presets
    }
    return game, pick("At which level?", presets, next(iter(presets))), None


def saved_table(workspace: "Workspace", names: list[str], sitting: "SittingOptions") -> "Table":
    """Open the unfinished game that these people sit in, asking which if there are several."""
    from arena.service.play.table import resume_table, saved_games
    from arena.terminal.play.plain import pick
    from arena.terminal.style import local_time
    from engine.errors import ArenaError
    from engine.words import count, listing

    saved = {f"game {game.id}": game for game in saved_games(workspace, names)}
    if not saved:
        raise ArenaError("There is no unfinished game. Start one with: arena play")
    about = {
        key: f"{game.title}, {listing(game.players)}, {count(game.moves, 'move')}, "
        f"begun {local_time(game.created, '%d %b %H:%M')}"
        for key, game in saved.items()
    }
    latest = next(iter(saved))
    chosen = pick("Which game?", about, latest) if len(saved) > 1 else latest
    return resume_table(workspace, saved[chosen].id, sitting)


def is_at_a_stop(view: "View") -> bool:
    """Whether a game was left at a step that a person is asked only if they wish to be."""
    guide = view.game.guide
    return guide.routine(view) != guide.routine(view, stops=True)


def play_table(table: "Table", plain: bool, db: str | None) -> bool:
    """Play until the game ends or the person leaves. Return whether they want another."""
    from arena.cli.output import is_full_screen
    from arena.service.command_line import command
    from arena.terminal.play import words
    from arena.terminal.play.plain import PlainTable, say

    wants_more = False
    try:
        if sys.stdin.isatty() and sys.stdout.isatty():  # a script is asked every step of the rules
            for seat in table.people:
                table.set_pace(seat, is_brisk=True, stops=is_at_a_stop(table.view(seat)))
        if is_full_screen(plain):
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
            say([f"Game {table.id} is saved. To go on: {command('play', '--resume', db=db)}"])
    if table.is_stored_as_over:
        say(["", *words.farewell(table), f"This was game {table.id}. To look back on it:"])
        say(f"  {command(word, str(table.id), db=db)}" for word in ("review", "replay"))
    return wants_more
