"""How the shipped models play beyond the standard rules, beside `heuristic` on the same deals."""

import math
from statistics import fmean

from arena import load_game, play_game
from benchmarks.figures import Figure, at_least
from benchmarks.shared_model import SEATS
from benchmarks.strength import duel
from bots.appraisal import mean_gap
from bots.heuristic import policy_for
from bots.ml import network_for
from bots.ml.game_batch import GameBatch
from bots.ml.network import ONE_THREAD
from engine.open_science.options import PRESETS
from tournaments.runner.workers import WorkerPool, core_count
from tournaments.schedule.seeds import derive

SEEDS = [derive("models", number) for number in range(1000)]
SEARCHED_DEALS = 200


def side_by_side(preset, players):
    game = load_game("open-science", preset, players=players, roles="deal")
    learned, plain = (list(map(game.deal, SEEDS)) for _ in range(2))
    with ONE_THREAD:
        network_for(game, None).lead(GameBatch(game.features, learned))
    for state in plain:
        policy_for(game).playout(state)
    wins = [fmean(game.win(end, 0) for end in ends) for ends in (learned, plain)]
    gap, error = mean_gap(*([fmean(end.scores()) for end in ends] for ends in (learned, plain)))
    measured = f"{wins[0]:.1%} against {wins[1]:.1%}; score {gap:+.3f} ±{1.96 * error:.3f}"
    return Figure(f"{preset}, {players} of ml: wins", measured, "score > 0", gap > 1.96 * error)


def desperate_win(bot, seed):
    game = load_game("open-science", "desperate")
    return game.win(play_game(game, [bot] * 3, seed).replay(), 0)


def desperate():
    """As at a table, the players choose their Roles."""
    with WorkerPool(core_count()) as pool:
        for bot in "heuristic", "ml", "champion":
            jobs = [pool.submit(desperate_win, bot, seed) for seed in SEEDS[:SEARCHED_DEALS]]
            wins = fmean(job.result() for job in jobs)
            what = f"desperate, three of {bot}: wins"
            detail = f"(±{1.96 * math.sqrt(wins * (1 - wins) / len(jobs)):.1%}, {len(jobs)} games)"
            if bot == "champion":
                yield at_least(what, wins, 0.55, "{:.1%}", detail)
            else:
                yield Figure(what, f"{wins:.1%} {detail}")


def measure():
    rules = "--preset", "expansion", "--adjust-luck"
    yield duel("expansion-ml=ml", "heuristic", 1000, 0.55, *rules)
    yield duel("expansion-champion=champion", "heuristic", 200, 0.55, *rules)
    yield from desperate()
    for preset in PRESETS:
        for players in SEATS:
            yield side_by_side(preset, players)
