"""Finds a seat's costliest decisions, judged only on what that seat knew."""

from collections.abc import Callable
from dataclasses import dataclass

from bots.appraisal import appraise
from engine.move import Move
from engine.view import View
from tournaments.record import Forfeit, Record
from tournaments.schedule.seeds import derive

# Standard errors. A game has dozens of decisions, and none may be blamed by chance.
SURE = 3.5
SLIGHTEST = 0.015  # in score; the judge's own faults are no smaller


@dataclass(frozen=True)
class Decision:
    number: int
    """Its place among the game's moves, from 0."""
    view: View
    played: Move
    chance: float
    """Of winning, just before it."""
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

    @property
    def chances_by_luck_alone(self) -> list[float]:
        lost = 0.0
        line = []
        for each in self.decisions:
            line.append(each.chance + lost)
            lost += each.chance_lost
        return [*line, self.outcome + lost]


def review(
    record: Record, seat: int, guesses: int, tick: Callable[[], object] = lambda: None
) -> Review:
    """Judge each of a seat's decisions. `tick` is called after each move of the game."""
    state = record.game.deal(record.seed)
    decisions = []
    own = next((each for each in record.forfeits if each.seat == seat), None)
    end = own.after if own else len(record.moves)  # the rest are a substitute's
    for number, move in enumerate(record.moves[:end]):
        if state.to_move == seat and len(state.moves()) > 1:
            decisions.append(judge(number, state.view(seat), move, guesses))
        state.play(move)
        tick()
    end_state = record.replay()
    outcome = record.game.win(end_state, seat) if end_state.is_over else record.scores[seat]
    return Review(seat, decisions, 0.0 if own else outcome, own or record.forfeit)


def judge(number: int, view: View, played: Move, guesses: int) -> Decision:
    first = appraise(view, view.moves, guesses, derive(number, "first"))
    if first[0].move == played:
        return Decision(number, view, played, first[0].chance)
    # The best of many looks too good on the guesses that picked it, so it is tried on new ones.
    second = appraise(view, [first[0].move, played], 4 * guesses, derive(number, "second"))
    actual, rival = sorted(second, key=lambda each: each.move != played)
    loss, error = rival.lead_over(actual)
    if loss <= max(SURE * error, SLIGHTEST):
        return Decision(number, view, played, actual.chance)
    lost = rival.chance - actual.chance
    return Decision(number, view, played, rival.chance, rival.move, loss, 1.96 * error, lost)
