"""Finds positions in which the choice matters, and a deep search is sure of it."""

import random
from collections import Counter
from collections.abc import Generator
from functools import partial
from itertools import count
from statistics import median

from bots.appraisal import appraise_each, has_own_judge, judging_network, mean_gap, stakes_of
from bots.catalog import can_play
from bots.loading.loader import load_bot
from bots.random_play import random_play
from engine.catalog import build_game
from engine.errors import ArenaError, UsageError
from engine.game import Game, Setup
from engine.view import View
from tournaments.analysis.exam.allowance import (
    MOST_MOVES,
    MOVES_A_POSITION,
    SECONDS_A_POSITION,
    Allowance,
    NoPosition,
    guesses_for,
    moves_to_judge,
    obstacle_to_exams,
)
from tournaments.analysis.exam.positions import Position
from tournaments.referee.referee import Referee
from tournaments.runner.dispatcher import Dispatcher
from tournaments.schedule.seeds import derive

ROUNDS = 2  # of the table, which a network plays before it judges
MATTERS = 0.02  # a move counts as a best one unless it loses this much of the winning chance
SURE = 3.0  # and this many standard errors
TRIES_A_GAME = 3
LARGEST_SHARE = 1 / 3  # of an exam, for one kind of decision
PATIENCE = 200  # games in a row that give nothing
PLAYER_MOVES = 10_000  # a player's simulations, times the square of the length
MOST_PLAYER_SIMS = 30
PLAIN_PATIENCE = 60
HEAD_START = 3  # positions' worth of work, before an exam must have found any


def positions_for(game: Game, seed: str, workers: int) -> Generator[Position, None, None]:
    """Yield positions, each from a game of its own. Any first few are a fair mix.

    They end only in a game so small that no new one turns up, or in which they are too rare.
    """
    kinds: Counter[str] = Counter()
    seen: set[str] = set()
    is_mixed = has_own_judge(game)
    patience = PATIENCE if is_mixed else PLAIN_PATIENCE
    wasted = 0
    spent = 0.0
    deals = (derive(seed, "exam", number) for number in count())
    with Dispatcher(workers) as dispatcher:
        for position, moves in dispatcher.map(partial(attempt_at, game.setup), deals):
            wasted += 1
            spent += moves
            is_hopeless = wasted > patience or spent > (HEAD_START + len(seen)) * MOVES_A_POSITION
            kind = position.kind_in(game) if position else ""
            is_common = kinds[kind] >= 2 + LARGEST_SHARE * kinds.total()
            is_welcome = not (is_mixed and is_common) or wasted > patience / 10
            if position and is_welcome and (look := look_of(position, game)) not in seen:
                kinds[kind] += 1
                seen.add(look)
                wasted = 0
                yield position
            elif is_hopeless and seen:
                return
            elif is_hopeless:
                raise no_clear_choice(wasted)


def check_examinable(game: Game) -> None:
    if reason := obstacle_to_exams(game):
        raise UsageError(
            f"{game.title} has no exam under these rules: {reason}. Choose smaller rules with "
            "`set`, if it has any, or compare bots with `arena match`."
        )


def no_clear_choice(games: int) -> ArenaError:
    return NoPosition(
        f"In {games} games under these rules, no choice clearly changed the outcome. "
        "Try rules that make the game closer, or compare bots with `arena match`."
    )


def look_of(position: Position, game: Game) -> str:
    """Return what two positions share if they put the same question."""
    state = position.state(game)
    return repr((state.to_move, game.table(state, state.to_move), sorted(position.losses)))


def puzzle_for(setup: Setup, number: int) -> Position:
    """Return a position that is found without those before it, and is the same each time.

    Raise `NoPosition` if a few seconds' work finds none.
    """
    allowance = Allowance(MOVES_A_POSITION, SECONDS_A_POSITION)
    for attempt in range(PLAIN_PATIENCE):
        allowance.spend()
        if position := position_from(setup, derive("puzzle", number, attempt), allowance):
            return position
    raise no_clear_choice(PLAIN_PATIENCE)


def attempt_at(setup: Setup, deal: int) -> tuple[Position | None, float]:
    """As `position_from`, with the moves that were simulated."""
    allowance = Allowance()
    return position_from(setup, deal, allowance), allowance.spent


def position_from(setup: Setup, deal: int, allowance: Allowance) -> Position | None:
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
        if found := judged(view, derive(deal, number), allowance):
            return Position(deal, [move.text for move in record.moves[:number]], *found)
    return None


def players_of(game: Game) -> list[str]:
    """Return strong and careless bots, so that no one style reaches all the positions."""
    if not can_play("heuristic", game):
        sims = min(int(PLAYER_MOVES / random_play(game).length ** 2), MOST_PLAYER_SIMS)
        return ["random", f"mcts:sims={sims},whims=0.2"] if sims > 2 else ["random"]
    learned = ["ml", "ml"] if judging_network(game) else []
    return ["casual", "casual:whims=0.3", "heuristic", *learned]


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


def judged(
    view: View, seed: int, allowance: Allowance | None = None
) -> tuple[float, dict[str, float]] | None:
    """Return the best move's chance and what each move loses, or None if that is not clear."""
    allowance = allowance or Allowance()
    first, guesses = guesses_for(view.game)
    if not clear_losses(view, first, seed, allowance, errors=1):
        return None
    # The best of many looks too good on the guesses that picked it, so these are new ones.
    return clear_losses(view, guesses, derive(seed, "again"), allowance, errors=SURE)


def clear_losses(
    view: View, guesses: int, seed: int, allowance: Allowance, errors: float
) -> tuple[float, dict[str, float]] | None:
    """As `judged`. All but one move, or two thirds of them, must be surely worse than the best."""
    allowance.spend(moves_to_judge(view.game, len(view.moves), guesses))
    found = appraise_each(view, view.moves, guesses, seed, ROUNDS)
    found.sort(key=lambda each: -each.chance)
    matters = MATTERS * stakes_of(view.game)
    losses = {}
    for each in found:
        gap, error = mean_gap(found[0].wins, each.wins)
        doubt = errors / SURE * (found[0].doubt + each.doubt)
        losses[each.move.text] = (
            round(gap, 4) if gap >= max(matters, errors * error, doubt) else 0.0
        )
    if list(losses.values()).count(0) > max(1, len(found) // 3):
        return None
    return round(found[0].chance, 4), dict(sorted(losses.items(), key=lambda pair: pair[1]))
