"""The installed games, as the site's forms offer them."""

from contextlib import suppress
from functools import cache

from arena.html.tabletop import web_board
from arena.service.play.site_seating import FREE_BOTS
from bots.catalog import can_play
from engine.catalog import game_names, load_game
from engine.errors import ArenaError
from tournaments.ratings.levels import USUAL

NEED_A_MODEL = ("ml", "champion")


class GameOffer:
    def __init__(self, name: str) -> None:
        game = self.game = load_game(name)
        self.board = web_board(game)
        self.presets = {
            preset: "; ".join(load_game(name, preset).departures()) for preset in game.presets
        }
        """What each changes."""
        size = game.size_option()
        self.sizes = range(size.least, size.most + 1) if size else [game.players]
        self.bots = [bot for bot in FREE_BOTS if can_play(bot, game)]
        if not game.parts.models():
            self.bots = [bot for bot in self.bots if bot not in NEED_A_MODEL]
        has_policy = game.parts.policy is not None
        self.has_levels = has_policy and not game.is_cooperative
        self.has_puzzles = game.parts.exam() is not None
        self.can_teach = has_policy and bool(game.guide.goal())
        plain_bot = "heuristic" if has_policy else "mcts"
        self.usual_bot = USUAL if self.has_levels else plain_bot
        self.gentle_bot = "easy" if self.has_levels else plain_bot


@cache
def offers() -> list[GameOffer]:
    found = []
    for name in game_names():
        with suppress(ArenaError):  # another package's game is broken, which `arena games` explains
            found.append(GameOffer(name))
    return found
