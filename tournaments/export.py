"""A tournament's games as JSON values or as CSV rows."""

import csv
from collections.abc import Iterator
from typing import Any, TextIO

from engine.words import printable
from tournaments.game_files import deck_fields, first_forfeit, rules_fields
from tournaments.store import Store
from tournaments.terms import DUEL
from tournaments.tournament import Tournament


def exported_games(
    store: Store, tournament: Tournament, only: int | None = None
) -> Iterator[dict[str, Any]]:
    """Each game in schedule order. `game.deal(deal)` and its moves play it again.

    For `only` one entrant, its own games, with what it printed and nobody else's errors.
    """
    notation, setup = store.notation(tournament.terms), tournament.terms.setup
    deck = deck_fields(setup)
    for number, played in store.games(tournament):
        outcome = played.outcome
        own = [seat for seat, bot in enumerate(outcome.seats) if only in (None, bot)]
        if not own:
            continue
        forfeits = [
            {"seat": seat, "reason": reason if seat in own else "forfeited", "after": after}
            for seat, reason, after in outcome.forfeits
        ]
        output = "\n".join(played.outputs[seat] for seat in own if seat in played.outputs)
        yield {
            "id": number,
            "round": played.round,
            "deal": None if only is not None and tournament.has_secret_deals else outcome.deal,
            "bots": [tournament.bot(bot).label for bot in outcome.seats],
            "scores": outcome.scores,
            "moves": [notation[move] for move in played.ids_in(played.moves)],
            "forfeit": first_forfeit(forfeits),
            "forfeits": forfeits,
            "result": outcome.result,
            **rules_fields(setup),
            # A note does not say whose it is, and may give away a strategy.
            **({"notes": played.notes} if only is None else {"output": output}),
            **deck,
        }
        deck.pop("cards", None)


def write_csv(store: Store, tournament: Tournament, out: TextIO, only: int | None = None) -> None:
    """A duel has a `first`, a `second` and the first's `result`; a group has each seat's score."""
    is_duel, seats = tournament.terms.seating == DUEL, range(tournament.terms.players)
    bots = ["first", "second"] if is_duel else [f"seat_{seat}" for seat in seats]
    scores = ["result"] if is_duel else [f"score_{seat}" for seat in seats]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [
            "id",
            "round",
            "deal",
            *bots,
            *scores,
            "moves",
            "forfeit",
            *["output"] * (only is not None),
        ]
    )
    for game in exported_games(store, tournament, only):
        reasons = [f"{game['bots'][each['seat']]} {each['reason']}" for each in game["forfeits"]]
        writer.writerow(
            [
                *(game[key] for key in ("id", "round", "deal")),
                *map(text_cell, game["bots"]),
                *(f"{score:g}" for score in game["scores"][: len(scores)]),
                len(game["moves"]),
                text_cell("; ".join(reasons)),
                *([text_cell(game["output"])] if only is not None else []),
            ]
        )


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
