"""Keeps the index of each entrant's games in step with the games, in the same transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select, text

from tournaments.record import GameSummary, PackedGame
from tournaments.schedule.seating import SEATINGS, Seating
from tournaments.schedule.tournament import Tournament
from tournaments.store.rows import ENTRANTS, GAMES, game_fields
from tournaments.store.schema import Row
from tournaments.store.schema.base import LADDER, TOURNAMENT

PLAYED = Row.metadata.tables["played"]
MEETINGS = Row.metadata.tables["meeting"]
PRINTOUTS = Row.metadata.tables["printout"]
TOURNAMENTS = Row.metadata.tables["tournament"]
POOLS = Row.metadata.tables["pool"]
GAMES_A_BATCH = 20_000
SUMS = "won", "drawn", "lost", "forfeited", "score"
ADD_TO_MEETING = text(
    f"INSERT INTO meeting (tournament, place, others, {', '.join(SUMS)}) "
    f"VALUES (:tournament, :place, :others, {', '.join(f':{each}' for each in SUMS)}) "
    "ON CONFLICT (tournament, place, others) DO UPDATE SET "
    + ", ".join(f"{each} = meeting.{each} + excluded.{each}" for each in SUMS)
)


def add_games(
    connection: Connection, tournament: Tournament, games: Sequence[PackedGame], is_ladder: bool
) -> None:
    """Store a tournament's games, and index them."""
    assert tournament.id is not None
    rows = [{"tournament": tournament.id, **game_fields(game)} for game in games]
    is_contest = is_ladder or tournament.is_contest
    if not (is_contest or any(game.outputs for game in games)):
        connection.execute(GAMES.insert(), rows)
        return
    last = connection.scalar(select(func.max(GAMES.c.id))) or 0  # writers take turns
    connection.execute(GAMES.insert(), rows)
    ids = connection.scalars(select(GAMES.c.id).where(GAMES.c.id > last).order_by(GAMES.c.id))
    new = list(zip(ids, games, strict=True))
    printed = [(number, game.summary.seats, game.outputs) for number, game in new]
    add_printouts(connection, tournament.id, printed)
    if is_contest:
        summaries = [(number, game.summary) for number, game in new]
        add_played(connection, tournament.id, tournament.terms.seating, summaries)


def index_every_tournament(connection: Connection) -> None:
    query = select(TOURNAMENTS.c.id).where(TOURNAMENTS.c.kind.in_((TOURNAMENT, LADDER)))
    for number in connection.scalars(query).all():
        index_stored_games(connection, number)


def index_stored_games(connection: Connection, tournament: int) -> None:
    """Index a tournament afresh, from its games."""
    for table in PLAYED, MEETINGS, PRINTOUTS:
        connection.execute(delete(table).where(table.c.tournament == tournament))
    pool = select(POOLS.c.seating).join(TOURNAMENTS).where(TOURNAMENTS.c.id == tournament)
    seating = SEATINGS[connection.scalars(pool).one()]
    entries = select(func.count(ENTRANTS.c.entry)).where(ENTRANTS.c.tournament == tournament)
    is_contest = bool(connection.scalar(entries))
    games = select(*GAMES.c["id", "seats", "outputs"]).where(GAMES.c.tournament == tournament)
    if is_contest:
        games = games.add_columns(*GAMES.c["scores", "forfeits", "result"])
    for rows in connection.execute(games.execution_options(yield_per=GAMES_A_BATCH)).partitions():
        add_printouts(connection, tournament, (row[:3] for row in rows))
        if is_contest:
            summaries = (
                (number, GameSummary(0, seats, scores, forfeits, result, (), ()))
                for number, seats, _, scores, forfeits, result in rows
            )
            add_played(connection, tournament, seating, summaries)


def add_printouts(connection: Connection, tournament: int, games: Iterable[Sequence[Any]]) -> None:
    """Each game is its id, its seats and its outputs."""
    rows = {
        (tournament, seats[int(seat)], number)
        for number, seats, outputs in games
        for seat in outputs
        if seats[int(seat)] >= 0
    }
    insert(connection, PRINTOUTS, sorted(rows))


def add_played(
    connection: Connection,
    tournament: int,
    seating: Seating,
    games: Iterable[tuple[int, GameSummary]],
) -> None:
    played = []
    meetings: defaultdict[tuple[int, str], dict[str, float]] = defaultdict(
        lambda: dict.fromkeys(SUMS, 0)
    )
    for number, game in games:
        for place in set(game.seats):
            if place < 0:
                continue
            seat = seat_of(game, place)
            others = others_key([*game.seats[:seat], *game.seats[seat + 1 :]])
            outcome = seating.outcome(game, seat)
            played.append((tournament, place, number, others, outcome))
            scores = {others: game.scores[seat]}
            if seating.has_tables:  # which seldom recur, so each rival is added up by itself
                scores = {
                    str(rival): result for rival, result in results_against(game, place).items()
                }
                scores[""] = game.scores[seat]
            for key, score in scores.items():
                sums = meetings[place, key]
                sums[outcome] += 1
                sums["score"] += score
    insert(connection, PLAYED, sorted(played))
    rows = [
        {"tournament": tournament, "place": place, "others": others, **sums}
        for (place, others), sums in meetings.items()
    ]
    if rows:
        connection.execute(ADD_TO_MEETING, rows)


def insert(connection: Connection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Insert plain rows through the driver, which is several times quicker."""
    if rows:
        mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
        marks = ", ".join([mark] * len(rows[0]))
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({marks})", list(rows))


def seat_of(game: GameSummary, place: int) -> int:
    """Return the seat by which an entrant's game is told: one that forfeited, or else its first."""
    forfeit = game.forfeit_at(game.seats_of(place)) if game.forfeits else None
    return forfeit.seat if forfeit else game.seats.index(place)


def results_against(game: GameSummary, place: int) -> dict[int, float]:
    """Return an entrant's result against each rival, from 0 to 1, over any seats that each has."""
    results = defaultdict(list)
    for one, other, result in game.pair_results():
        first = game.seats[one]
        second = game.seats[other]
        if first == place != second:
            results[second].append(result)
        elif second == place != first:
            results[first].append(1 - result)
    return {rival: fmean(each) for rival, each in results.items()}


def others_key(places: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(places))))


def places_in(others: str) -> list[int]:
    return [int(place) for place in others.split(",") if place]
