"""Gives fingerprints to the games with no chance that release 0.2.0 stored without them."""

import sqlalchemy
from sqlmodel import Session, col, select

from engine.catalog import build_game
from tournaments.record import fingerprint, move_ids
from tournaments.store.pool_rows import notation_of, terms_of
from tournaments.store.pool_sums import forget
from tournaments.store.rows import GAMES
from tournaments.store.schema.sums import LadderSumRow
from tournaments.store.schema.tournaments import PoolRow, TournamentRow

GAMES_AT_ONCE = 2000
SET_FINGERPRINT = GAMES.update().where(GAMES.c.id == sqlalchemy.bindparam("game"))


def mark_old_repeats(session: Session) -> None:
    """The sums of those pools, and of their ladders, are dropped, to be added up again."""
    for pool in session.exec(select(PoolRow.key)).all():
        if lacks_chance(session, pool):
            owners = select(TournamentRow.id).where(TournamentRow.pool == pool)
            add_fingerprints(session, GAMES.c.tournament.in_(owners), notation_of(session, pool))
            forget(session, pool)
            of_ladders = col(LadderSumRow.tournament).in_(owners)
            session.connection().execute(sqlalchemy.delete(LadderSumRow).where(of_ladders))


def lacks_chance(session: Session, pool: str) -> bool:
    setup = terms_of(session, pool).setup
    try:
        return not build_game(setup).has_chance
    except Exception:  # a plug-in that is gone or broken must not keep the database from opening
        return False


def add_fingerprints(
    session: Session, which: sqlalchemy.ColumnElement[bool], notation: list[str]
) -> None:
    query = sqlalchemy.select(*GAMES.c["id", "moves", "scores", "forfeits"]).where(which)
    query = query.order_by(GAMES.c.id).limit(GAMES_AT_ONCE)
    connection = session.connection()
    last = 0
    while games := connection.execute(query.where(GAMES.c.id > last)).all():
        rows = []
        for game in games:
            moves = [notation[move] for move in move_ids(game.moves)]
            forfeited = [seat for seat, _, _ in game.forfeits]
            scores = [float(score) for score in game.scores]
            rows.append({"game": game.id, "fingerprint": fingerprint(moves, scores, forfeited)})
        connection.execute(SET_FINGERPRINT, rows)
        last = games[-1].id
