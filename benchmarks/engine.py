"""Moves a second on one core, beside OpenSpiel's hearts."""

import random
from itertools import count

import pyspiel

from arena import load_bot, load_game
from benchmarks.figures import Figure, at_least, best_rates

TERMINAL = int(pyspiel.PlayerId.TERMINAL)
ROOTS = 8
SIMULATIONS = 100
rng = random.Random(1)
seeds = count()


def drive_hearts(state, seen=None):
    """Play out from Python; count the players' moves, forced ones too, but not chance's."""
    moves = 0
    while (player := state.current_player()) != TERMINAL:
        if player < 0:
            # Every chance node of hearts is uniform, so this is its quickest fair sampler.
            state.apply_action(rng.choice(state.legal_actions()))
            continue
        legal = state.legal_actions()
        if seen is not None and len(legal) > 1:
            seen.append(state.clone())
        state.apply_action(rng.choice(legal))
        moves += 1
    return moves


def hearts_roots(hearts):
    """Positions to search, and how many moves a rollout from each of them takes in all."""
    roots = []
    for root in range(ROOTS):  # spread evenly over the tricks of a game
        seen = []
        drive_hearts(hearts.new_initial_state(), seen)
        seen = [state for state in seen if state.move_number() >= 65]
        roots.append(seen[int((root + 0.5) / ROOTS * len(seen))])
    return roots, sum(drive_hearts(root.clone()) for root in roots)


def hearts_search(hearts, make_bot):
    roots, length = hearts_roots(hearts)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    spread = hearts.max_utility() - hearts.min_utility()
    bot = make_bot(hearts, evaluator, spread)

    def work():
        for root in roots:
            bot.step(root)
        return SIMULATIONS * length

    return work


def mcts_bot(hearts, evaluator, spread):
    """The fastest way that OpenSpiel plays hearts."""
    return pyspiel.MCTSBot(hearts, evaluator, spread, SIMULATIONS, 100, False, 1, False)


def ismcts_bot(hearts, evaluator, spread):
    return pyspiel.ISMCTSBot(1, evaluator, spread, SIMULATIONS)


def playouts(game):
    """Dealing is timed too."""
    return lambda: sum(game.deal(seed).playout(seed) for seed in [next(seeds) for _ in range(20)])


def driven(game):
    def work():
        state = game.deal(next(seeds))
        moves = 0
        while not state.is_over:
            state.play(rng.choice(state.moves()))
            moves += 1
        return moves

    return work


def moves_simulated(search):
    return search.moves_in_tree + search.evaluator.moves_played


def searches(game, spec="mcts", counted=lambda search: search.simulations):
    """Searches of positions spread evenly over games between heuristics."""
    heuristic = load_bot("heuristic")
    searcher = load_bot(spec)
    views = []
    for root in range(ROOTS):
        state = game.deal(root)
        seen = []
        while not state.is_over:
            seen.append(state.view(state.to_move))
            state.play(heuristic.act(seen[-1]))
        seen = [view for view in seen if len(view.moves) > 1]
        views.append(seen[int((root + 0.5) / ROOTS * len(seen))])
    return lambda: sum(counted(searcher.search(view)) for view in views)


def measure():
    hearts = pyspiel.load_game("hearts")
    mmoist = load_game("mmoist")
    group = load_game("open-science", roles="deal")
    rates = best_rates(
        {
            "rollouts": hearts_search(hearts, mcts_bot),
            "their ismcts": hearts_search(hearts, ismcts_bot),
            "our ismcts": searches(mmoist, "mcts:playouts=random", moves_simulated),
            "playouts": playouts(mmoist),
            "group playouts": playouts(group),
            "group simulations": searches(group),
            "their driven": lambda: drive_hearts(hearts.new_initial_state()),
            "our driven": driven(mmoist),
            "simulations": searches(mmoist),
        }
    )

    def against(what, ours, theirs, target):
        detail = f"({rates[ours] / 1e6:.2f} M against {rates[theirs] / 1e6:.2f} M moves/s)"
        return at_least(what, rates[ours] / rates[theirs], target, "{:.2f}x", detail)

    yield against("MMOIST playout / OpenSpiel's C++ rollouts", "playouts", "rollouts", 1.9)
    yield against("Open Science playout / the same", "group playouts", "rollouts", 1.0)
    yield against("MMOIST driven from Python / OpenSpiel", "our driven", "their driven", 2.0)
    yield against("Inside mcts / OpenSpiel's C++ ISMCTS", "our ismcts", "their ismcts", 2.5)
    yield Figure("mcts on MMOIST", f"{rates['simulations']:,.0f} simulations/s")
    yield Figure("mcts on Open Science", f"{rates['group simulations']:,.0f} simulations/s")
