"""Rules of thumb for each game, compiled so that search can play out with them."""

from functools import lru_cache
from pkgutil import resolve_name

from bots.base import Bot
from bots.heuristic.policy import Policy
from engine.game import Game
from engine.move import Move
from engine.view import View

POLICIES = {"mmoist": "bots.heuristic.mmoist:LabHead"}


@lru_cache(maxsize=16)
def policy_for(game: Game) -> Policy | None:
    """The game's playout policy, if it has one."""
    if game.name not in POLICIES:
        return None
    policy: Policy = resolve_name(POLICIES[game.name])(game)
    return policy


class HeuristicBot(Bot):
    """Plays by rules of thumb, with no search."""

    games = tuple(POLICIES)

    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        policy = policy_for(view.game)
        assert policy is not None
        # A policy reads nothing hidden, so any sample gives the same move.
        return policy.choose(view.sample(0))
