"""The commands that narrate, replay and explain single games."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from arena.api import Arena
from arena.cli import completion, output
from arena.cli.commands import Plain, app, command
from arena.cli.invocation import Invocation
from arena.requests.play import LAST, GameRequest
from engine.errors import UsageError


@command(app, "replay", Arena.replay)
def replay(
    run: Invocation,
    seat: Annotated[
        str | None, typer.Option(metavar="WHO", help="A name or a seat. [default: all cards shown]")
    ] = None,
    move: Annotated[int, typer.Option(min=1, metavar="N", help="Where to begin.")] = 1,
    plain: Plain = False,
) -> None:
    """Step through a finished game.

    Example: arena replay last --seat 0
    """
    from arena.service.tournaments.games import find_game

    settle_last(run)
    game = find_game(run.workspace, run.request(GameRequest))
    viewer = None if seat is None else game.seat_of(seat)
    if run.as_json:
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


@command(app, "review", Arena.review)
def review(run: Invocation) -> None:
    """Find a player's costliest decisions in a finished game.

    Example: arena review last
    """
    from arena.terminal.play.review import reviewed

    settle_last(run)
    # It takes a few seconds, so only a terminal shows its progress.
    quietly = {} if sys.stderr.isatty() else {"on_progress": None}
    found = run.call(Arena.review, **quietly)
    if run.as_json:
        output.show_json(found)
        return
    game = [run.options.get("source", LAST)]
    if "within" in run.options:
        game.append(run.options["within"])
    for each in found.reviews:
        output.show(reviewed(each), "")
        if each.mistakes:
            place = ["--seat", str(each.seat), "--move", str(each.mistakes[0].move)]
            print(f"To see the costliest: {run.suggest('replay', *game, *place)}")


def settle_last(run: Invocation) -> None:
    """Say which game of a site is `last`, and keep to it, since its ladder plays on meanwhile."""
    options = run.options
    if "to" in options and options.get("source", LAST).casefold() == LAST:
        from arena.service.remote.games import fetch_last_id

        options["source"] = str(fetch_last_id(options["to"]))
        output.tell(f"This is game {options['source']}.")


@command(app, "match", Arena.match)
def match(
    run: Invocation,
    boards: Annotated[bool, typer.Option("--boards", help="Show the table at each turn.")] = False,
) -> None:
    """Narrate one game, with the first player drawn at random.

    Example: arena match heuristic mcts --seed 7
    """
    from arena.terminal.play.narration import ending
    from arena.terminal.play.narrator import Narrator

    narrator = Narrator(output.console(), boards)
    output.warn_if_slow()
    played = run.call(Arena.match, on_position=None if run.as_json else narrator.follow)
    run.show(played, ending)
    if not run.as_json:
        output.tell(f"This was game {played.id}: {run.suggest('replay', str(played.id))}")


@command(app, "games", Arena.games, has_db=False)
def games(run: Invocation) -> None:
    """List the games, with their presets and bots.

    Example: arena games
    """
    from arena.views.listings import games_table

    run.show(run.call(Arena.games), games_table)


@command(app, "rules", Arena.rules, Arena.export_deck, Arena.print_deck, has_db=False)
def rules(
    run: Invocation,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]", help="See `arena games`.", autocompletion=completion.games
        ),
    ] = None,
) -> None:
    """Explain a game's rules, cards and options.

    Example: arena rules mmoist --preset expansion
    """
    from arena.terminal.play.rulebook import rulebook

    options = run.options
    if name:
        options["game"] = name
    if "print" in options and "export_deck" in options:
        raise UsageError("Give `print` or `export_deck`, not both.")
    if "print" in options:
        printed = run.call(Arena.print_deck, path=options["print"])
        wrote = f"Wrote {printed.cards:,} cards to {printed.file}."
        run.show(printed, f"{wrote} Print it from a browser.")
    elif "paper" in options or "save_ink" in options:
        raise UsageError("`paper` and `save_ink` are for `print`.")
    elif "export_deck" in options:
        deck = run.call(Arena.export_deck, path=options["export_deck"])
        run.show(deck, f"Wrote {deck.deck}. Edit it, then give it to any command with --deck.")
    else:
        run.show(run.call(Arena.rules), rulebook)
