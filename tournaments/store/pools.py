"""All the games that were played on the same terms, whatever their tournaments."""

from collections.abc import Sequence

import sqlalchemy
from sqlalchemy import func
from sqlmodel import col, select

from tournaments.levels import link_levels
from tournaments.outcome import Outcome
from tournaments.person import PERSON
from tournaments.store.database import Database
from tournaments.store.rows import (
    GAMES,
    IS_TOURNAMENT,
    OUTCOME,
    stream,
    terms_of,
)
from tournaments.store.tables import (
    RATED,
    BotRow,
    EntrantRow,
    GameRow,
    TournamentRow,
)
from tournaments.tally import Tally
from tournaments.terms import Terms

IS_RATED = IS_TOURNAMENT | ((col(TournamentRow.kind) == RATED) & col(TournamentRow.is_closed))


class Pools:
    def __init__(self, database: Database) -> None:
        self.database = database

    def sizes(self) -> list[tuple[Terms, int]]:
        """The terms of each pool that has games, with how many are stored, most first."""
        with self.database.reading() as session:
            counts = select(TournamentRow.pool, func.count()).join(GameRow).where(IS_RATED)
            counts = counts.group_by(TournamentRow.pool).order_by(func.count().desc())
            return [(terms_of(session, key), games) for key, games in session.exec(counts).all()]

    def tally(self, terms: Terms) -> Tally:
        """All of a pool's games. One that several tournaments played counts once."""
        with self.database.reading() as session:
            counts = IS_RATED & (col(TournamentRow.pool) == terms.key)
            query = select(EntrantRow).join(TournamentRow).where(counts)
            entrants = session.exec(query.order_by(col(EntrantRow.tournament))).all()
            labels = latest_labels(entrants)
            numbers = {identity: number for number, identity in enumerate(labels)}
            bots = {(each.tournament, each.place): numbers[each.bot] for each in entrants}
            tally = Tally(terms, list(labels.values()), list(labels))
            games = sqlalchemy.select(GAMES.c.tournament, GAMES.c.moves, *OUTCOME)
            games = games.join(TournamentRow).where(counts)
            deal, seen = None, set[object]()
            for owner, moves, *fields in stream(session, games.order_by(GAMES.c.deal, GAMES.c.id)):
                game = Outcome(*fields)
                seats = tuple(bots.get((owner, place), place) for place in game.seats)
                if game.deal != deal:
                    deal, seen = game.deal, set()
                if (seats, moves) not in seen:
                    seen.add((seats, moves))
                    tally.add(game._replace(seats=seats))
            people = session.exec(select(BotRow.identity).where(BotRow.kind == PERSON))
            if labels.keys() & set(people):
                link_levels(tally)
            return tally


def latest_labels(entrants: Sequence[EntrantRow]) -> dict[str, str]:
    """Each bot's latest label. Where bots share one, all but the latest get a mark of identity."""
    labels: dict[str, str] = {}
    for entrant in reversed(entrants):
        if entrant.bot not in labels:
            is_taken = entrant.label in labels.values()
            marked = f"{entrant.label}#{entrant.bot[:6]}"
            if entrant.entry and entrant.entry not in labels.values():
                marked = entrant.entry
            labels[entrant.bot] = marked if is_taken else entrant.label
    return labels
