"""Answers a bot's requests for one move. It is given the seat's view, and never the truth."""

import json
from collections import OrderedDict
from math import inf
from random import Random
from time import sleep
from typing import Any

import msgspec

from bots.forward.playouts import mean_scores
from bots.forward.requests import BY_TYPE, AnyRequest, Clock, Play, Playouts, Sample
from bots.heuristic import policy_for
from bots.heuristic.policy import Policy
from bots.time_control import TimeControl
from engine.errors import ArenaError, UsageError
from engine.naming import read_move
from engine.state import State
from engine.view import View

MOST_POSITIONS = 5000
LONGEST_ERROR = 400


class ForwardModel:
    def __init__(
        self, view: View, seeds: Random, clock: TimeControl | None, allows_heuristic: bool
    ) -> None:
        self.view = view
        self.seeds = seeds
        """One for each request that has none of its own."""
        self.clock = clock
        self.allows_heuristic = allows_heuristic
        self._positions: OrderedDict[int, State] = OrderedDict()  # longest unused first
        self._made = 0

    def respond(self, fields: dict[str, Any], spent: float) -> bytes:
        """Return the line that answers an untrusted request, once the move has taken so long."""
        try:
            request = msgspec.convert(fields, BY_TYPE[fields["type"]], strict=False)
            response = self._answer(request, spent)
        except (msgspec.ValidationError, ArenaError, UnicodeError) as error:
            response = members(error=str(error)[:LONGEST_ERROR])
        return f'{{"type": "response", {response}}}\n'.encode()

    def _answer(self, request: AnyRequest, spent: float) -> str:
        match request:
            case Playouts():
                return self._play_out(request, spent)
            case Sample():
                return self._keep(self.view.sample(self._seed(request.seed)), request.view)
            case Play():
                state = self._position(request.position).copy()
                for move in request.moves:
                    state.play(move)
                return self._keep(state, request.view)
            case Clock():
                return self._tell_time(spent)

    def _play_out(self, request: Playouts, spent: float) -> str:
        start = self.view if request.position is None else self._position(request.position)
        moves = start.moves if isinstance(start, View) else start.moves()
        if request.moves is not None:
            moves = tuple(read_move(self.view.game, moves, each) for each in request.moves)
        # Past its clock the bot forfeits, so no more work is done for it.
        seconds_left = self.clock.longest_move - spent if self.clock else inf
        scores, count = mean_scores(
            start,
            moves,
            self.view.seat,
            policy=self._policy(request.policy),
            count=request.count,
            seed=self._seed(request.seed),
            wanted_seconds=inf if request.seconds is None else request.seconds,
            most_seconds=seconds_left,
            pause=give_way,
        )
        return members(scores=scores, count=count)

    def _policy(self, name: str) -> Policy | None:
        if name == "random":
            return None
        if not self.allows_heuristic:
            raise UsageError("The built-in bots are barred here, so the policy must be random.")
        policy = policy_for(self.view.game)
        if policy is None:
            raise UsageError("This game has no heuristic, so the policy must be random.")
        return policy

    def _seed(self, given: int | None) -> int:
        return self.seeds.getrandbits(64) if given is None else given

    def _position(self, number: int) -> State:
        if number not in self._positions:
            raise UsageError(
                f"There is no such position. The {MOST_POSITIONS:,} that were used last are kept, "
                "until you answer with your move."
            )
        self._positions.move_to_end(number)
        return self._positions[number]

    def _keep(self, state: State, viewer: int | None) -> str:
        """Number a position, and describe it."""
        if viewer is not None and not 0 <= viewer < state.players:
            raise UsageError(f"view must be a seat, from 0 to {state.players - 1}.")
        self._made += 1
        self._positions[self._made] = state
        if len(self._positions) > MOST_POSITIONS:
            self._positions.popitem(last=False)
        response = members(
            position=self._made,
            is_over=state.is_over,
            to_move=state.to_move,
            moves=[move.text for move in state.moves()],
            scores=state.scores() if state.is_over else None,
        )
        if viewer is None:
            return response
        return f'{response}, "view": {state.view(viewer).to_json()}'

    def _tell_time(self, spent: float) -> str:
        if self.clock is None:
            return members(time_left=None, reserve_left=None)
        time_left = max(0.0, self.clock.move_time - spent)
        return members(time_left=time_left, reserve_left=self.clock.after(spent).reserve)


def give_way() -> None:
    """Let Ctrl-C and the site's other threads in, which compiled code does not."""
    sleep(0)


def members(**fields: object) -> str:
    """Return a JSON object without its braces, so that a view's own JSON can be set beside it."""
    return json.dumps(fields)[1:-1]
