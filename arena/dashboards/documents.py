"""What `--json` prints. Programs rely on these keys: add more, but change none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from bots.loading.loader import default_line_up
from engine.catalog import departures
from tournaments.files.game_files import deck_fields, first_forfeit, rules_fields
from tournaments.schedule.fixtures import game_count

if TYPE_CHECKING:
    from engine.game import Game, Setup
    from tournaments.record import Record
    from tournaments.ratings.standings import Standing, Standings
    from tournaments.store import Listing
    from tournaments.schedule.terms import Terms
    from tournaments.schedule.tournament import Tournament

Document = dict[str, Any]


def rules(of: Setup) -> Document:
    return {
        "game": of.name,
        "rules_version": of.version,
        "options": dict(of.options),
        "deck": of.deck.origin if of.deck else None,
        "departures": departures(of),
    }


def terms(of: Terms) -> Document:
    return {
        **rules(of.setup),
        "move_time": of.move_time,
        "seating": of.seating,
        "partners": [bot.label for bot in of.partners],
    }


def standings(of: Standings) -> Document:
    return {
        **terms(of.terms),
        "games": of.games,
        "first_move_elo": rounded(of.first_move_elo),
        "standings": [standing(row) for row in of.rows],
        "crosstable": rounded(of.crosstable),
        "close_calls": [rounded(asdict(each)) for each in of.close_calls],
    }


def standing(of: Standing) -> Document:
    line = asdict(of)
    line.update(line.pop("teamwork") or {})
    line.update(line.pop("cross_play") or {})
    return {key: rounded(value) for key, value in line.items()}


def rounded(value: Any) -> Any:
    """Without the last digits, which depend on the order in which games were added up."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    return round(value, 7) + 0.0 if isinstance(value, float) else value


def tournament(of: Tournament, results: Standings) -> Document:
    return {
        "name": of.name,
        "deals": of.deals,
        "scheduled": game_count(of),
        "seed_hash": of.seed_hash,
        "seed": of.seed if of.is_closed else None,
        **standings(results),
        "close_calls": [
            rounded(asdict(each)) | {"more_deals": each.more_deals(of.deals)}
            for each in results.close_calls
        ],
    }


def leaderboard(results: Standings, others: Sequence[tuple[Terms, int]]) -> Document:
    pools = [{**terms(each), "games": games} for each, games in others]
    return {**standings(results), "other_pools": pools}


def listing(of: Listing) -> Document:
    return {
        "name": of.name,
        **terms(of.terms),
        "created": of.created.isoformat(),
        "games": of.games,
        "scheduled": of.scheduled,
        "ratings": rounded(of.ratings),
    }


def game(of: Game) -> Document:
    return {
        "name": of.name,
        "title": of.title,
        "summary": of.summary,
        "players": of.players,
        "is_cooperative": of.is_cooperative,
        "options": dict(of.options),
        "departures": departures(of.setup),
        "presets": {name: dict(options) for name, options in of.presets.items()},
        "bots": default_line_up(of),
    }


def rulebook(of: Game) -> Document:
    return {**game(of), "chapters": [asdict(chapter) for chapter in of.rulebook()]}


def record(of: Record, names: Sequence[str]) -> Document:
    forfeits = [asdict(each) for each in of.forfeits]
    return {
        **rules_fields(of.game.setup),
        "departures": departures(of.game.setup),
        "deal": of.seed,
        "bots": names,
        "scores": of.scores,
        "moves": [move.text for move in of.moves],
        "forfeit": first_forfeit(forfeits),
        "forfeits": forfeits,
        "result": of.result,
        "notes": of.notes,
        **deck_fields(of.game.setup),
    }
