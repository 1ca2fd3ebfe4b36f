"""What an agent can do: begin a game, look, move, resign and read the review."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from arena.documents.play.review import SeatReviewDocument
from arena.service.play.agents.seating import deal_for_agent, other_seats
from arena.service.play.agents.table import AgentTable, Sight
from arena.service.play.endings import Cast
from arena.service.play.review import review_seat
from arena.service.workspace import Workspace
from bots.loading.blueprint import Blueprint
from bots.person import is_agent
from engine.errors import ArenaError, Conflict, Forbidden, NotFound
from engine.game import Game
from tournaments.store.agents import UnfinishedGame as UnfinishedGame

MOST_IN_MEMORY = 32
MOST_UNFINISHED = 20
LONGEST_WAIT = timedelta(days=1)
LOCKS = 64
LAST_ID = 2**31 - 1


class Begun(NamedTuple):
    sight: Sight
    resigned: list[int]
    """The ids of the games that the agent had left for too long, or too many of."""


class AgentRoom:
    """The games that agents began, in any process. Any thread may call any method."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._idle: OrderedDict[int, AgentTable] = OrderedDict()  # the latest to be used is last
        self._moving: set[int] = set()
        self._lock = threading.Lock()  # for those two
        self._game_locks = [threading.Lock() for _ in range(LOCKS)]

    def begin(self, player: Blueprint, game: Game, against: Sequence[str]) -> Begun:
        others = other_seats(game, against)
        stored = deal_for_agent(self._workspace, player, game, others)
        sight = self.look(stored.id)
        return Begun(sight, self._resign_abandoned(player, stored.id))

    def _resign_abandoned(self, player: Blueprint, newest: int) -> list[int]:
        """Otherwise an agent could keep its rating high by never finishing a lost game."""
        too_old = datetime.now(UTC) - LONGEST_WAIT
        resigned = []
        earlier = [each for each in self.unfinished(player) if each.id < newest]
        for later_games, each in enumerate(earlier, 1):
            if later_games >= MOST_UNFINISHED or each.created.replace(tzinfo=UTC) < too_old:
                with suppress(ArenaError):  # its rules have gone, or another server has it
                    resigned.append(self.resign(each.id).id)
        return resigned

    def unfinished(self, player: Blueprint) -> list[UnfinishedGame]:
        return self._workspace.store.agents.unfinished(player.identity)

    def look(self, game_id: int) -> Sight:
        with self._game_lock(game_id):
            table = self._take(game_id)
            return self._put_back(table)

    def move(
        self, game_id: int, text: str, say: str = "", number: int | None = None, ask: str = ""
    ) -> Sight:
        """Make the agent's move, and let the others play. With `number`, only at that decision."""
        with self._only_move_in(game_id), self._game_lock(game_id):
            table = self._take(game_id)
            try:
                move = table.check_move(text, say, number)
                table.check_request(ask)
            except ArenaError:
                self._put_back(table)
                raise
            with explaining_races(game_id):
                table.make_move(move, say, ask)
            return self._put_back(table)

    def resign(self, game_id: int) -> Sight:
        """Give a game up. One that is over stays as it is."""
        with self._game_lock(game_id):
            table = self._take(game_id)
            with explaining_races(game_id):
                table.give_up()
            return self._put_back(table)

    def review(self, game_id: int) -> tuple[Sight, SeatReviewDocument]:
        sight = self.look(game_id)
        if sight.record is None:
            raise Forbidden(f"Game {game_id} is not over. It can be reviewed once it is.")
        seat = sight.view.seat
        return sight, review_seat(sight.record, seat, Cast(seat_names(sight.record.game), seat))

    @contextmanager
    def _only_move_in(self, game_id: int) -> Iterator[None]:
        """A move that waited for another would be made in a position that the agent never saw."""
        with self._lock:
            if game_id in self._moving:
                raise Conflict(
                    f"Another move in game {game_id} is being made, so this one was not. "
                    "Send one at a time, and read each answer first."
                )
            self._moving.add(game_id)
        try:
            yield
        finally:
            with self._lock:
                self._moving.remove(game_id)

    def _game_lock(self, game_id: int) -> threading.Lock:
        return self._game_locks[game_id % LOCKS]

    def _take(self, game_id: int) -> AgentTable:
        """Return a game as it is stored. Unless it is put back, it is read afresh the next time."""
        with self._lock:
            table = self._idle.pop(game_id, None)
        if table and table.is_current:
            return table
        stored = self._workspace.store.games.find(game_id) if 0 < game_id <= LAST_ID else None
        if stored is None or not any(map(is_agent, stored.bots)):
            raise NotFound(
                f"No game that `new_game` began has the id {game_id}. "
                "`list_games` has your unfinished ones."
            )
        with explaining_races(game_id):
            return AgentTable(self._workspace, stored)

    def _put_back(self, table: AgentTable) -> Sight:
        sight = table.sight()
        with self._lock:
            self._idle[table.id] = table
            if len(self._idle) > MOST_IN_MEMORY:
                self._idle.popitem(last=False)  # built-in bots hold no processes to end
        return sight


@contextmanager
def explaining_races(game_id: int) -> Iterator[None]:
    try:
        yield
    except Conflict:
        raise Conflict(
            f"Game {game_id} has just gone on in another server, so this call changed nothing. "
            "Call `view` to see the position."
        ) from None


def seat_names(game: Game) -> list[str]:
    """Return what an agent is told to call the players: by seat, as moves and messages do."""
    return [f"Seat {seat}" for seat in range(game.players)]
