"""Finds a player's costliest decisions in a finished game."""

from collections.abc import Sequence
from itertools import count

from arena.documents.play.review import ReviewDocument, SeatReviewDocument
from arena.requests.play import REVIEW_GUESSES, ReviewRequest
from arena.service.play.endings import Cast
from arena.service.play.review_words import review_document
from arena.service.progress import MoveProgress, ignore
from arena.service.tournaments.games import find_game
from arena.service.workspace import Workspace
from tournaments.analysis.review import review, review_within
from tournaments.record import Record

SITE_SECONDS = 30


def review_game(workspace: Workspace, request: ReviewRequest) -> ReviewDocument:
    """Review the seat that was asked for; by default the people's, or else the loser's."""
    game = find_game(workspace, request)
    record = game.record
    if request.seat is not None:
        seats: Sequence[int] = [game.seat_of(request.seat)]
    else:
        seats = game.people or [record.scores.index(min(record.scores))]
    on_progress = request.on_progress or ignore
    done = count(1)

    def on_move() -> None:
        on_progress(MoveProgress(next(done), len(seats) * len(record.moves)))

    reviews = [review(record, seat, request.guesses, on_move) for seat in seats]
    cast = Cast(game.names)
    return ReviewDocument(reviews=[review_document(each, record, cast) for each in reviews])


def review_seat(record: Record, seat: int, cast: Cast) -> SeatReviewDocument:
    """Review one seat for the site, in a worker process."""
    return review_document(review_within(record, seat, REVIEW_GUESSES, SITE_SECONDS), record, cast)
