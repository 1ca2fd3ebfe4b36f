"""What a game asks of a person: MMOIST's prompts, and the odds of Open Science's difficulties."""

import math
import random
from statistics import fmean

from benchmarks.figures import Figure, at_most
from bots.heuristic import policy_for
from bots.loading.loader import load_bot
from engine.catalog import load_game
from tournaments.referee.pace import Pace
from tournaments.referee.referee import Referee

GAMES = 500
DEALS = 10_000
DIFFICULTIES = {"steady": 0.87, "tight": 0.80, "tense": 0.55, "desperate": 0.30, "heroic": 0.10}
NEAR = 0.05


def prompts(spec):
    """Return a seat's mean prompts a game with every step asked, and at a brisk table.

    A bot makes the seat's choices. Where it would have refused a move that is made unasked, such
    as paying wages, that counts as two more prompts: to ask for the stop, and to answer it.
    """
    game = load_game("mmoist")
    every = []
    brisk = []
    for deal in range(GAMES):
        seat = deal % 2
        bots = [load_bot("heuristic"), load_bot("heuristic")]
        bots[seat] = load_bot(spec)
        record = Referee(game, bots, deal).run()
        pace = Pace(brisk={seat})
        views = [
            (state.view(seat), move)
            for state, move in zip(record.steps(), record.moves, strict=False)
            if state.to_move == seat
        ]
        stops = sum(pace.routine(view) not in (None, move) for view, move in views)
        every.append(len(views))
        brisk.append(len(list(pace.prompts(record, [seat]))) + 2 * stops)
    return fmean(every), fmean(brisk)


def win_rate(preset, players=3):
    game = load_game("open-science", preset, players=players)
    deals = random.Random(preset)
    wins = []
    for _ in range(DEALS):
        state = game.deal(deals.getrandbits(60))
        policy_for(game).playout(state)
        wins.append(game.win(state, 0))
    return fmean(wins)


def measure():
    every, brisk = prompts("heuristic")
    yield at_most("MMOIST prompts a game, as heuristic", brisk, 30, "{:.1f}", f"of {every:.1f}")
    every, brisk = prompts("ml")
    yield Figure("The same as ml, which rethinks often", f"{brisk:.1f} of {every:.1f}")
    for preset, aim in DIFFICULTIES.items():
        rate = win_rate(preset)
        measured = f"{rate:.1%} +/- {196 * math.sqrt(rate * (1 - rate) / DEALS):.1f}"
        is_near = abs(rate - aim) <= NEAR
        yield Figure(f"Three heuristic players win {preset}", measured, f"~ {aim:.0%}", is_near)
