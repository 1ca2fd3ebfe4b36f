"""A tournament's games as JSON values or as CSV rows."""

import csv
from collections.abc import Iterator
from typing import Any, TextIO

from engine.words import printable
from tournaments.store import Store
from tournaments.tournament import Tournament


def exported_games(store: Store, tournament: Tournament) -> Iterator[dict[str, Any]]:
    """Each game in schedule order. `game.deal(deal)` and its moves play it again."""
    labels, notation = tournament.labels, store.notation(tournament.terms)
    for number, played in store.games(tournament):
        outcome = played.outcome
        forfeits = [{"seat": seat, "reason": reason} for seat, reason in outcome.forfeits]
        yield {
            "id": number,
            "round": played.round,
            "deal": outcome.deal,
            "bots": [labels[bot] for bot in outcome.seats],
            "scores": outcome.scores,
            "moves": [notation[move] for move in played.move_ids],
            "forfeit": forfeits[0] if forfeits else None,
            "result": outcome.result,
        }


def write_csv(store: Store, tournament: Tournament, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["id", "round", "deal", "first", "second", "result", "moves", "forfeit"])
    for game in exported_games(store, tournament):
        forfeit = game["forfeit"]
        reason = f"{game['bots'][forfeit['seat']]} {forfeit['reason']}" if forfeit else ""
        writer.writerow(
            [
                *(game[key] for key in ("id", "round", "deal")),
                *map(text_cell, game["bots"]),
                f"{game['scores'][0]:g}",
                len(game["moves"]),
                text_cell(reason),
            ]
        )


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
