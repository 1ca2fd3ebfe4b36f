"""A tournament's games, marks or model calls, as documents or as a file."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from arena.documents.contest.entries import ResultRowDocument
from arena.documents.provenance import Provenance, shared_cells, spec_cells
from arena.documents.rules import terms_fields
from arena.documents.tournaments.games import (
    CallDocument,
    ExportedGameDocument,
    GameListDocument,
    ListedGameDocument,
    message_fields,
    openings_fields,
    outcome_fields,
    printed_fields,
    setup_fields,
)
from arena.requests.tournaments import ExportRequest, GameListRequest
from arena.service.files import check_out
from arena.service.progress import Controls
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.provenance import fields_of, provenance_of
from arena.service.tournaments.results import find_tournament, load_tally, warn_if_unfinished
from arena.service.tournaments.terms import anchor_in
from arena.service.visibility import (
    Access,
    Viewer,
    access_for,
    forfeits_for,
    public_labels,
    relabelled,
    under_aliases,
)
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import ArenaError, NotFound, UsageError, quote
from engine.game import Game, Setup
from engine.naming import read_moves
from tournaments.document import Document
from tournaments.files.csv_writer import write_games, write_rows
from tournaments.files.game_files import deck_fields
from tournaments.record import move_ids, unpack_messages
from tournaments.schedule.fixtures import fixture_again
from tournaments.schedule.tournament import Tournament
from tournaments.sums.scores import luck_at

OUTCOMES = {
    "win": {"won"},
    "draw": {"drawn"},
    "loss": {"lost", "forfeited"},
    "forfeit": {"forfeited"},
}


@dataclass(frozen=True)
class Export:
    """Iterate over it for the rows, which are read from the database as they are wanted."""

    title: str
    """What the rows are: "games", "standings" or "calls"."""
    format: str
    rows: Callable[[], Iterator[Document]]
    write_csv: Callable[..., None] | None

    def __iter__(self) -> Iterator[Any]:
        return self.rows()

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {self.title: [row.to_dict() for row in self]}

    def write(self, file: TextIO) -> None:
        """Write the rows to an open file, one at a time."""
        rows = (row.to_dict() for row in self)
        if self.format == "json":
            file.write(f'{{"{self.title}": [')
            for number, row in enumerate(rows):
                file.write(f"{',' if number else ''}\n{json.dumps(row)}")
            file.write("\n]}\n")
        elif self.format == "csv" and self.write_csv:
            self.write_csv(rows, out=file)
        else:
            for row in rows:
                file.write(f"{json.dumps(row)}\n")

    def save(self, out: Path) -> None:
        with out.open("w", encoding="utf-8", newline="") as file:
            self.write(file)


def export(workspace: Workspace, request: ExportRequest) -> Export:
    """Return what was asked for, having written it to `out` if that was given."""
    controls = Controls.of(request)
    format = format_of(request)
    tournament = find_tournament(workspace, request.name)
    owner = None if request.bot is None else place_of(workspace, tournament, request.bot)
    access = access_for(Viewer.ORGANISER if owner is None else Viewer.OWNER, tournament)
    if request.out:
        check_out(workspace, request.out, request.force, request.roster)
    # A game's row has its luck only if that is asked for.
    asked = request.adjust_luck if request.standings else bool(request.adjust_luck)
    has_luck = asked is not False and settle_luck(workspace, tournament, asked, controls)
    if request.standings:
        sheet = load_results_sheet(workspace, tournament, request.roster, has_luck)
        write_sheet = partial(write_rows, columns=list(sheet[0].to_dict()))
        found = Export("standings", format, sheet.__iter__, write_sheet)
    elif request.calls:
        about = provenance_of(workspace, tournament, is_shared=owner is not None)
        calls = partial(exported_calls, workspace, tournament, owner, access, about)
        found = Export("calls", format, calls, None)
    else:
        has_aliases = request.aliases or (owner is not None and not request.real_names)
        shown = with_aliases(workspace, tournament, owner) if has_aliases else tournament
        if has_aliases:
            access = under_aliases(access)
        about = provenance_for(workspace, shown, owner, has_aliases)
        games = partial(exported_games, workspace, shown, owner, access, has_luck, about)
        write_table = partial(
            write_games,
            terms=tournament.terms,
            has_output=owner is not None,
            has_luck=has_luck,
            specs={bot.label: spec_cells(about.specs.get(bot.label)) for bot in shown.bots},
            shared=shared_cells(shown.terms, about),
        )
        found = Export("games", format, games, write_table)
    if request.out and format == "npz":
        write_arrays(workspace, tournament, owner, request.out)
    elif request.out:
        found.save(request.out)
    return found


def format_of(request: ExportRequest) -> str:
    """Check that the options go together, and return the format that they mean."""
    ending = request.out.suffix.casefold() if request.out else ""
    if request.standings and (request.bot or request.calls):
        raise UsageError("`standings` is a sheet of its own. Leave `bot` and `calls` out.")
    if request.aliases and (request.real_names or request.standings):
        raise UsageError("`aliases` is for games, and goes without `real_names`.")
    if request.aliases and request.calls and not request.bot:
        raise UsageError("Calls have no aliases. Leave `aliases` out.")
    if request.calls and request.adjust_luck:
        raise UsageError("Calls have no luck to adjust for. Leave `adjust_luck` out.")
    if request.calls and (request.format == "csv" or ending == ".csv"):
        raise UsageError("Calls are written as JSON Lines, not as CSV.")
    if ending in (".xlsx", ".xls", ".ods", ".pdf", ".html"):
        raise UsageError(f"An export is no {ending} file. End `out` with .csv, .jsonl or .npz.")
    if request.roster and not request.standings:
        raise UsageError("`roster` is for the sheet of results. Add `standings`.")
    if (request.format or ending.lstrip(".")) == "npz":
        others = request.standings, request.calls, request.adjust_luck, request.aliases
        if not request.out or any(others):
            raise UsageError("Arrays need `out`, and go with no other option but `bot`.")
        return "npz"
    if request.format:
        return request.format
    if ending in (".json", ".jsonl"):
        return ending.lstrip(".")
    return "jsonl" if request.calls else "csv"


def place_of(workspace: Workspace, tournament: Tournament, bot: str) -> int:
    try:
        place = tournament.place_of(bot)
    except NotFound:
        if known := workspace.store.contest.find(bot):  # rather than suggest another student
            raise NotFound(
                f"{quote(known.name)} did not play in {quote(tournament.name)}."
            ) from None
        raise
    if (entry := tournament.entrants[place].entry) in workspace.store.contest.withdrawn_entries():
        raise NotFound(f"{quote(entry)} has been withdrawn, so its games are nobody's own.")
    return place


def with_aliases(workspace: Workspace, tournament: Tournament, owner: int | None) -> Tournament:
    labels = public_labels(workspace, tournament)
    if owner is not None:
        labels[tournament.labels[owner]] = tournament.labels[owner]
    return relabelled(tournament, labels)


def provenance_for(
    workspace: Workspace, tournament: Tournament, owner: int | None, has_aliases: bool
) -> Provenance:
    """One bot's export is for its author, who is told nothing of any other entry."""
    is_shared = has_aliases or owner is not None
    own = None if owner is None else tournament.labels[owner]
    return provenance_of(workspace, tournament, has_aliases=is_shared, is_shared=is_shared, own=own)


