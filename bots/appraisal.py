"""What each legal move is worth, with the uncertainty: for hints and reviews."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bots.heuristic import policy_for
from engine.chance import branch, to_seed
from engine.move import Move
from engine.view import View


@dataclass(frozen=True)
class Appraisal:
    """A move's outcomes in each guess at the hidden cards, made from the view alone."""

    move: Move
    scores: Sequence[float]
    wins: Sequence[float]
    grades: Sequence[float]
    """Finer than scores, and so better for ranking."""

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def chance(self) -> float:
        """Of winning, alone or as a group."""
        return fmean(self.wins)

    def lead_over(self, other: "Appraisal") -> tuple[float, float]:
        """The mean difference in score on the same guesses, and its standard error."""
        gaps = [mine - theirs for mine, theirs in zip(self.scores, other.scores, strict=True)]
        mean = fmean(gaps)
        return mean, math.sqrt(fmean([(gap - mean) ** 2 for gap in gaps]) / max(len(gaps) - 1, 1))


def appraise(view: View, moves: Sequence[Move], guesses: int, seed: int) -> list[Appraisal]:
    """Best first. Every move meets the same guesses, and is played out by the best policy."""
    game, seat = view.game, view.seat
    policy = policy_for(game)
    outcomes: dict[Move, list[tuple[float, float, float]]] = {move: [] for move in moves}
    for guess in range(guesses):
        luck = branch(to_seed(seed), guess)
        start = view.sample(luck)
        for move in moves:
            world = start.copy()
            world.is_logging = False
            world.apply(move.id)
            if policy is None:
                world.playout(luck + 1)
            else:
                policy.playout(world)
            score = world.score(seat)
            win = game.result(world).get("group_victory", score) if game.is_cooperative else score
            grade = score if policy is None else policy.grade(world, seat)
            outcomes[move].append((score, float(win), grade))
    found = [Appraisal(move, *zip(*rows, strict=True)) for move, rows in outcomes.items()]
    return sorted(found, key=lambda each: -fmean(each.grades))
