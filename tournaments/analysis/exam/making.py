"""Finds positions in which the choice matters, and a deep search is sure of it."""

import random
from collections import Counter
from collections.abc import Generator
from functools import lru_cache, partial
from itertools import count
from statistics import fmean, median

from bots.appraisal import appraise_each, has_own_judge, judging_network, mean_gap
from bots.catalog import can_play
from bots.loading.loader import load_bot
from bots.mcts import is_transparent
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
# A game with no judge of its own is judged by playing it out, so the longer it is, the fewer times.
PLAIN_GUESSES = 120
SEARCH_MOVES = 1000  # a search's guesses, times the length of a game
PLAYER_MOVES = 10_000  # a player's simulations, times the square of the length
MOST_PLAYER_SIMS = 30
PLAIN_PATIENCE = 60


def positions_for(game: Game, seed: str, workers: int) -> Generator[Position, None, None]:
    """Yield positions, each from a game of its own. Any first few are a fair mix.

    They end only in a game so small that no new one turns up.
    """
    kinds: Counter[str] = Counter()
    seen: set[str] = set()
    is_mixed = has_own_judge(game)
    patience = PATIENCE if is_mixed else PLAIN_PATIENCE
    wasted = 0
    deals = (derive(seed, "exam", number) for number in count())
    with Dispatcher(workers) as dispatcher:
        for position in dispatcher.map(partial(position_from, game.setup), deals):
            wasted += 1
            kind = position.kind_in(game) if position else ""
            is_common = kinds[kind] >= 2 + LARGEST_SHARE * kinds.total()
            is_welcome = not (is_mixed and is_common) or wasted > patience / 10
            if position and is_welcome and (look := look_of(position, game)) not in seen:
                kinds[kind] += 1
                seen.add(look)
                wasted = 0
                yield position
            elif wasted > patience and seen:
                return
            elif wasted > patience:
                raise no_clear_choice(patience)


def no_clear_choice(games: int) -> ArenaError:
    return ArenaError(
        f"In {games} games under these rules, no choice clearly changed the chance of winning. "
        "Try rules that make the game closer."
    )


def look_of(position: Position, game: Game) -> str:
    """Return what two positions share if they put the same question."""
    state = position.state(game)
    return repr((state.to_move, game.table(state, state.to_move), sorted(position.losses)))


def puzzle_for(setup: Setup, number: int) -> Position:
    """Return a position that is found without those before it, and is the same each time."""
    for attempt in range(PLAIN_PATIENCE):
        if position := position_from(setup, derive("puzzle", number, attempt)):
            return position
    raise no_clear_choice(PLAIN_PATIENCE)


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
        sims = min(int(PLAYER_MOVES / usual_length(game) ** 2), MOST_PLAYER_SIMS)
        return ["random", f"mcts:sims={sims},whims=0.2"] if sims > 2 else ["random"]
    learned = ["ml", "ml"] if judging_network(game) else []
    return ["casual", "casual:whims=0.3", "heuristic", *learned]


@lru_cache(maxsize=16)
def usual_length(game: Game) -> float:
    """Return how many moves a game has, if they are made at random."""
    return max(fmean(game.deal(seed).playout(seed) for seed in range(8)), 1)


def guesses_for(game: Game) -> tuple[int, int]:
    """Return how many guesses pick a position, and how many then judge it."""
    if has_own_judge(game):
        return FIRST_GUESSES, GUESSES
    if not is_transparent(game):
        return FIRST_GUESSES, PLAIN_GUESSES
    guesses = min(max(int(SEARCH_MOVES / usual_length(game)), 10), PLAIN_GUESSES)
    return guesses // 5, guesses


def may_matter(view: View) -> bool:
    """Rule out, at a glance, routine steps and most of the games that are already decided."""
    if not 1 < len(view.moves) <= MOST_MOVES or view.game.guide.routine(view):
        return False
    if network := judging_network(view.game):
        chances = [network.chance(value) for value in network.weigh(view).values()]
        return max(chances) - median(chances) >= MATTERS / 2
    return True


def ends_a_shortcut(before: View, view: View) -> bool:
    """Whether a table would have settled this with the choice before, as it does a paper."""
    shortcuts = view.game.guide.shortcuts(before)
    return any(each.moves[-1] in view.moves for each in shortcuts)


def judged(view: View, seed: int) -> tuple[float, dict[str, float]] | None:
    """Return the best move's chance and what each move loses, or None if that is not clear."""
    first, guesses = guesses_for(view.game)
    if not clear_losses(view, first, seed, errors=1):
        return None
    # The best of many looks too good on the guesses that picked it, so these are new ones.
    return clear_losses(view, guesses, derive(seed, "again"), errors=SURE)


def clear_losses(
    view: View, guesses: int, seed: int, errors: float
) -> tuple[float, dict[str, float]] | None:
    """As `judged`. All but one move, or two thirds of them, must be surely worse than the best."""
    found = sorted(appraise_each(view, view.moves, guesses, seed, ROUNDS), key=lambda a: -a.chance)
    losses = {}
    for each in found:
        gap, error = mean_gap(found[0].wins, each.wins)
        doubt = errors / SURE * (found[0].doubt + each.doubt)
        losses[each.move.text] = (
            round(gap, 4) if gap >= max(MATTERS, errors * error, doubt) else 0.0
        )
    if list(losses.values()).count(0) > max(1, len(found) // 3):
        return None
    return round(found[0].chance, 4), dict(sorted(losses.items(), key=lambda pair: pair[1]))
