"""The standings of a ladder or a final, stored as they are fitted so that showing them is cheap."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from arena.documents.tournaments.standings import StandingsDocument
from arena.documents.tournaments.tournament import TournamentDocument
from arena.service.progress import Controls, Progress
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.results import load_results, load_tally
from arena.service.workspace import Workspace
from engine.errors import ArenaError
from tournaments.ladder.movement import Weeks
from tournaments.ladder.tally import LadderTally
from tournaments.ratings.standings import CloseCall, Standing
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import Amendment

UNPLAYED = Standing.unplayed("").to_dict()


@dataclass(frozen=True)
class StoredStandings:
    """Every field is a JSON value. Bots go by their keys, which are not for the public."""

    games: int = 0
    first_move_elo: float = 0.0
    first_move_margin: float | None = None
    dispersion: float | None = None
    """Of a ladder's games. Its final is forecast from this, and from its workers."""
    workers: int | None = None
    is_adjusted: bool = False
    keys: Mapping[str, str] = field(default_factory=dict)
    """What each is rated as, by a version's name and number, or by a house bot's label."""
    rows: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    crosstable: Mapping[str, dict[str, float]] = field(default_factory=dict)
    close_calls: Sequence[dict[str, Any]] | None = None
    """Between those who were listed at the fit. Release 0.2.0 stored none."""
    is_resting: bool = False
    weeks: Weeks = field(default_factory=dict)
    scheduled: int | None = None
    """While a final is played, its latest forecast, with the seconds that are left."""
    seconds_left: float | None = None

    def row(self, name: str) -> dict[str, Any]:
        """Return the row of a version, such as `ada@2`, or of a house bot."""
        return self.rows.get(self.keys.get(name, ""), UNPLAYED)


def as_stored(close_calls: Sequence[CloseCall]) -> list[dict[str, Any]]:
    return [call.model_dump(exclude={"more_deals"}) for call in close_calls]


def load_standings(workspace: Workspace, tournament: int | None) -> StoredStandings:
    fields = workspace.store.ladders.standings(tournament) if tournament else None
    stored = StoredStandings(**fields or {})
    weeks = {
        # Release 0.2.0 stored a week as a list, best first.
        monday: {name: place for place, name in enumerate(places, 1)}
        if isinstance(places, list)
        else places
        for monday, places in stored.weeks.items()
    }
    return replace(stored, weeks=weeks)


def save_standings(workspace: Workspace, tournament: int, standings: StoredStandings) -> None:
    workspace.store.ladders.save_standings(tournament, vars(standings))


def save_final(
    workspace: Workspace,
    final: Tournament,
    results: StandingsDocument,
    progress: Progress | None = None,
) -> None:
    assert final.id is not None
    standings = StoredStandings(
        games=results.games,
        first_move_elo=results.first_move_elo,
        first_move_margin=results.first_move_margin,
        scheduled=progress.scheduled if progress else None,
        seconds_left=progress.seconds_left if progress else None,
        is_adjusted=results.is_adjusted,
        keys={bot.entry or bot.label: bot.label for bot in final.entrants},
        rows={row.bot: row.to_dict() for row in results.standings},
        crosstable=results.crosstable,
        close_calls=as_stored(results.close_calls),
    )
    save_standings(workspace, final.id, standings)


def new_amendment(
    workspace: Workspace, tournament: Tournament, kind: str, label: str, made_by: str, reason: str
) -> Amendment:
    """Return the note of a change that is about to be made, with the standings as they are."""
    tally = load_tally(workspace, tournament, tournament.rates_by_luck(None))
    before = [row.to_dict() for row in tally.standings().rows]
    return Amendment(kind, label, made_by, reason, before)


def rate_again(
    workspace: Workspace, tournament: Tournament, asked: bool | None, controls: Controls[Progress]
) -> TournamentDocument:
    """Store a tournament's new ratings, on the site too if it is a final, and return them."""
    from tournaments.runner.run import save_ratings  # showing standings needs no runner

    stored = load_standings(workspace, tournament.id)
    is_final = bool(stored.keys)
    adjusts_luck = settle_luck(
        workspace, tournament, stored.is_adjusted if is_final else asked, controls
    )
    tally = load_tally(workspace, tournament, adjusts_luck)
    save_ratings(workspace.store, tournament, tally)
    results = load_results(workspace, tournament, tally, None)
    if is_final:
        save_final(workspace, tournament, results)
    return results


# Standings that release 0.2.0 stored are brought up to date when they are first shown.


def load_ladder_standings(
    workspace: Workspace, contest: ContestTerms, listed: Collection[str]
) -> StoredStandings:
    """`listed` are the versions and the house bots that are to be shown."""
    stored = load_standings(workspace, contest.ladder)
    if stored.close_calls is not None or not stored.games:
        return stored
    ladder, keys = workspace.store.ladders.read(contest.ladder)
    games = workspace.store.games.summaries(ladder)
    tally = LadderTally.of(contest.conditions.terms, keys, games, stored.is_adjusted)
    fitted = tally.standings({key for name, key in stored.keys.items() if name in listed})
    return add_close_calls(workspace, contest.ladder, stored, fitted.close_calls)


def load_final_standings(workspace: Workspace, final: Tournament) -> StoredStandings:
    assert final.id is not None
    stored = load_standings(workspace, final.id)
    counts_a_withdrawn_version = bool(stored.rows.keys() - set(final.counted))
    if final.is_closed and counts_a_withdrawn_version:
        rate_again(workspace, final, None, Controls())
        return load_standings(workspace, final.id)
    if stored.close_calls is not None or not stored.games:
        return stored
    fitted = load_tally(workspace, final, stored.is_adjusted).standings()
    return add_close_calls(workspace, final.id, stored, fitted.close_calls)


def add_close_calls(
    workspace: Workspace, tournament: int, stored: StoredStandings, close_calls: Sequence[CloseCall]
) -> StoredStandings:
    calls = as_stored(close_calls)
    with suppress(ArenaError):  # a database that cannot be written can still be shown
        workspace.store.ladders.fill_in_standings(tournament, {"close_calls": calls})
    return replace(stored, close_calls=calls)
