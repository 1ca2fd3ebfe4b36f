"""Finds a seat's costliest decisions, judged only on what that seat knew."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from time import process_time

from bots.appraisal import (
    Appraisal,
    appraise,
    has_own_judge,
    judging_network,
    measure_of,
    stakes_of,
)
from bots.mcts import is_transparent
from bots.measure import Measure
from engine.move import Move
from engine.naming import read_move
from engine.outcome import share_of_win
from engine.view import View
from tournaments.record import Forfeit, Record
from tournaments.schedule.seeds import derive

# Standard errors. A game has dozens of decisions, and none may be blamed by chance.
SURE = 3.5
SLIGHTEST = 0.015  # in score; the judge's own faults are no smaller
WORTH_A_TRIAL = 0.005  # in score, by a network's first look
SCREENING_SECONDS = 10  # for the likely mistakes of one game


@dataclass(frozen=True)
class Decision:
    number: int
    """Its place among the game's moves, from 0."""
    view: View
    played: Move
    chance: float
    """Of winning, just before it; or the expected score, if that is the game's measure."""
    better: Move | None = None
    """Only if it is better by more than the noise."""
    loss: float = 0.0
    margin: float = 0.0
    """Half the width of the 95% interval of the loss, which is in score."""
    chance_lost: float = 0.0


@dataclass(frozen=True)
class Review:
    seat: int
    decisions: list[Decision]
    outcome: float
    forfeit: Forfeit | None
    """The seat's own, or else another's."""
    skipped: int = 0
    """How many decisions there was no time for."""

    @property
    def mistakes(self) -> list[Decision]:
        return sorted((each for each in self.decisions if each.better), key=lambda d: -d.loss)

    @property
    def chances(self) -> list[float]:
        return [*(each.chance for each in self.decisions), self.outcome]

    @property
    def play(self) -> float:
        """What the seat's mistakes did to its chance."""
        return -sum(each.chance_lost for each in self.decisions)

    @property
    def forfeited(self) -> float:
        """What the seat's own forfeit did to its chance."""
        if not (self.forfeit and self.forfeit.seat == self.seat and self.decisions):
            return 0.0
        return self.decisions[-1].chance_lost - self.decisions[-1].chance

    @property
    def luck(self) -> float:
        """The rest: draws, rolls, and what the others did."""
        return self.outcome - self.chances[0] - self.play - self.forfeited


def review(
    record: Record, seat: int, guesses: int, tick: Callable[[], object] = lambda: None
) -> Review:
    """Judge each of a seat's decisions. `tick` is called after each move of the game."""
    decisions = [judge(*each, guesses) for each in choices_in(record, seat, tick)]
    return review_of(record, seat, decisions)


def review_within(record: Record, seat: int, guesses: int, seconds: float) -> Review:
    """As `review`. A game with no judge of its own gets only as many decisions as fit the time."""
    if has_own_judge(record.game):
        return review(record, seat, guesses)
    deadline = process_time() + seconds
    choices = list(choices_in(record, seat))
    random.Random(0).shuffle(choices)  # so that they are from all through the game
    decisions = []
    for each in choices:
        decisions.append(judge(*each, guesses))
        if process_time() > deadline:
            break
    decisions.sort(key=lambda each: each.number)
    return review_of(record, seat, decisions, len(choices) - len(decisions))


def review_of(record: Record, seat: int, decisions: list[Decision], skipped: int = 0) -> Review:
    own = own_forfeit(record, seat)
    outcome = 0.0 if own else outcome_of(record, seat)
    return Review(seat, decisions, outcome, own or record.forfeit, skipped)


def outcome_of(record: Record, seat: int) -> float:
    game = record.game
    if measure_of(game) is Measure.SCORE:
        return record.scores[seat] / game.score_range
    if record.forfeits and not game.is_cooperative:  # whoever leads on the table may be out
        return share_of_win(seat, record.scores, record.result, is_cooperative=False)
    end_state = record.replay()
    return game.win(end_state, seat) if end_state.is_over else record.scores[seat]


def own_forfeit(record: Record, seat: int) -> Forfeit | None:
    return next((each for each in record.forfeits if each.seat == seat), None)


def choices_in(
    record: Record, seat: int, tick: Callable[[], object] = lambda: None
) -> Iterator[tuple[int, View, Move]]:
    """Yield the number, the view and the move, wherever a seat had a choice. An opening is none."""
    state = record.game.deal(record.seed)
    own = own_forfeit(record, seat)
    end = own.after if own else len(record.moves)  # the rest are a substitute's
    for number, move in enumerate(record.moves[:end]):
        if number >= record.openings and state.to_move == seat and len(state.moves()) > 1:
            yield number, state.view(seat), read_move(record.game, state.moves(), move)
        state.play(move)
        tick()


def likely_mistakes(record: Record, seat: int, guesses: int) -> list[Decision]:
    """Return most of a review's mistakes in a quarter of its time, where a network can screen."""
    network = judging_network(record.game)
    if network is None:
        return review_within(record, seat, guesses, SCREENING_SECONDS).mistakes
    found = []
    for number, view, played in choices_in(record, seat):
        values = network.weigh(view)
        best = max(values, key=lambda move: values[move])
        worth = float if view.game.is_cooperative else network.chance
        if worth(values[best]) - worth(values[played]) < WORTH_A_TRIAL:
            continue
        actual, rival = tried(view, played, best, guesses, derive(number, "first"))
        loss, error = rival.lead_over(actual)
        if loss > max(error, SLIGHTEST / 2):
            found.append(judge_against(number, view, played, best, guesses))
    return [each for each in found if each.better]


def tried(view: View, played: Move, other: Move, guesses: int, seed: int) -> list[Appraisal]:
    """Return the two moves' appraisals, in that order."""
    found = appraise(view, [other, played], guesses, seed)
    return sorted(found, key=lambda each: each.move != played)


def judge(number: int, view: View, played: Move, guesses: int) -> Decision:
    first = appraise(view, view.moves, guesses, derive(number, "first"))
    decision = judge_among(number, view, played, first, guesses)
    if decision.better or not first[0].is_rough:
        return decision
    # One move's few playouts say nothing of the position, but those of all the moves do.
    weights = [1 if each.playouts is None else each.playouts for each in first]
    return replace(decision, chance=fmean([each.chance for each in first], weights))


def judge_among(
    number: int, view: View, played: Move, first: list[Appraisal], guesses: int
) -> Decision:
    best = first[0]
    if best.move == played:
        return Decision(number, view, played, best.chance)
    if is_transparent(view.game):
        slightest = SLIGHTEST * stakes_of(view.game)
        actual = next(each for each in first if each.move == played)
        if best.score - actual.score <= max((best.doubt + actual.doubt) / 2, slightest):
            return Decision(number, view, played, actual.chance)
    return judge_against(number, view, played, best.move, guesses)


def judge_against(number: int, view: View, played: Move, best: Move, guesses: int) -> Decision:
    # The best of many looks too good on the guesses that picked it, so it is tried on new ones.
    actual, rival = tried(view, played, best, 4 * guesses, derive(number, "second"))
    loss, error = rival.lead_over(actual)
    doubt = (actual.doubt + rival.doubt) * view.game.score_range
    is_rough = actual.is_rough and not actual.doubt  # too few guesses to know their error
    if is_rough or loss <= max(SURE * error, SLIGHTEST * stakes_of(view.game), doubt):
        return Decision(number, view, played, actual.chance)
    lost = rival.chance - actual.chance
    margin = 1.96 * error + doubt
    return Decision(number, view, played, rival.chance, rival.move, loss, margin, lost)
