"""`arena replay` and `arena review`"""

from contextlib import suppress
from typing import Annotated

import typer

from arena.cli import options

Source = Annotated[
    str, typer.Argument(metavar="ID", help="A stored game's id, last, or a file of exported games.")
]
Within = Annotated[
    str, typer.Argument(metavar="[ID]", help="Which game of a file.", show_default="last")
]


def replay(
    context: typer.Context,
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
    from arena.cli import output
    from arena.service.tournaments.games import GameRequest, find_game
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        game = find_game(workspace, options.request(context, GameRequest))
    viewer = None if seat is None else game.seat_of(seat)
    if as_json:
        output.show_json(game.document())
        return

    from arena.terminal.play.replay import Replay, replay_plainly
    from arena.views.replay import ReplayCursor

    cursor = ReplayCursor(game.record, game.names, viewer, move - 1)
    if output.is_full_screen(plain):
        Replay(cursor).show()
    else:
        with suppress(EOFError):
            replay_plainly(cursor)


def review(
    context: typer.Context,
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
    from arena.documents.play.review import ReviewDocument
    from arena.service.command_line import command
    from arena.service.tournaments.games import LAST, ReviewRequest, find_game, review_game
    from arena.service.workspace import Workspace
    from arena.terminal.play.review import reviewed

    request = options.request(context, ReviewRequest)
    with Workspace(db) as workspace:
        game = find_game(workspace, request)
    console = output.console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Reviewing", total=1)
        reviews = review_game(game, request, lambda share: progress.update(task, completed=share))
    if as_json:
        output.show_json(ReviewDocument.of(reviews, game.names))
        return
    which_game = [source] if within == LAST else [source, within]
    for each in reviews:
        output.show(reviewed(each, game.names), "")
        if each.mistakes:
            place = ["--seat", str(each.seat), "--move", str(each.mistakes[0].number + 1)]
            print(f"To see the costliest: {command('replay', *which_game, *place, db=db)}")
