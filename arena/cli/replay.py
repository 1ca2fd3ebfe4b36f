"""`arena replay` and `arena review`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from tournaments.record import Record

Source = Annotated[
    str, typer.Argument(metavar="ID", help="A stored game's id, last, or a file of exported games.")
]
Within = Annotated[
    str, typer.Argument(metavar="[ID]", help="Which game of a file.", show_default="last")
]


def replay(
    source: Source = "last",
    within: Within = "last",
    seat: Annotated[
        str | None, typer.Option(metavar="WHO", help="A name or a seat. [default: all cards shown]")
    ] = None,
    move: Annotated[int, typer.Option(min=1, metavar="N", help="Where to begin.")] = 1,
    plain: options.Plain = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Step through a finished game.

    Example: arena replay last --seat 0
    """
    from arena.cli.output import is_full_screen, show_json
    from arena.dashboards import documents
    from arena.dashboards.replay import ReplayCursor
    from arena.play.replay import Replay, replay_plainly

    record, names, _ = finished_game(source, within, db)
    reel = ReplayCursor(record, names, None if seat is None else seat_of(seat, names), move - 1)
    if as_json:
        show_json(documents.record(record, names))
    elif is_full_screen(plain):
        Replay(reel).show()
    else:
        with suppress(EOFError):
            replay_plainly(reel)


def review(
    source: Source = "last",
    within: Within = "last",
    seat: Annotated[
        str | None,
        typer.Option(metavar="WHO", help="A name or a seat. [default: the people, or the loser]"),
    ] = None,
    guesses: Annotated[
        int, typer.Option(min=10, max=100_000, metavar="N", help="At the hidden cards, a move.")
    ] = 60,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Find a player's costliest decisions in a finished game.

    Example: arena review last
    """
    from rich.progress import Progress

    from arena.cli import output
    from arena.dashboards.review import document, reviewed
    from tournaments.analysis.review import review

    record, names, people = finished_game(source, within, db)
    seats = people or [record.scores.index(min(record.scores))]
    seats = seats if seat is None else [seat_of(seat, names)]
    console = output.console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Reviewing", total=len(seats) * len(record.moves))
        reviews = [review(record, each, guesses, lambda: progress.advance(task)) for each in seats]
    if as_json:
        output.show_json({"reviews": [document(each, names) for each in reviews]})
        return
    for each in reviews:
        output.show(reviewed(each, names), "")
        if each.mistakes:
            where = source, *[within] * (within != "last"), "--seat", str(each.seat), "--move"
            again = output.command("replay", *where, str(each.mistakes[0].number + 1), db=db)
            print(f"To see the costliest: {again}")


def finished_game(
    source: str, within: str, db: str | None
) -> tuple["Record", list[str], list[int]]:
    """Its record, the players' names, and the seats that people held."""
    from arena.cli.output import command
    from engine.errors import ArenaError, UsageError
    from tournaments.files.game_files import read_game_file
    from tournaments.match import told_apart
    from bots.person import PERSON

    if not (source.isdecimal() or source == "last") and Path(source).is_file():
        record, labels = read_game_file(Path(source), within)
        return record, told_apart(labels), []
    if within != "last":
        raise UsageError("A second id is for choosing among a file's games. Give one id.")
    from tournaments.store import open_store

    with open_store(db) as store:
        game = store.singles.game(source)
    if not game.record.scores:
        raise ArenaError(
            f"Game {game.id} is unfinished, so its cards are still secret. "
            f"Finish it with: {command('play', '--resume', db=db)}"
        )
    return game.record, game.names, [n for n, bot in enumerate(game.bots) if bot.kind == PERSON]


def seat_of(who: str, names: Sequence[str]) -> int:
    from engine.errors import unknown

    seats = {name.casefold(): seat for seat, name in enumerate(names)}
    seats |= {str(seat): seat for seat in range(len(names))}
    if who.casefold() not in seats:
        raise unknown("seat", who, seats)
    return seats[who.casefold()]
