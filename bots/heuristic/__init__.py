"""Rules of thumb for each game, compiled so that search can play out with them."""

from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name
from typing import Literal

from bots.base import PickingBot
from bots.heuristic.policy import Policy
from engine.errors import UsageError
from engine.game import Game
from engine.state import State


@lru_cache(maxsize=16)
def policy_for(game: Game, style: str | None = None) -> Policy | None:
    """Return the game's playout policy, if it has one, and has it in this style."""
    parts = game.parts
    arguments = {} if style is None else parts.policy_styles.get(style)
    if parts.policy is None or arguments is None:
        return None
    policy: Policy = resolve_name(parts.policy)(game, **arguments)
    return policy


def required_policy(game: Game, bot_name: str, style: str | None = None) -> Policy:
    """Return the policy of a bot that cannot play without one."""
    policy = policy_for(game, style)
    if policy is None:
        spec = bot_name if style is None else f"{bot_name}:publish={style}"
        raise UsageError(
            f"{spec!r} does not play {game.name}. Choose another `game`, or another bot."
        )
    return policy


class HeuristicBot(PickingBot):
    """Plays by rules of thumb, with no search.

    In Open Science, `publish=restricted` never publishes Open, to show what openness is worth.
    `publish=always-open` does so whenever it may, even if a deck charges for that.
    """

    def __init__(self, publish: Literal["open", "restricted", "always-open"] = "open") -> None:
        self.style = None if publish == "open" else publish

    def start(self, game: Game, seat: int) -> None:
        required_policy(game, "heuristic", self.style)

    def picker(self, game: Game) -> Callable[[State], int]:
        return required_policy(game, "heuristic", self.style).pick
