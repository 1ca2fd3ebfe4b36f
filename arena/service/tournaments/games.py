"""Looks up games that were played, in the database or in a file."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.documents.tournaments.games import (
    GameDocument,
    MatchDocument,
    RecordDocument,
    message_fields,
    openings_fields,
    outcome_fields,
    printed_fields,
    setup_fields,
)
from arena.requests.play import LAST, GameRequest
from arena.service.command_line import command
from arena.service.visibility import EVERYTHING, Access, Viewer, access_for, within
from bots.person import PERSON, is_agent
from engine.catalog import departures
from engine.errors import Forbidden, NotFound, UsageError, quote, unknown
from engine.stand_in import StandIn
from tournaments.files.game_files import GameInFile, deck_fields, game_from, read_game_file
from tournaments.record import Record, distinct_names
from tournaments.schedule.seeds import single_bot_seed

if TYPE_CHECKING:
    from arena.service.workspace import Workspace
    from tournaments.store.games import StoredGame


@dataclass(frozen=True)
class FinishedGame:
    """A game that its viewer may step through."""

    record: Record
    names: list[str]
    people: Sequence[int] = ()
    """The seats that people held."""
    access: Access = EVERYTHING
    bot_seeds: Mapping[int, int] = field(default_factory=dict)
    """By seat, for the viewer's own bots."""

    def seat_of(self, who: str) -> int:
        """Return the seat that a name or a number stands for."""
        seats = {name.casefold(): seat for seat, name in enumerate(self.names)}
        seats |= {str(seat): seat for seat in range(len(self.names))}
        if who.casefold() not in seats:
            raise unknown("seat", who, seats)
        return seats[who.casefold()]

    def fields(self) -> dict[str, Any]:
        record = self.record
        setup = self.record.game.setup
        return {
            **setup_fields(setup),
            **outcome_fields(self.names, record.scores, record.forfeits),
            **deck_fields(setup),
            "departures": departures(setup),
            "deal": record.seed if self.access.deals else None,
            "moves": [move.text for move in record.moves],
            **openings_fields(record.openings),
            "result": record.result,
            "notes": {str(number): note for number, note in record.notes.items()},
            **(message_fields(record.messages) if self.access.messages else {}),
            **printed_fields(record.outputs, record.output_marks),
        }

    def document(self) -> GameDocument:
        return GameDocument(**self.fields())


def show_game(workspace: Workspace, request: GameRequest) -> GameDocument:
    return find_game(workspace, request).document()


def find_game(workspace: Workspace, request: GameRequest) -> FinishedGame:
    source = request.source
    if given := game_in_hand(source, request.to):
        return FinishedGame(given.record, distinct_names(given.labels))
    if request.to is not None:
        from arena.service.remote.games import fetch_game

        played = fetch_game(request.to, source, request.within)
        seats = list(played.bot_seeds)
        return FinishedGame(played.record, played.labels, seats, bot_seeds=played.bot_seeds)
    is_id = source.isdecimal() or source == LAST
    if not is_id and os.path.isfile(source):  # noqa: PTH113  (never raises)
        found = read_game_file(Path(source), request.within)
        return FinishedGame(found.record, distinct_names(found.labels))
    if request.within != LAST:
        raise UsageError("A second id is for choosing among a file's games. Give one id.")
    stored = stored_game(workspace, source)
    game = shown_to(Viewer.PLAYER, stored, workspace)
    outputs = workspace.store.games.outputs(stored.id)  # whoever has the database has them all
    return replace(game, record=replace(game.record, outputs=outputs))


def game_in_hand(source: str, site: str | None) -> GameInFile | None:
    """Return the game if it was given as a `Record` or a document, and not by an id or a path."""
    if not isinstance(source, StandIn):
        return None
    if site is not None:
        raise UsageError("That game is here already, so no site need be asked. Leave `to` out.")
    given: Record | RecordDocument = source.value
    if isinstance(given, Record):
        if not given.scores:
            raise UsageError("That record is of an unfinished game.")
        labels = [f"Seat {seat}" for seat in range(given.game.players)]
        return GameInFile(None, given, labels, single_bot_seeds(given), None)
    game = game_from(given.to_dict(), given.cards)._replace(id=None)
    if isinstance(given, MatchDocument):
        return game._replace(bot_seeds=single_bot_seeds(game.record), clock=given.clock)
    return game


def single_bot_seeds(record: Record) -> dict[int, int]:
    return {seat: single_bot_seed(record.seed, seat) for seat in range(record.game.players)}


def stored_game(workspace: Workspace, game_id: str) -> StoredGame:
    is_last = game_id.casefold() == LAST
    if not (is_last or (game_id.isdecimal() and len(game_id) < 10)):
        raise UsageError(f"{quote(game_id)} is not a game's id, `last`, or a file of games.")
    game = workspace.store.games.find(None if is_last else int(game_id))
    if game is None:
        advice = "`arena tournament show --games` lists ids."
        raise NotFound(f"There is no game {game_id}.").with_command_advice(advice)
    return game


def shown_to(viewer: Viewer, game: StoredGame, workspace: Workspace) -> FinishedGame:
    """Return what a viewer may see of a stored game, or raise `Forbidden`."""
    is_over = bool(game.record.scores)
    access = access_for(viewer, game.tournament, is_over)
    if not is_over:
        error = Forbidden(f"Game {game.id} is unfinished, so its cards are still secret.")
        if workspace.store.site_tables.code_of(game.id):
            raise error
        if any(map(is_agent, game.bots)):
            raise error.with_command_advice("Its agent can finish or resign it, in `arena mcp`.")
        resume = command("play", "--resume", db=workspace.db)
        raise error.with_command_advice(f"Finish it with: {resume}")
    if not access.cards:
        raise Forbidden(f"The cards of game {game.id} are secret from a {viewer}.")
    record = within(access, game.record)
    people = [seat for seat, bot in enumerate(game.bots) if bot.kind == PERSON]
    return FinishedGame(record, game.names, people, access)
