"""`arena play`"""

import getpass
import io
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from tournaments.referee.session import TableSession
    from tournaments.store import Store


def play(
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
    db: options.Db = None,
) -> None:
    """Play a game yourself. With no options, it asks what you would like.

    Example: arena play --vs easy --as Ada
    """
    from arena.cli import output
    from bots.loading.loader import plain_player
    from engine.catalog import game_class, game_names
    from engine.errors import UsageError
    from tournaments.schedule.seeds import secret_seed
    from tournaments.referee.session import TableSession, gather, in_order
    from tournaments.store import open_store

    output.warn_if_slow()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    is_chosen = any([opponent, partners, game, preset, settings, deck])
    if resume:
        if is_chosen or seed or first:
            raise UsageError("A saved game keeps its own rules and players. Give --resume alone.")
        with open_store(db) as store, suppress(EOFError):
            sit_on(saved_sitting(store, names), None, None, plain, db)
        return
    if not is_chosen:
        try:
            game, preset, opponent = ask_what_to_play()
        except EOFError:
            return
    if not game:
        together = (name for name in game_names() if game_class(name).is_cooperative)
        game = next(together) if partners else options.DEFAULT_GAME
    cls = game_class(game)
    if opponent if cls.is_cooperative else partners:
        raise UsageError(f"In {cls.title}, name players with --{'with' if opponent else 'vs'}.")
    if partners and any(option.name == "players" for option in cls.known_options):
        settings = [f"players={len(partners) + 1}", *(settings or [])]
    rules = options.read_game(game, preset, settings, deck)
    specs = [*(partners or []), *([opponent] if opponent else [])]
    specs += [plain_player(rules, otherwise="mcts")] * (rules.players - 1 - len(specs))
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network)
    with output.bots_kept_quiet():
        table = gather(rules, specs, names or [own_name()], options.loader_for(sandbox, db))
    seed = secret_seed() if seed is None else seed
    me, table = table[0].label, in_order(rules, table, first, seed)
    with open_store(db, create=True) as store:
        sit_on(TableSession.begin(store, rules, table, seed, move_time, sandbox), first, me, plain, db)


def sit_on(
    sitting: "TableSession", first: str | None, me: str | None, plain: bool, db: str | None
) -> None:
    from tournaments.schedule.seeds import secret_seed

    while sit(sitting, plain, db):
        sitting = sitting.again(secret_seed(), first, me)


def own_name() -> str:
    from engine.errors import UsageError
    from bots.person import person

    with suppress(OSError, KeyError, UsageError):
        return person(getpass.getuser()).label
    return "Player"


def ask_what_to_play() -> tuple[str, str | None, str | None]:
    """The game, its preset and the opponent."""
    from arena.play.plain import pick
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


def saved_sitting(store: "Store", names: list[str] | None) -> "TableSession":
    from arena.play.plain import pick
    from engine.errors import ArenaError
    from engine.words import count, listing
    from tournaments.referee.session import TableSession

    wanted = {name.casefold() for name in names or []}
    saved = {
        f"game {each.id}": each
        for each in store.singles.unfinished()
        if wanted <= {name.casefold() for name in each.names}
    }
    if not saved:
        raise ArenaError("There is no unfinished game. Start one with: arena play")
    about = {
        key: f"{each.record.game.title}, {listing(each.names)}, "
        f"{count(len(each.record.moves), 'move')}, begun {each.created.astimezone():%d %b %H:%M}"
        for key, each in saved.items()
    }
    latest = next(iter(saved))
    return TableSession(store, saved[pick("Which game?", about, latest) if len(saved) > 1 else latest])


def sit(sitting: "TableSession", plain: bool, db: str | None) -> bool:
    """Play until the game ends or the person leaves. Returns whether they want another."""
    from arena.cli.output import command, is_full_screen
    from arena.play import words
    from arena.play.plain import PlainTable, say

    wants_more = False
    try:
        if is_full_screen(plain):
            from arena.play.table import AGAIN, Table

            wants_more = Table(sitting).show() == AGAIN
        else:
            with suppress(EOFError):
                PlainTable(sitting).run()
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    finally:
        number = str(sitting.saved.id)
        if not sitting.saved.record.scores:
            say([f"Game {number} is saved. To go on: {command('play', '--resume', db=db)}"])
    if sitting.saved.record.scores:
        say(["", *words.farewell(sitting), f"This was game {number}. To look back on it:"])
        say(f"  {command(word, number, db=db)}" for word in ("review", "replay"))
    return wants_more