def for_bots(about: Provenance, labels: Iterable[str]) -> dict[str, Any]:
    """Return a line's fields, with the specs of only the bots that it names."""
    specs = {label: about.specs[label] for label in labels if label in about.specs}
    return fields_of(about) | {"specs": specs}


def load_results_sheet(
    workspace: Workspace, tournament: Tournament, roster: Path | None, adjusts_luck: bool
) -> list[ResultRowDocument]:
    from tournaments.course.results import load_class_results
    from tournaments.course.roster import read_roster

    students = read_roster(roster, workspace.store.contest.logins()).students if roster else []
    warn_if_unfinished(workspace, tournament)
    tally = load_tally(workspace, tournament, adjusts_luck)
    results = load_class_results(
        workspace.store, tournament, tally, roster=students, counts_later_work=True
    )
    about = provenance_of(workspace, tournament)
    shared = shared_cells(tournament.terms, about)
    sheet = []
    for row in results.rows:
        spec = about.specs.get(row.standing.bot) if row.standing else None
        document = ResultRowDocument.of(row, tally.adjusts_luck)
        sheet.append(document.changed(**spec_cells(spec), **shared))
    return sheet


def list_games(workspace: Workspace, request: GameListRequest) -> GameListDocument:
    return GameListDocument(games=list(listed_games(workspace, request)))


