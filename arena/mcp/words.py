"""Puts what an agent may know into words: those of the game's guide, as in a model's prompt."""

from collections.abc import Sequence

from arena.documents.play.review import MistakeDocument, SeatReviewDocument
from arena.mcp.results import Games, OfferedGame, Position, Review, Rules, TurningPoint, Unfinished
from arena.service.play.agents.room import MOST_UNFINISHED, Begun, UnfinishedGame, seat_names
from arena.service.play.agents.seating import bots_on_offer
from arena.service.play.agents.table import Sight
from arena.service.play.site_seating import has_talk_option
from arena.views.ending import Ending
from bots.llm.quoting import quoted_message
from engine.game import Game
from engine.words import listing

TURNING_POINTS = 5


def position(sight: Sight) -> Position:
    view = sight.view
    guide = view.game.guide
    names = seat_names(view.game)
    remarks = {move.text: guide.remark(view, move, names) for move in sight.moves}
    shown = Position(
        id=sight.id,
        is_over=sight.record is not None,
        number=sight.number,
        players=players(sight),
        happened=[line.text for line in guide.story(sight.events, names)],
        messages=[quoted_message(each, view.seat) for each in sight.messages],
        position=guide.position(view, names),
        question=guide.question(view) if sight.moves else "",
        moves=list(remarks),
        effects={move: remark for move, remark in remarks.items() if remark},
    )
    if sight.record:
        ending = Ending(sight.record, names, view.seat)
        shown.outcome = ending.outcome
        shown.score = sight.record.scores[view.seat]
        shown.result = result(ending)
    return shown


def players(sight: Sight) -> str:
    you = sight.view.seat
    others = [f"Seat {seat} ({name})" for seat, name in enumerate(sight.names) if seat != you]
    side = "beside" if sight.view.game.is_cooperative else "against"
    company = f", {side} {listing(others)}" if others else ""
    return f"You are Seat {you} ({sight.names[you]}){company}."


def result(ending: Ending) -> str:
    headline = ending.headline if ending.headline.endswith("!") else f"{ending.headline}."
    sentences = [headline, f"{ending.score_words}.", ending.reason.text, ending.objectives_words]
    return " ".join(filter(None, sentences))


def beginning(begun: Begun) -> Position:
    shown = position(begun.sight)
    if begun.resigned:
        shown.notice = (
            f"You may leave {MOST_UNFINISHED} games unfinished, each for a day. These were past "
            f"that, and have been resigned: {', '.join(map(str, begun.resigned))}."
        )
    return shown


def rules(game: Game) -> Rules:
    return Rules(game=game.name, rules=[f"{game.title}. {game.summary}", *game.rules_in_words()])


def review(sight: Sight, reviewed: SeatReviewDocument) -> Review:
    assert sight.record is not None
    ending = Ending(sight.record, seat_names(sight.record.game), sight.view.seat)
    points = [turning_point(each) for each in reviewed.turning_points(TURNING_POINTS)]
    return Review(
        id=sight.id, result=result(ending), summary=reviewed.summary, turning_points=points
    )


def turning_point(mistake: MistakeDocument) -> TurningPoint:
    cost = "A lower score, at much the same chance."
    if mistake.figures:
        cost = "The {} fell from {} to {}.".format(mistake.measure, *mistake.figures)
    return TurningPoint(
        when=mistake.when,
        played=mistake.played,
        better=mistake.better,
        cost=cost,
        reason=mistake.reason,
    )


def games(
    installed: Sequence[Game], more: list[str], name: str, unfinished: Sequence[UnfinishedGame]
) -> Games:
    offered = [
        OfferedGame(
            game=game.name,
            summary=game.summary,
            players=game.players,
            is_cooperative=game.is_cooperative,
            presets=list(game.presets),
            has_talk=has_talk_option(type(game)),
            against=bots_on_offer(game),
        )
        for game in installed
    ]
    left = [Unfinished(id=each.id, game=each.game) for each in unfinished]
    return Games(games=offered, more_games=more, name=name, unfinished=left)
