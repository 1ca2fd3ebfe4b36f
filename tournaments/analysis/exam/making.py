"""Finds positions in which the choice matters, and a deep search is sure of it."""

import random
from collections import Counter
from collections.abc import Generator
from functools import partial
from itertools import count
from statistics import median

from bots.appraisal import appraise_each, mean_gap
from bots.catalog import can_play
from bots.loading.loader import load_bot
from bots.ml import network_for
from engine.catalog import build_game
from engine.errors import ArenaError
from engine.game import Game, Setup
from engine.view import View
from tournaments.analysis.exam.positions import Position
from tournaments.referee.referee import Referee
from tournaments.runner.dispatcher import Dispatcher
from tournaments.schedule.seeds import derive

ROUNDS = 2  # of the table, which a network plays before it judges
# at the hidden cards: to pick a position, and then to judge it
FIRST_GUESSES = 16
GUESSES = 200
MATTERS = 0.02  # a move counts as a best one unless it loses this much of the winning chance
SURE = 3.0  # and this many standard errors
MOST_MOVES = 40
TRIES_A_GAME = 3
LARGEST_SHARE = 1 / 3  # of an exam, for one kind of decision
PATIENCE = 200  # games in a row that give nothing


def positions_for(game: Game, seed: str, workers: int) -> Generator[Position, None, None]:
    """Yield positions without end, each from a game of its own. Any first few are a fair mix."""
    kinds: Counter[str] = Counter()
    wasted = 0
    deals = (derive(seed, "exam", number) for number in count())
    with Dispatcher(workers) as dispatcher:
        for position in dispatcher.map(partial(position_from, game.setup), deals):
            wasted += 1
            is_common = position and kinds[position.kind] >= 2 + LARGEST_SHARE * kinds.total()
            if position and (not is_common or wasted > PATIENCE / 10):
                kinds[position.kind] += 1
                wasted = 0
                yield position
            elif wasted > PATIENCE:
                raise ArenaError(
                    f"In {PATIENCE} games under these rules, no choice clearly changed the chance "
                    "of winning. Try rules that make the game closer."
                )


def position_from(setup: Setup, deal: int) -> Position | None:
    """Play a deal between built-in bots, and return one of its decisions, if any will do."""
    game = build_game(setup)
    rng = random.Random(deal)
    bots = [load_bot(rng.choice(players_of(game))) for _ in range(game.players)]
    record = Referee(game, bots, deal).run()
    views = [step.view(step.to_move) for step in record.steps()[:-1]]
    choices = [
        (number, view)
        for number, view in enumerate(views)
        if may_matter(view) and not (number and ends_a_shortcut(views[number - 1], view))
    ]
    for number, view in rng.sample(choices, min(TRIES_A_GAME, len(choices))):
        if found := judged(view, derive(deal, number)):
            return Position(deal, [move.text for move in record.moves[:number]], *found)
    return None


def players_of(game: Game) -> list[str]:
    """Return strong and careless bots, so that no one style reaches all the positions."""
    if not can_play("heuristic", game):
        return ["random", "mcts:sims=50"]
    learned = ["ml", "ml"] if network_for(game, None) else []
    return ["casual", "casual:whims=0.3", "heuristic", *learned]


def may_matter(view: View) -> bool:
    """Rule out, at a glance, routine steps and most of the games that are already decided."""
    if not 1 < len(view.moves) <= MOST_MOVES or view.game.guide.routine(view):
        return False
    if network := network_for(view.game, None):
        chances = [network.chance(value) for value in network.weigh(view).values()]
        return max(chances) - median(chances) >= MATTERS / 2
    return True


def ends_a_shortcut(before: View, view: View) -> bool:
    """Whether a table would have settled this with the choice before, as it does a paper."""
    shortcuts = view.game.guide.shortcuts(before)
    return any(each.moves[-1] in view.moves for each in shortcuts)


def judged(view: View, seed: int) -> tuple[float, dict[str, float]] | None:
    """Return the best move's chance and what each move loses, or None if that is not clear."""
    if not clear_losses(view, FIRST_GUESSES, seed, errors=1):
        return None
    # The best of many looks too good on the guesses that picked it, so these are new ones.
    return clear_losses(view, GUESSES, derive(seed, "again"), errors=SURE)


def clear_losses(
    view: View, guesses: int, seed: int, errors: float
) -> tuple[float, dict[str, float]] | None:
    """As `judged`. All but one move, or two thirds of them, must be surely worse than the best."""
    found = sorted(appraise_each(view, view.moves, guesses, seed, ROUNDS), key=lambda a: -a.chance)
    losses = {}
    for each in found:
        gap, error = mean_gap(found[0].wins, each.wins)
        losses[each.move.text] = round(gap, 4) if gap >= max(MATTERS, errors * error) else 0.0
    if list(losses.values()).count(0) > max(1, len(found) // 3):
        return None
    return round(found[0].chance, 4), dict(sorted(losses.items(), key=lambda pair: pair[1]))
