"""The standings of a ladder or a final, stored as they are fitted so that showing them is cheap."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from arena.documents.tournaments.standings import StandingsDocument
from arena.documents.tournaments.tournament import TournamentDocument
from arena.service.progress import Controls, Progress
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.results import load_results, load_tally
from arena.service.workspace import Workspace
from engine.errors import ArenaError
from tournaments.ladder.fitter import LadderFitter
from tournaments.ladder.movement import Weeks
from tournaments.ratings.standings import CloseCall, Standing
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import Amendment
from tournaments.store.contest.boards import BoardLine

UNPLAYED = Standing.unplayed("").to_dict()


@dataclass(frozen=True)
class BoardHead:
    """The figures that are no one bot's. Every field is a JSON value."""

    games: int = 0
    repeated_games: int = 0
    first_move_elo: float = 0.0
    first_move_margin: float | None = None
    dispersion: float | None = None
    """Of a ladder's games. Its final is forecast from this, and from its workers."""
    workers: int | None = None
    is_adjusted: bool = False
    close_calls: Sequence[dict[str, Any]] | None = None
    """Between those who were listed at the fit. Release 0.2.0 stored none."""
    is_resting: bool = False
    weeks: Weeks = field(default_factory=dict)
    scheduled: int | None = None
    """While a final is played, its latest forecast, with the seconds that are left."""
    seconds_left: float | None = None


@dataclass(frozen=True)
class StoredRows:
    """Some bots' rows. Bots go by their keys, which are not for the public."""

    keys: Mapping[str, str]
    """What each is rated as, by a version's name and number, or by a house bot's label."""
    rows: Mapping[str, dict[str, Any]]
    crosstable: Mapping[str, dict[str, float]]

    @classmethod
    def of(cls, lines: Sequence[BoardLine]) -> Self:
        return cls(
            keys={line.name: line.key for line in lines},
            rows={line.key: line.row for line in lines},
            crosstable={line.key: line.against for line in lines},
        )

    def row(self, name: str) -> dict[str, Any]:
        """Return the row of a version, such as `ada@2`, or of a house bot."""
        return self.rows.get(self.keys.get(name, ""), UNPLAYED)


def as_stored(close_calls: Sequence[CloseCall]) -> list[dict[str, Any]]:
    return [call.model_dump(exclude={"more_deals"}) for call in close_calls]


def load_head(workspace: Workspace, tournament: int | None) -> BoardHead:
    return BoardHead(**workspace.store.boards.head(tournament))


def load_standings(
    workspace: Workspace, tournament: int | None, names: Collection[str] | None = None
) -> StoredRows:
    """Return the rows of these versions and house bots, or of all."""
    return StoredRows.of(workspace.store.boards.lines(tournament, names))


def load_board(
    workspace: Workspace, tournament: int | None, names: Collection[str] | None = None
) -> tuple[BoardHead, StoredRows]:
    head, lines = workspace.store.boards.read(tournament, names)
    return BoardHead(**head), StoredRows.of(lines)


def save_final(
    workspace: Workspace,
    final: Tournament,
    results: StandingsDocument,
    progress: Progress | None = None,
) -> None:
    assert final.id is not None
    head = BoardHead(
        games=results.games,
        repeated_games=results.repeated_games,
        first_move_elo=results.first_move_elo,
        first_move_margin=results.first_move_margin,
        scheduled=progress.scheduled if progress else None,
        seconds_left=progress.seconds_left if progress else None,
        is_adjusted=results.is_adjusted,
        close_calls=as_stored(results.close_calls),
    )
    names = {bot.label: bot.entry or bot.label for bot in final.entrants}
    lines = [
        BoardLine(names[row.bot], row.bot, row.to_dict(), results.crosstable[row.bot])
        for row in results.standings
    ]
    workspace.store.boards.save(final.id, vars(head), lines, is_whole=True)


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

    stored = load_head(workspace, tournament.id)
    is_final = workspace.store.boards.exists(tournament.id)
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


def load_ladder_board(
    workspace: Workspace, contest: ContestTerms, listed: Collection[str]
) -> tuple[BoardHead, StoredRows]:
    """`listed` are the versions and the house bots that are to be shown."""
    head, stored = load_board(workspace, contest.ladder, listed)
    if head.close_calls is not None or not head.games:
        return head, stored
    terms = contest.conditions.terms
    fitter = LadderFitter(workspace.store, contest.ladder, terms, head.is_adjusted)
    fitter.catch_up()
    close_calls = fitter.fit(stored.keys, stored.keys).standings.close_calls
    return add_close_calls(workspace, contest.ladder, head, close_calls), stored


def load_final_board(workspace: Workspace, final: Tournament) -> tuple[BoardHead, StoredRows]:
    assert final.id is not None
    head, stored = load_board(workspace, final.id)
    counts_a_withdrawn_version = bool(stored.rows.keys() - set(final.counted))
    if final.is_closed and counts_a_withdrawn_version:
        rate_again(workspace, final, None, Controls())
        return load_board(workspace, final.id)
    if head.close_calls is not None or not head.games:
        return head, stored
    fitted = load_tally(workspace, final, head.is_adjusted).standings()
    return add_close_calls(workspace, final.id, head, fitted.close_calls), stored


def add_close_calls(
    workspace: Workspace, tournament: int, head: BoardHead, close_calls: Sequence[CloseCall]
) -> BoardHead:
    calls = as_stored(close_calls)
    with suppress(ArenaError):  # a database that cannot be written can still be shown
        workspace.store.boards.change_head(tournament, {"close_calls": calls}, replaces=False)
    return replace(head, close_calls=calls)
