"""The installed games, as the site's forms offer them."""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

from arena.html.tabletop import web_board
from arena.html.tabletop.faces import card_faces
from arena.html.tabletop.pieces import Face
from arena.service.play.puzzles import MOST_MISSING, offers_puzzles
from arena.service.play.site_seating import (
    FREE_BOTS,
    MOST_SEATS,
    can_seat,
    has_talk_option,
    rungs_of,
)
from bots.catalog import plain_player
from engine.catalog import game_class, game_names, load_game
from engine.errors import ArenaError, NotFound, quote
from engine.game import Game
from tournaments.analysis.exam.positions import Position
from tournaments.ratings.levels import USUAL

FANNED = 3  # cards
LONGEST_WORD = 10  # letters; a longer one would break on a small card


class GameOffer:
    def __init__(self, name: str) -> None:
        game = self.game = load_game(name)
        self.short_title = game.title.partition(":")[0]
        self.blurb = web_board(game).BLURB or game.summary
        self.presets = {
            preset: game.preset_notes.get(preset) or " ".join(load_game(name, preset).departures())
            for preset in [*game.preset_notes, *game.presets]
        }
        """What each is like, in the order to offer them."""
        size = game.size_option()
        self.sizes = range(size.least, min(size.most, MOST_SEATS) + 1) if size else [game.players]
        self.bots = [bot for bot in FREE_BOTS if can_seat(bot, game)]
        self.levels = {} if game.is_cooperative else rungs_of(game)
        """Their titles."""
        self.can_talk = has_talk_option(type(game))
        self.has_puzzles = game.parts.exam() is not None
        self.sought_puzzles: dict[int, Position | None] = {}
        """In a game that ships none. None stands for one that could not be found."""
        self.can_teach = game.parts.policy is not None and bool(game.guide.goal())
        self.usual_bot = USUAL if self.levels else plain_player(game, otherwise="mcts")
        self.usual_preset = next(iter(game.presets))

    @property
    def finds_puzzles(self) -> bool:
        """Whether it ships none, and looking for them has not proved hopeless."""
        sought = list(self.sought_puzzles.values())
        is_hopeless = sought.count(None) >= MOST_MISSING and not any(sought)
        return not (self.has_puzzles or is_hopeless) and offers_puzzles(self.game.name)

    def preset_title(self, preset: str) -> str:
        return self.game.difficulties.get(preset, preset.capitalize())

    def fan(self, day: str) -> list[Face]:
        """Return a few cards of different colours, to stand for the game on one day."""
        chance = random.Random(day)
        faces = [each for each in card_faces(self.game).values() if each.art]
        faces = [each for each in faces if max(map(len, each.title.split())) <= LONGEST_WORD]
        chance.shuffle(faces)
        unlike = {each.art: each for each in faces}.values()
        by_colour = list({each.colour: each for each in unlike}.values())
        return chance.sample(by_colour, min(FANNED, len(by_colour)))


@cache
def offers() -> list[GameOffer]:
    """Return the games that stand alone. A family's are loaded only when someone asks for one."""
    return offers_of(game_names())


def offers_of(names: Sequence[str]) -> list[GameOffer]:
    found = []
    for name in names:
        with suppress(ArenaError):  # another package's game is broken, which `arena games` explains
            found.append(offer_of(name))
    return found


def offer_of(name: str) -> GameOffer:
    try:
        return offer_for(game_class(name))
    except ArenaError:
        raise NotFound(f"There is no game {quote(name)} at this site.") from None


@lru_cache(maxsize=128)
def offer_for(rules: type[Game]) -> GameOffer:
    return GameOffer(rules.name)
