"""Rules of thumb for each game, compiled so that search can play out with them."""

from functools import lru_cache
from pkgutil import resolve_name
from typing import Literal

from bots.base import Bot
from bots.heuristic.policy import Policy
from engine.game import Game
from engine.move import Move
from engine.view import View

POLICIES = {
    "mmoist": "bots.heuristic.mmoist:LabHead",
    "open-science": "bots.heuristic.open_science.colleague:Colleague",
}


@lru_cache(maxsize=16)
def policy_for(game: Game, **style: bool) -> Policy | None:
    """The game's playout policy, if it has one."""
    if game.name not in POLICIES:
        return None
    policy: Policy = resolve_name(POLICIES[game.name])(game, **style)
    return policy


class HeuristicBot(Bot):
    """Plays by rules of thumb, with no search.

    In Open Science, `publish=restricted` never publishes Open, to show what openness is worth.
    `publish=always-open` does so whenever it may, even if a deck charges for that.
    """

    games = tuple(POLICIES)

    def __init__(self, publish: Literal["open", "restricted", "always-open"] = "open") -> None:
        self.style = {}
        if publish == "restricted":
            self.games, self.style = ("open-science",), {"publishes_open": False}
        elif publish == "always-open":
            self.games, self.style = ("open-science",), {"weighs_up": False}

    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        policy = policy_for(view.game, **self.style)
        assert policy is not None
        # A policy reads nothing hidden, so any sample gives the same move.
        return policy.choose(view.sample(0))
