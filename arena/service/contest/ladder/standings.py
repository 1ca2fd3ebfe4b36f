"""A contest's ladder and final, as the public sees them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any

from arena.documents.contest.settings import LadderDocument, LadderRowDocument, State
from arena.documents.rules import terms_fields
from arena.service.contest.ladder.stored import (
    BoardHead,
    StoredRows,
    as_stored,
    load_final_board,
    load_head,
    load_ladder_board,
    load_standings,
)
from arena.service.visibility import Viewer, access_for, load_public_names, without_reasons
from arena.service.workspace import Workspace
from engine.errors import NotFound
from tournaments.ladder.movement import (
    last_weeks_places,
    movements,
    places_by_owner,
    with_this_week,
)
from tournaments.ladder.tally import clearly_placed, deals_in
from tournaments.ratings.levels import USUAL_ELO
from tournaments.ratings.standings import CloseCall
from tournaments.schedule.contest import ContestTerms, Settings
from tournaments.schedule.fixtures import game_count
from tournaments.schedule.pairing import PLACING_DEALS, deals_to_settle
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament

if TYPE_CHECKING:
    from tournaments.ladder.fitter import LadderFit
    from tournaments.store.contest.ladders import LadderEntry

GAMES_TO_GO_BY = 100  # of a ladder, for the forecast of its final


def public_row(stored: StoredRows, name: str, shown_as: str, terms: Terms) -> LadderRowDocument:
    """Return the row of a version or a house bot, with nothing in it that says whose it is."""
    row = stored.row(name)
    own = {
        "bot": shown_as,
        "version": name.rpartition("@")[2] if "@" in name else None,
        "status": "new" if deals_in(row["games"], terms) < PLACING_DEALS else "provisional",
    }
    return without_reasons(LadderRowDocument.model_validate(row | own))


def public_rows(
    stored: StoredRows, shown_as: Mapping[str, str], terms: Terms
) -> list[LadderRowDocument]:
    """Return the rows best first. Equals go by their public names, which give nothing away."""
    rows = [public_row(stored, name, public, terms) for name, public in shown_as.items()]
    return sorted(rows, key=lambda row: (row.elo is None, row.pool, -(row.elo or 0), row.bot))


def public_standings(
    head: BoardHead,
    stored: StoredRows,
    shown_as: Mapping[str, str],
    terms: Terms,
    title: str,
    state: State,
) -> LadderDocument:
    """`shown_as` has the public name of each version and house bot that is listed."""
    names = {stored.keys[name]: public for name, public in shown_as.items() if name in stored.keys}
    crosstable = {
        names[key]: {names[other]: score for other, score in scores.items() if other in names}
        for key, scores in stored.crosstable.items()
        if key in names
    }
    close_calls = [
        CloseCall(**call).changed(above=names[call["above"]], below=names[call["below"]])
        for call in head.close_calls or ()
        if call["above"] in names and call["below"] in names
    ]
    repeats: dict[str, Any] = {"repeated_games": head.repeated_games} if head.repeated_games else {}
    return LadderDocument(
        **terms_fields(terms),
        **repeats,
        games=head.games,
        first_move_elo=head.first_move_elo,
        first_move_margin=head.first_move_margin,
        standings=public_rows(stored, shown_as, terms),
        crosstable=crosstable,
        close_calls=close_calls,
        is_adjusted=head.is_adjusted,
        has_people=False,
        title=title,
        state=state,
    )


# The ladder


def save_ladder(
    workspace: Workspace,
    contest: ContestTerms,
    fit: LadderFit,
    ranked: Sequence[LadderEntry],
    workers: int,
) -> None:
    fitted = fit.standings
    names = load_public_names(workspace, [each.spec for each in ranked])
    rows = public_rows(StoredRows.of(fit.lines), names, contest.conditions.terms)
    places = ladder_places(rows, ranked, names)
    head = BoardHead(
        games=fitted.games,
        repeated_games=fitted.repeated_games,
        first_move_elo=fitted.first_move_elo,
        first_move_margin=fitted.first_move_margin,
        dispersion=fitted.dispersion if fitted.games >= GAMES_TO_GO_BY else None,
        is_adjusted=fitted.is_adjusted,
        workers=workers,
        close_calls=as_stored(fitted.close_calls),
        weeks=with_this_week(load_head(workspace, contest.ladder).weeks, today(contest), places),
    )
    workspace.store.boards.save(contest.ladder, vars(head), fit.lines, is_whole=False)


def ladder_places(
    rows: Sequence[LadderRowDocument], entries: Sequence[LadderEntry], names: Mapping[str, str]
) -> dict[str, int]:
    """Return the places that the table shows, by owner."""
    owners = {names[each.spec]: each.name for each in entries}
    return places_by_owner([row for row in rows if row.has_place], owners)


def today(contest: ContestTerms) -> date:
    return contest.settings.local(datetime.now(UTC)).date()


def load_ladder(workspace: Workspace, contest: ContestTerms) -> LadderDocument:
    """Return the house bots and each entry's latest version, best first."""
    terms = contest.conditions.terms
    settings = contest.settings
    entries = workspace.store.ladders.entries(terms.setup.name)
    ranked = [each for each in entries if each.is_ranked]
    names = load_public_names(workspace, [each.spec for each in ranked])
    shown_as = {label: label for label in contest.conditions.house_labels} | names
    head, stored = load_ladder_board(workspace, contest, shown_as)
    unranked = load_standings(workspace, contest.ladder, {e.spec for e in entries} - names.keys())
    has_news = any(e.spec not in stored.keys and e.spec not in unranked.keys for e in entries)
    is_resting = (head.is_resting and not has_news) or not entries or settings.is_final_due
    state = state_of(settings, is_resting)
    ladder = public_standings(head, stored, shown_as, terms, settings.title, state)

    apart = clearly_placed(ladder.standings, ladder.close_calls)
    last_week = last_weeks_places(head.weeks, today(contest))
    moved = movements(last_week, ladder_places(ladder.standings, ranked, names))
    movement = {names[each.spec]: moved.get(each.name) for each in ranked}
    rows = []
    for row in ladder.standings:
        is_done = deals_in(row.games, terms) >= deals_to_settle(row.bot in apart)
        status = "settled" if is_done else row.status
        rows.append(row.changed(status=status, movement=movement.get(row.bot)))
    return ladder.changed(standings=rows)


