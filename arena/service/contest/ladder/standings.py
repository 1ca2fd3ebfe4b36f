"""The standings of a contest's ladder and final: stored as they are fitted, and shown by alias."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any

from arena.documents.contest.settings import LadderDocument, LadderRowDocument, State
from arena.documents.rules import terms_fields
from arena.documents.tournaments.standings import StandingsDocument, standings_fields
from arena.service.progress import Controls
from arena.service.visibility import Viewer, access_for
from arena.service.workspace import Workspace
from engine.errors import NotFound
from tournaments.ladder.movement import Weeks, last_weeks_order, movements, with_this_week
from tournaments.ladder.pairing import PLACING_DEALS, is_settled
from tournaments.ladder.tally import clearly_placed, close_calls, deals_in
from tournaments.ratings.standings import Standing
from tournaments.schedule.contest import ContestTerms, Settings
from tournaments.schedule.fixtures import game_count
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament

if TYPE_CHECKING:
    from tournaments.ladder.run import LadderFit

UNPLAYED = Standing.unplayed("").to_dict()


@dataclass(frozen=True)
class StoredStandings:
    """Standings as they are stored. Every field is a JSON value."""

    games: int = 0
    first_move_elo: float = 0.0
    is_adjusted: bool = False
    keys: Mapping[str, str] = field(default_factory=dict)
    """What each is rated as, by a version's name and number, or by a house bot's label."""
    rows: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    crosstable: Mapping[str, dict[str, float]] = field(default_factory=dict)
    is_resting: bool = False
    weeks: Weeks = field(default_factory=dict)

    def rung(self, spec: str, shown_as: str, terms: Terms) -> LadderRowDocument:
        """Return a version's row, with nothing in it that could say whose it is."""
        row = self.rows.get(self.keys.get(spec, ""), UNPLAYED)
        version = spec.rpartition("@")[2] if "@" in spec else None
        status = "new" if deals_in(row["games"], terms) < PLACING_DEALS else "provisional"
        own: dict[str, Any] = {
            "bot": shown_as,
            "forfeit_reasons": [],
            "version": version,
            "status": status,
        }
        return LadderRowDocument(**row | own)


def load_standings(workspace: Workspace, tournament: int | None) -> StoredStandings:
    return (
        StoredStandings(**(workspace.store.ladders.board(tournament) or {}))
        if tournament
        else StoredStandings()
    )


def save_board(
    workspace: Workspace,
    tournament: int,
    standings: StandingsDocument,
    keys: Mapping[str, str],
    is_resting: bool = False,
    weeks: Weeks | None = None,
) -> None:
    rows = {row.bot: row.to_dict() for row in standings.standings}
    figures = standings.games, standings.first_move_elo, standings.is_adjusted
    board = StoredStandings(*figures, keys, rows, standings.crosstable, is_resting, weeks or {})
    workspace.store.ladders.save_board(tournament, vars(board))


def save_ladder(
    workspace: Workspace, contest: ContestTerms, fit: LadderFit, is_resting: bool
) -> None:
    fields = standings_fields(fit.standings)
    fields["crosstable"] = among(fields["crosstable"], {key: key for key in fit.current})
    terms, standings = contest.conditions.terms, StandingsDocument(**fields)
    owners = {
        fit.keys.get(each.spec): each.name
        for each in workspace.store.ladders.ranked_entries(terms.setup.name)
    }
    placed = (row for row in standings.standings if deals_in(row.games, terms) >= PLACING_DEALS)
    order = [owners[row.bot] for row in placed if row.bot in owners]
    weeks = with_this_week(load_standings(workspace, contest.ladder).weeks, today(contest), order)
    save_board(workspace, contest.ladder, standings, fit.keys, is_resting, weeks)


def today(contest: ContestTerms) -> date:
    return contest.settings.local(datetime.now(UTC)).date()


def save_final(workspace: Workspace, final: Tournament, standings: StandingsDocument) -> None:
    assert final.id is not None
    keys = {bot.entry or bot.label: bot.label for bot in final.entrants}
    save_board(workspace, final.id, standings, keys)


def among(
    crosstable: Mapping[str, Mapping[str, float]], names: Mapping[str, str]
) -> dict[str, dict[str, float]]:
    """Return the part of a crosstable that is between some bots, under other names."""
    return {
        names[bot]: {names[other]: score for other, score in row.items() if other in names}
        for bot, row in crosstable.items()
        if bot in names
    }


