"""`arena games`, `arena rules` and `arena match`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import completion, options


def games(as_json: options.Json = False) -> None:
    """List the games, with their presets and bots.

    Example: arena games
    """
    from arena.cli import output
    from arena.service.play.rules import list_games
    from arena.terminal.tournaments import listings

    catalog = list_games(on_notice=output.notify)
    if as_json:
        output.show_json(catalog)
    else:
        output.show(listings.games(catalog.games))


def rules(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]", help="See `arena games`.", autocompletion=completion.games
        ),
    ] = None,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    export_deck: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Write the deck to a file, to make your own from."),
    ] = None,
    print_to: Annotated[
        Path | None,
        typer.Option(
            "--print", metavar="FILE.html", help="Write cards, tokens and rules to print."
        ),
    ] = None,
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="For --print.")] = "a4",
    save_ink: Annotated[
        bool, typer.Option("--save-ink", help="For --print: lines in place of colour.")
    ] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Explain a game's rules, cards and options.

    Example: arena rules mmoist --preset expansion
    """
    from arena.cli.output import show, show_json
    from arena.documents.rules import RulebookDocument
    from arena.service.options import RulesOptions
    from arena.service.play.rules import DeckRequest, PrintRequest, write_deck
    from arena.terminal.play.rulebook import rulebook
    from arena.terminal.style import text
    from engine.errors import UsageError

    if print_to and export_deck:
        raise UsageError("Give `print` or `export_deck`, not both.")
    if not print_to and (save_ink or options.is_given(context, "paper")):
        raise UsageError("`paper` and `save_ink` are for `print`.")
    if print_to:
        from arena.html.reports.printing import write_print

        printed = write_print(options.request(context, PrintRequest, game=name or game))
        if as_json:
            show_json(printed)
        else:
            show(text(f"Wrote {printed.cards:,} cards to {print_to}. Print it from a browser."))
        return
    if export_deck is not None:
        written = write_deck(options.request(context, DeckRequest, game=name or game))
        if as_json:
            show_json(written)
        else:
            show(text(f"Wrote {export_deck}. Edit it, then give it to any command with --deck."))
        return
    chosen = options.request(context, RulesOptions, game=name or game).rules()
    if as_json:
        show_json(RulebookDocument.of(chosen))
    else:
        show(rulebook(chosen))


def match(
    context: typer.Context,
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="One for each seat, or one for them all.",
            autocompletion=completion.bots,
        ),
    ] = None,
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    seed: options.Seed = None,
    boards: Annotated[bool, typer.Option("--boards", help="Show the table at each turn.")] = False,
    move_time: options.MoveTime = options.MOVE_TIME,
    isolation: options.Isolation = options.Isolating.PROCESS,
    memory: options.Memory = None,
    start_time: options.StartTime = options.START_TIME,
    allow_network: options.AllowNetwork = False,
    allow_unconfined: options.AllowUnconfined = False,
    no_builtins: options.NoBuiltins = False,
    own_models: options.OwnModels = False,
    max_calls: options.MaxCalls = None,
    reuse_replies: options.ReuseReplies = False,
    forfeit_cut_offs: options.ForfeitCutOffs = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Narrate one game, with the first player drawn at random.

    Example: arena match heuristic mcts --seed 7
    """
    from arena.cli import output
    from arena.service.command_line import command
    from arena.service.play.match import MatchRequest, play_match
    from arena.service.progress import ignore
    from arena.service.workspace import Workspace
    from arena.terminal.play.narration import ending
    from arena.terminal.play.narrator import Narrator

    request, narrator = options.request(context, MatchRequest), Narrator(output.console(), boards)
    output.warn_if_slow()
    with Workspace(db) as workspace, output.bots_kept_quiet():
        played = play_match(workspace, request, ignore if as_json else narrator.follow)
    if as_json:
        output.show_json(played.document())
    else:
        output.show(ending(played.game.record, played.game.names))
        output.tell(f"This was game {played.id}: {command('replay', str(played.id), db=db)}")