def state_of(settings: Settings, is_resting: bool) -> State:
    if settings.paused:
        return "paused"
    return "resting" if is_resting else "playing"


def show_ladder(workspace: Workspace, final: bool = False) -> LadderDocument:
    contest = workspace.store.terms.read()
    return load_final(workspace, contest) if final else load_ladder(workspace, contest)


# The final


def find_final(workspace: Workspace, contest: ContestTerms) -> Tournament | None:
    """Return the final's tournament, unless it is still to be drawn, or has been deleted."""
    tournaments = workspace.store.tournaments
    name = contest.settings.final
    return tournaments.named(name) if name and name in tournaments.names() else None


def last_finished_final(workspace: Workspace) -> Tournament | None:
    for each in reversed(workspace.store.tournaments.listings()):
        final = each.tournament
        is_finished = final.is_closed and each.games == game_count(final)
        if is_finished and workspace.store.boards.exists(final.id):  # only a final has one
            return final
    return None


def load_final(workspace: Workspace, contest: ContestTerms) -> LadderDocument:
    settings = contest.settings
    final = find_final(workspace, contest)
    state = state_of(settings, is_resting=False) if settings.is_final_due else "finished"
    if final is None:
        if not settings.is_final_due:
            raise NotFound("The final has not been started.")
        terms = contest.conditions.terms
        return public_standings(BoardHead(), StoredRows.of([]), {}, terms, settings.title, state)
    names = load_public_names(workspace, [bot.entry for bot in final.entrants])
    organisers = {each.name for each in workspace.store.accounts.all() if each.is_organiser}
    counted = set(final.counted)
    shown_as = {
        bot.entry or bot.label: names[bot.entry] if bot.entry else bot.label
        for bot in final.entrants
        if bot.label in counted and bot.owner not in organisers
    }
    head, stored = load_final_board(workspace, final)
    shown = public_standings(head, stored, shown_as, final.terms, settings.title, state)
    rows = on_the_ladders_scale(shown.standings, anchor=final.entrants[0].label)
    return shown.changed(
        standings=rows
        if settings.is_final_due
        else [row.changed(status="settled") for row in rows],
        scheduled=(final.open_goal and head.scheduled) or game_count(final),
        seconds_left=head.seconds_left if settings.is_final_due else None,
        goal=str(final.goal or ""),
        is_open_ended=final.open_goal is not None,
        seed_hash=final.seed_hash,
        seed=final.seed if access_for(Viewer.STRANGER, final).seed else None,
    )


def on_the_ladders_scale(rows: list[LadderRowDocument], anchor: str) -> list[LadderRowDocument]:
    """Return a final's rows with the anchor at 1500. Release 0.2.0 put their mean there."""
    held = next((row for row in rows if row.bot == anchor and not row.version), None)
    if held is None or held.elo is None:
        return rows
    shift = USUAL_ELO - held.elo
    return [row.shifted(shift) if row.pool == held.pool else row for row in rows]
