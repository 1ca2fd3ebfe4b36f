"""A player's game, reviewed."""

from arena.documents.tournaments.games import ForfeitDocument
from bots.measure import Measure
from tournaments.document import Document, ScreenOnly

TURNING_POINTS = 3


class MistakeDocument(Document):
    move: int
    """Its number, from 1."""
    turn: int
    """0 before the first turn, and in a game that has none."""
    played: str
    better: str
    loss: float
    margin: float
    chance: float
    chance_lost: float
    reason: str

    played_label: ScreenOnly[str]
    better_label: ScreenOnly[str]
    decision: ScreenOnly[int]
    """Its place in the review's `chances`."""
    measure: ScreenOnly[Measure] = Measure.CHANCE

    @property
    def when(self) -> str:
        return f"turn {self.turn}" if self.turn else f"move {self.move}"

    @property
    def figures(self) -> tuple[str, str] | None:
        """The chance with the better move and with this one, unless only the score suffered."""
        before = self.measure.figure(self.chance)
        after = self.measure.figure(self.chance - self.chance_lost)
        return (before, after) if self.chance_lost > 0 and after != before else None


class SeatReviewDocument(Document):
    seat: int
    player: str
    summary: str
    measure: Measure
    """What the chances are."""
    chances: list[float]
    turns: list[int]
    """The turn of each of the chances."""
    play: float
    luck: float
    forfeited: float
    forfeit: ForfeitDocument | None
    mistakes: list[MistakeDocument]
    """Costliest first."""

    stress: ScreenOnly[str]
    """The words of the summary that stand out."""
    swing: ScreenOnly[int | None]
    """The place in `chances` of the change that the summary names, if that was no mistake."""
    forfeit_sentence: ScreenOnly[str | None]

    def turning_points(self, most: int = TURNING_POINTS) -> list[MistakeDocument]:
        """Return the mistakes that cost the most chance, one to a turn, in the order of play."""
        worst: dict[str, MistakeDocument] = {}
        for each in by_cost(self.mistakes):
            worst.setdefault(each.when, each)
        return sorted(list(worst.values())[:most], key=lambda each: each.move)


def by_cost(mistakes: list[MistakeDocument]) -> list[MistakeDocument]:
    """Return first those that lost the most chance, and then those that lost only score."""
    return sorted(mistakes, key=lambda each: (-each.chance_lost * bool(each.figures), -each.loss))


class ReviewDocument(Document):
    """`arena review`"""

    reviews: list[SeatReviewDocument]
