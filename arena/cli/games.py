"""`arena games`, `arena rules` and `arena match`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import completion, options

if TYPE_CHECKING:
    from tournaments.referee.referee import Referee


def games(as_json: options.Json = False) -> None:
    """List the games, with their presets and bots.

    Example: arena games
    """
    from arena.cli.output import show, show_json, tell
    from arena.dashboards import documents, listings
    from engine.catalog import game_names, load_game
    from engine.errors import ArenaError

    found = []
    for name in game_names():
        try:
            found.append(load_game(name))
        except ArenaError as error:  # one broken plugin must not hide the rest
            tell(str(error))
    if as_json:
        show_json({"games": [documents.game(game) for game in found]})
    else:
        show(listings.games(found))


def rules(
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
        typer.Option(metavar="PATH", help="Write the deck to a new file, to make your own from."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Explain a game's rules, cards and options.

    Example: arena rules mmoist --preset expansion
    """
    from arena.cli.output import show, show_json
    from arena.dashboards import documents
    from arena.dashboards.rulebook import rulebook
    from arena.dashboards.style import text

    chosen = options.read_game(name or game, preset, settings, deck)
    if export_deck is not None:
        chosen.write_deck(export_deck)
        if as_json:
            show_json({"game": chosen.name, "deck": str(export_deck)})
        else:
            show(text(f"Wrote {export_deck}. Edit it, then give it to any command with --deck."))
    elif as_json:
        show_json(documents.rulebook(chosen))
    else:
        show(rulebook(chosen))


def match(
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
    no_builtins: options.NoBuiltins = False,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Narrate one game, with the first player drawn at random.

    Example: arena match heuristic mcts --seed 7
    """
    from arena.cli import output
    from arena.dashboards import documents, narration
    from tournaments.match import arrange, names_of
    from tournaments.referee.referee import Referee
    from tournaments.schedule.seeds import derive, shown_seed
    from tournaments.runner.spending import SpendingLedger, check_servers
    from tournaments.store import open_store
    from tournaments.schedule.terms import casual_terms

    chosen = options.read_game(game, preset, settings, deck)
    seed = shown_seed(seed)
    sandbox = options.read_sandbox(isolation, memory, start_time, allow_network, no_builtins)
    output.warn_if_slow()
    terms = casual_terms(chosen, move_time)
    with output.bots_kept_quiet():
        seated = arrange(chosen, bots or [], seed, options.loader_for(sandbox, db))
    check_servers(seated)
    names = names_of(seated)
    with open_store(db, create=True) as store:
        with output.bots_kept_quiet():
            purse = SpendingLedger(store.calls)
            referee = Referee(chosen, seated, derive(seed, "deal"), None, move_time, sandbox, purse)
            if as_json:
                referee.run()
        if not as_json:
            output.show(narration.opening(chosen, names, seed))
            narrate(referee, names, boards)
        record = referee.record()
        number = store.singles.add(terms, seated, sandbox, record, is_rated=False).id
    if as_json:
        output.show_json({"id": number, "seed": seed, **documents.record(record, names)})
    else:
        output.show(narration.ending(record, names))
        output.tell(f"This was game {number}: {output.command('replay', str(number), db=db)}")


def narrate(referee: "Referee", names: list[str], boards: bool) -> None:
    from arena.cli import output
    from arena.dashboards import narration
    from arena.dashboards.boards import board

    state, told = referee.state, 0
    while True:
        events, told = state.events(start=told), state.event_count
        output.show(*(narration.line(event, names, state.game.guide) for event in events))
        if referee.is_over or (boards and any(event.kind == "turn" for event in events)):
            view, *others = (state.view(seat) for seat in range(len(names)))
            output.show("", board(view, names, others=others), "")
        if referee.is_over:
            return
        with output.bots_kept_quiet():
            referee.step()
