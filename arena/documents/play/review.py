"""A player's game, reviewed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

from arena.documents.tournaments.games import ForfeitDocument
from tournaments.analysis.review import Decision, Review
from tournaments.document import Document, ScreenOnly


class MistakeDocument(Document):
    move: int
    """Its number, from 1."""
    played: str
    better: str
    loss: float
    margin: float
    chance: float
    chance_lost: float

    played_label: ScreenOnly[str]
    better_label: ScreenOnly[str]
    reason: ScreenOnly[str]
    decision: ScreenOnly[int]
    """Its place in the review's `chances`."""

    @classmethod
    def of(cls, mistake: Decision, place: int, names: Sequence[str]) -> Self:
        assert mistake.better is not None
        guide = mistake.view.game.guide
        return cls(
            move=mistake.number + 1,
            played=str(mistake.played),
            better=str(mistake.better),
            loss=mistake.loss,
            margin=mistake.margin,
            chance=mistake.chance,
            chance_lost=mistake.chance_lost,
            played_label=guide.label(mistake.view, mistake.played, names),
            better_label=guide.label(mistake.view, mistake.better, names),
            reason=guide.reason(mistake.view, mistake.better, names),
            decision=place,
        )


class SeatReviewDocument(Document):
    seat: int
    player: str
    chances: list[float]
    play: float
    luck: float
    forfeited: float
    forfeit: ForfeitDocument | None
    mistakes: list[MistakeDocument]
    """Costliest first."""

    chances_by_luck_alone: ScreenOnly[list[float]]
    game_luck: ScreenOnly[float | None]
    """What the cards and the rolls alone added to the seat's score."""
    forfeit_sentence: ScreenOnly[str | None]

    @classmethod
    def of(cls, review: Review, names: Sequence[str], game_luck: float | None = None) -> Self:
        places = {each.number: place for place, each in enumerate(review.decisions)}
        return cls(
            seat=review.seat,
            player=names[review.seat],
            chances=review.chances,
            play=review.play,
            luck=review.luck,
            forfeited=review.forfeited,
            forfeit=ForfeitDocument(**asdict(review.forfeit)) if review.forfeit else None,
            mistakes=[
                MistakeDocument.of(each, places[each.number], names) for each in review.mistakes
            ],
            chances_by_luck_alone=review.chances_by_luck_alone,
            game_luck=game_luck,
            forfeit_sentence=review.forfeit.sentence(names) if review.forfeit else None,
        )


class ReviewDocument(Document):
    """`arena review`"""

    reviews: list[SeatReviewDocument]