def listed_games(workspace: Workspace, request: GameListRequest) -> Iterator[ListedGameDocument]:
    """Yield the id and the outcome of a tournament's games, in schedule order."""
    tournament = find_tournament(workspace, request.name)
    anchor_in(tournament, request.anchor)
    place = None if request.bot is None else tournament.place_of(request.bot)
    seating = tournament.terms.seating
    if seating.is_head_to_head and place is None and request.result in ("win", "loss"):
        raise UsageError(f"A {request.result} is one bot's. Name it with `bot`.")
    for game_id, game in workspace.store.games.packed(tournament):
        summary = game.summary
        seats = [seat for seat, bot in enumerate(summary.seats) if place in (None, bot)]
        outcomes = {seating.outcome(summary, seat) for seat in seats}
        if outcomes and (request.result is None or outcomes & OUTCOMES[request.result]):
            bots = [tournament.bot(number).label for number in summary.seats]
            forfeits = summary.all_forfeits()
            yield ListedGameDocument(id=game_id, **outcome_fields(bots, summary.scores, forfeits))


def write_arrays(
    workspace: Workspace, tournament: Tournament, owner: int | None, out: Path
) -> None:
    from tournaments.files.arrays import write_decisions

    game = build_game(tournament.terms.setup)
    notation = workspace.store.pools.notation(tournament.terms)
    shown = tournament if owner is None else with_aliases(workspace, tournament, owner)
    about = terms_fields(shown.terms) | provenance_for(workspace, shown, owner, False).to_dict()
    text = json.dumps(about | {"bots": shown.labels})
    write_decisions(game, notation, workspace.store.games.packed(tournament), owner, text, out)


def exported_games(
    workspace: Workspace,
    tournament: Tournament,
    owner: int | None,
    access: Access,
    has_luck: bool,
    about: Provenance,
) -> Iterator[ExportedGameDocument]:
    """Yield each game in schedule order; for the `owner` of an entrant, that entrant's games."""
    store = workspace.store
    setup = tournament.terms.setup
    notation = store.pools.notation(tournament.terms)
    naming = naming_game(setup)
    shared = setup_fields(setup) | deck_fields(setup)
    for game_id, game in store.games.packed(tournament):
        summary = game.summary
        own = summary.seats_of(owner)
        if owner is not None and not own:
            continue
        told = range(len(summary.seats)) if access.others_logs else own
        forfeits = forfeits_for(told, summary.all_forfeits())
        bots = [tournament.bot(number).label for number in summary.seats]
        fields = outcome_fields(bots, summary.scores, forfeits) | shared
        fields |= openings_fields(summary.openings) | for_bots(about, bots)
        if access.notes:
            fields["notes"] = {str(number): note for number, note in game.notes.items()}
        if access.messages or own:  # a bot's author may read all that it could hear
            fields |= message_fields(unpack_messages(game.messages))
        if has_luck:
            lucks = [luck_at(summary, seat, tournament.terms.seating) for seat in range(len(bots))]
            adjusted = [round(a - b, 6) for a, b in zip(summary.scores, lucks, strict=True)]
            fields |= {"luck": lucks, "adjusted_scores": adjusted}
        if own:
            fields["output"] = "\n".join(game.outputs[seat] for seat in own if seat in game.outputs)
            outputs = {seat: text for seat, text in game.outputs.items() if seat in own}
            fields |= printed_fields(outputs, game.output_marks)
        if own and access.deals:
            fixture = fixture_again(tournament, game.round, game.slot, summary.seats, summary.deal)
            fields["bot_seeds"] = {str(seat): fixture.bot_seeds[seat] for seat in own}
            fields |= vars(tournament.terms.clock)
        moves = [notation[move] for move in move_ids(game.moves)]
        if naming:
            moves = [move.text for move in read_moves(naming, summary.deal, moves)]
        yield ExportedGameDocument(
            **fields,
            id=game_id,
            round=game.round,
            deal=summary.deal if access.deals else None,
            moves=moves,
            result=summary.result,
        )
        shared.pop("cards", None)


def naming_game(setup: Setup) -> Game | None:
    """Return the game, if it names its moves by the position and is still installed."""
    try:
        game = build_game(setup)
    except ArenaError:
        return None
    return game if game.names_by_position else None


def exported_calls(
    workspace: Workspace,
    tournament: Tournament,
    owner: int | None,
    access: Access,
    about: Provenance,
) -> Iterator[CallDocument]:
    label = None if owner is None else tournament.labels[owner]
    for call in workspace.store.calls.of_tournament(tournament.id).all():
        if access.others_logs or call.get("bot") == label:
            if not access.deals:
                call["deal"] = None
            yield call_document(call, tournament.terms.setup, about)


def call_document(call: dict[str, Any], setup: Setup, about: Provenance) -> CallDocument:
    return CallDocument(**call, **setup_fields(setup), **for_bots(about, [call.get("bot", "")]))
