"""A tournament as a web page."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rich.console import Console

from arena.dashboards import sprt, stages
from arena.dashboards.standings import interval_of, places_of, too_close
from arena.dashboards.replay import ReplayCursor
from arena.report import render
from engine.catalog import build_game, departures
from engine.errors import ArenaError
from tournaments.schedule.formats import STAGED
from tournaments.record import score_line
from tournaments.schedule.fixtures import game_count
from tournaments.ratings.standings import Standings
from tournaments.store import Store
from tournaments.ratings.tally import Tally
from tournaments.schedule.terms import DUEL
from tournaments.schedule.tournament import Tournament

SAMPLE = 6  # games in the viewer
CHECKPOINTS = 24
LINES = 8  # bots in the chart


def page(store: Store, tournament: Tournament, anchor: tuple[str, float] | None) -> str:
    history, sample, tally = survey(store, tournament)
    standings, setup = tally.standings(anchor), tournament.terms.setup
    by_elo = tournament.terms.seating != "mixed"
    intervals = [interval_of(row, by_elo) for row in standings.rows]
    is_open = tournament.is_open_contest
    try:
        chapters = build_game(setup).rulebook()
        games = [] if tournament.has_secret_deals else [frames(store, n, is_open) for n in sample]
    except ArenaError:  # results outlive the rules that they were played by
        chapters, games = [], []
    return render(
        "tournament.html",
        title=tournament.name,
        tournament=tournament,
        standings=standings,
        scheduled=game_count(tournament),
        by_elo=by_elo,
        is_duel=tournament.terms.seating == DUEL,
        rows=list(zip(standings.rows, intervals, strict=True)),
        places=places_of(standings),
        scale=scale_of([end for interval in intervals for end in interval or ()]),
        heat=scale_of([score for row in standings.crosstable.values() for score in row.values()]),
        too_close=list(too_close(standings, tournament)),
        course=course(store, tournament, tally.pairs()),
        chart=chart(history, standings, anchor),
        departures=departures(setup),
        seed=None if is_open else tournament.seed,
        chapters=chapters,
        games=games,
    )


def survey(store: Store, tournament: Tournament) -> tuple[list[Standings], list[int], Tally]:
    """In one pass: the standings as games came in, a spread of games' ids, and the whole tally."""
    tally, history = Tally.of(tournament), []
    sample: list[int] = []
    total = store.count_games(tournament)
    step, stride = max(2, total // CHECKPOINTS // 2 * 2), max(1, total // SAMPLE) | 1
    for place, (number, played) in enumerate(store.games(tournament)):
        tally.add(played.outcome)
        if place % stride == 0 and len(sample) < SAMPLE:
            sample.append(number)
        if tally.games % step == 0 or tally.games == total:
            history.append(tally.standings())
    return history, sample, tally


def scale_of(values: list[float]) -> tuple[float, float]:
    """Where a scale starts, and its length."""
    low, high = min(values, default=0.0), max(values, default=0.0)
    return (low, high - low) if low < high else (low - 0.5, 1.0)


def course(store: Store, tournament: Tournament, pairs: list[int]) -> list[str]:
    """The bracket, the Swiss table or the test, as the terminal shows it."""
    console = Console(file=io.StringIO(), width=90, record=True, markup=False)
    if tournament.format in STAGED:
        console.print(stages.stages(tournament, store.stages(tournament)))
    if tournament.sprt:
        console.print(sprt.judgement(tournament.sprt, pairs, tournament.labels[0]))
    return console.export_text().splitlines()


def chart(
    history: list[Standings], final: Standings, anchor: tuple[str, float] | None
) -> dict[str, Any]:
    def values(standings: Standings) -> dict[str, float]:
        is_mixed = final.terms.seating == "mixed"
        found = {row.bot: row.mean_score if is_mixed else row.elo for row in standings.rows}
        shift = anchor[1] - (found[anchor[0]] or anchor[1]) if anchor else 0
        return {bot: value + shift for bot, value in found.items() if value is not None}

    steps = [(each.games, values(each)) for each in history]
    lines = {
        row.bot: [(games, found[row.bot]) for games, found in steps if row.bot in found]
        for row in final.rows[:LINES]
    }
    return {"lines": lines, "scale": scale_of([y for line in lines.values() for _, y in line])}


def frames(store: Store, number: int, hides_notes: bool) -> dict[str, Any]:
    game = store.singles.game(str(number))
    record = replace(game.record, notes={}) if hides_notes else game.record
    reel = ReplayCursor(record, game.names, None, 0)

    def steps() -> Iterator[dict[str, Any]]:
        for state in reel.steps:
            position = state.game.guide.position(state.view(max(state.to_move, 0)), game.names)
            news = [line.strip() for line in (*reel.news(), *reel.ending())]
            yield {"caption": reel.caption(), "news": news, "position": position}
            reel.move(1)

    title = f"Game {number}: {score_line(game.names, game.record.scores)}"
    return {"title": title, "steps": list(steps())}