def public_fields(
    board: StoredStandings, shown_as: Mapping[str, str], terms: Terms
) -> dict[str, Any]:
    """Return the standings of some versions, each under the name that the public knows."""
    rows = [board.rung(spec, name, terms) for spec, name in shown_as.items()]
    rows.sort(key=lambda row: (row.elo is None, -(row.elo or 0), row.bot))
    names = {board.keys[spec]: name for spec, name in shown_as.items() if spec in board.keys}
    return {
        **terms_fields(terms),
        "games": board.games,
        "first_move_elo": board.first_move_elo,
        "standings": rows,
        "crosstable": among(board.crosstable, names),
        "close_calls": close_calls(rows),
        "is_adjusted": board.is_adjusted,
        "has_people": False,
        "has_first_move": terms.seating.is_head_to_head,
    }


def settled(rows: Sequence[LadderRowDocument], bots: Collection[str]) -> list[LadderRowDocument]:
    return [
        row.model_copy(update={"status": "settled"}) if row.bot in bots else row for row in rows
    ]


def ladder_document(workspace: Workspace, contest: ContestTerms) -> LadderDocument:
    """Return the house bots and each entry's latest version, best first."""
    terms, settings = contest.conditions.terms, contest.settings
    entries = workspace.store.ladders.entries(terms.setup.name)
    shown_as = {bot.label: bot.label for bot in contest.conditions.house_bots}
    shown_as |= {each.spec: each.alias for each in entries if each.alias and each.is_ranked}
    board = load_standings(workspace, contest.ladder)
    fields = public_fields(board, shown_as, terms)
    rows, apart = fields["standings"], clearly_placed(fields["standings"])
    done = {row.bot for row in rows if is_settled(deals_in(row.games, terms), row.bot in apart)}
    aliases = {each.name: each.alias or "" for each in entries}
    before = [aliases.get(name, "") for name in last_weeks_order(board.weeks, today(contest))]
    moved = movements(before, [row.bot for row in rows if row.version and row.status != "new"])
    fields["standings"] = [
        row.model_copy(update={"movement": moved.get(row.bot)}) for row in settled(rows, done)
    ]
    has_news = any(each.spec not in board.keys for each in entries)
    is_resting = (board.is_resting and not has_news) or not entries or settings.is_final_due
    return LadderDocument(**fields, title=settings.title, state=state_of(settings, is_resting))


def state_of(settings: Settings, is_resting: bool) -> State:
    if settings.paused:
        return "paused"
    return "resting" if is_resting else "playing"


def show_ladder(workspace: Workspace, final: bool = False) -> LadderDocument:
    contest = workspace.store.terms.read()
    return final_document(workspace, contest) if final else ladder_document(workspace, contest)


def load_final(workspace: Workspace, contest: ContestTerms) -> Tournament | None:
    """Return the final's tournament, unless it is still to be drawn, or has been deleted."""
    tournaments, name = workspace.store.tournaments, contest.settings.final
    return tournaments.named(name) if name and name in tournaments.names() else None


def last_finished_final(workspace: Workspace) -> Tournament | None:
    for each in reversed(workspace.store.tournaments.listings()):
        final = each.tournament
        is_finished = final.is_closed and each.games == game_count(final)
        if is_finished and load_standings(workspace, final.id).keys:  # only a final has a board
            return final
    return None


def final_board(workspace: Workspace, final: Tournament) -> StoredStandings:
    """Return a final's board. One that 0.2.0 stored may still count a withdrawn version."""
    from arena.service.tournaments.appeals import rated_again

    board = load_standings(workspace, final.id)
    if final.is_closed and board.rows.keys() - set(final.counted):
        rated_again(workspace, final, None, Controls())
        return load_standings(workspace, final.id)
    return board


def final_document(workspace: Workspace, contest: ContestTerms) -> LadderDocument:
    settings, final = contest.settings, load_final(workspace, contest)
    state = state_of(settings, is_resting=False) if settings.is_final_due else "finished"
    if final is None:
        if not settings.is_final_due:
            raise NotFound("The final has not been started.")
        fields = public_fields(StoredStandings(), {}, contest.conditions.terms)
        return LadderDocument(**fields, title=settings.title, state=state)
    accounts = workspace.store.accounts.all()
    aliases = {each.name: each.alias for each in accounts}
    organisers = {each.name for each in accounts if each.is_organiser}
    counted = set(final.counted)
    shown_as = {
        bot.entry or bot.label: aliases[bot.owner] if bot.entry else bot.label
        for bot in final.entrants
        if bot.label in counted and bot.owner not in organisers
    }
    fields = public_fields(final_board(workspace, final), shown_as, final.terms)
    if not settings.is_final_due:
        fields["standings"] = settled(fields["standings"], set(shown_as.values()))
    return LadderDocument(
        **fields,
        title=settings.title,
        state=state,
        scheduled=game_count(final),
        seed_hash=final.seed_hash,
        seed=final.seed if access_for(Viewer.STRANGER, final).seed else None,
    )
