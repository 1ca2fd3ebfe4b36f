"""A player's game, reviewed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

from arena.documents.base import Document
from arena.documents.tournaments.games import ForfeitDocument
from tournaments.analysis.review import Review


class MistakeDocument(Document):
    move: int
    """Its number, from 1."""
    played: str
    better: str
    loss: float
    margin: float
    chance: float
    chance_lost: float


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

    @classmethod
    def of(cls, review: Review, names: Sequence[str]) -> Self:
        mistakes = [
            MistakeDocument(
                move=each.number + 1,
                played=str(each.played),
                better=str(each.better),
                loss=each.loss,
                margin=each.margin,
                chance=each.chance,
                chance_lost=each.chance_lost,
            )
            for each in review.mistakes
        ]
        return cls(
            seat=review.seat,
            player=names[review.seat],
            chances=review.chances,
            play=review.play,
            luck=review.luck,
            forfeited=review.forfeited,
            forfeit=ForfeitDocument(**asdict(review.forfeit)) if review.forfeit else None,
            mistakes=mistakes,
        )


class ReviewDocument(Document):
    """`arena review`"""

    reviews: list[SeatReviewDocument]

    @classmethod
    def of(cls, reviews: Sequence[Review], names: Sequence[str]) -> Self:
        return cls(reviews=[SeatReviewDocument.of(each, names) for each in reviews])
