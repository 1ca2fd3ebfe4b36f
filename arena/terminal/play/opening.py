"""The questions that `arena play` begins with."""

from dataclasses import dataclass

from arena.service.play.puzzles import offers_puzzles
from arena.terminal.play.lines import pick
from engine.catalog import departures, game_classes, load_game
from engine.game import Game
from tournaments.defaults import DEFAULT_GAME
from tournaments.ratings.levels import GENTLEST, LEVELS, TITLES, USUAL, load_level_ratings

GUIDED = "guided"
PUZZLES = "puzzles"


@dataclass(frozen=True)
class Wish:
    game: str
    preset: str | None = None
    opponent: str | None = None
    is_guided: bool = False
    is_puzzles: bool = False


def ask_what_to_play(is_newcomer: bool) -> Wish:
    """Ask for a game, and then a way to play it. Enter gives a newcomer the guided game."""
    games = {each.name: each.summary for each in game_classes()}
    game = load_game(pick("Which game?", games, DEFAULT_GAME))
    ways = presets_of(game) if game.is_cooperative else levels_of(game)
    usual = next(iter(ways)) if game.is_cooperative else USUAL
    if game.guide.goal():
        ways[GUIDED] = "Learn as you play: the gentlest game, with a lesson at each step."
        usual = GUIDED if is_newcomer else usual
    if offers_puzzles(game.name):
        ways[PUZZLES] = "Find the best move in a position."
    way = pick("How hard a game?" if game.is_cooperative else "Against which level?", ways, usual)
    if way == PUZZLES:
        return Wish(game.name, is_puzzles=True)
    if way == GUIDED:
        return gentlest(type(game))
    return Wish(game.name, preset=way) if game.is_cooperative else Wish(game.name, opponent=way)


def gentlest(game: type[Game]) -> Wish:
    """Return the guided game."""
    if game.is_cooperative:
        return Wish(game.name, preset=next(iter(game.difficulties), None), is_guided=True)
    return Wish(game.name, opponent=GENTLEST, is_guided=True)


def levels_of(game: Game) -> dict[str, str]:
    ratings = load_level_ratings(game.name)
    return {
        level: f"{TITLES[level]}, rated {ratings.elo_of(level)}" if ratings else TITLES[level]
        for level in LEVELS
    }


def presets_of(game: Game) -> dict[str, str]:
    """Return a line on each preset. The difficulties come first."""
    lines = {}
    for preset in dict.fromkeys([*game.difficulties, *game.preset_notes, *game.presets]):
        note = game.preset_notes.get(preset)
        note = note or " ".join(departures(load_game(game.name, preset).setup))
        title = game.difficulties.get(preset)
        lines[preset] = f"{title}. {note}" if title else note or "The authors' rules."
    return lines
