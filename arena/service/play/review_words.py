"""Puts a review into the table's own words: each mistake, and the whole game in a sentence."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import NamedTuple

from arena.documents.play.review import MistakeDocument, SeatReviewDocument, by_cost
from arena.documents.tournaments.games import ForfeitDocument
from arena.service.play.endings import Cast, comparison, ending_kit, turns_of
from bots.appraisal import measure_of
from bots.measure import Measure
from engine.state import State
from tournaments.analysis.review import Decision, Review
from tournaments.record import Record

# Chances of winning
BEHIND = 0.35
SURE = 0.95
SWING = 0.1
MUCH = 0.35  # to have lost by slips
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Summary(NamedTuple):
    text: str
    stress: str = ""
    swing: int | None = None
    """The place among the chances of the change that it names, if that was no mistake."""


class Swing(NamedTuple):
    """A change in the chance between two decisions, which was not the seat's own doing."""

    place: int
    size: float
    when: str
    cause: str

    @property
    def words(self) -> str:
        """What follows "the biggest blow"."""
        return f"was {self.cause} {self.when}" if self.cause else f"came {self.when}"

    def summary(self, text: str) -> Summary:
        return Summary(text, self.cause or self.when, self.place)


def review_document(review: Review, record: Record, cast: Cast) -> SeatReviewDocument:
    story = Story(review, record.steps(), cast)
    summary = story.summary()
    return SeatReviewDocument(
        seat=review.seat,
        player=cast.names[review.seat],
        summary=summary.text + shortfall(review),
        measure=story.measure,
        chances=review.chances,
        turns=story.turns,
        play=review.play,
        luck=review.luck,
        forfeited=review.forfeited,
        forfeit=ForfeitDocument(**asdict(review.forfeit)) if review.forfeit else None,
        mistakes=story.mistakes,
        stress=summary.stress,
        swing=summary.swing,
        forfeit_sentence=review.forfeit.sentence(cast.names) if review.forfeit else None,
    )


def shortfall(review: Review) -> str:
    if not review.skipped:
        return ""
    judged = len(review.decisions)
    return f" There was time to judge only {judged} of {judged + review.skipped} decisions."


class Story:
    """The course of one seat's chances."""

    def __init__(self, review: Review, steps: Sequence[State], cast: Cast) -> None:
        self.review = review
        self.steps = steps
        self.cast = cast
        self.game = steps[0].game
        self.measure = measure_of(self.game)
        self.numbers = [*(each.number for each in review.decisions), len(steps) - 1]
        """For each of the chances, how many moves had been made."""
        turns = turns_of(steps)
        self.turns = [turns[number] for number in self.numbers]
        self.mistakes = [self.mistake(each) for each in review.mistakes]
        self.whose = "the group's" if self.game.is_cooperative else cast.whose(review.seat)

    def mistake(self, decision: Decision) -> MistakeDocument:
        view = decision.view
        better = decision.better
        assert better is not None
        names = self.cast.names
        place = self.numbers.index(decision.number)
        return MistakeDocument(
            move=decision.number + 1,
            turn=self.turns[place],
            played=str(decision.played),
            better=str(better),
            loss=decision.loss,
            margin=decision.margin,
            chance=decision.chance,
            chance_lost=decision.chance_lost,
            reason=comparison(view, decision.played, better, names),
            played_label=self.game.guide.button_label(view, decision.played, names),
            better_label=self.game.guide.button_label(view, better, names),
            decision=place,
            measure=self.measure,
        )

    def summary(self) -> Summary:
        review = self.review
        who = self.cast.opening(review.seat)
        if not review.decisions:
            return Summary(f"{who} had no choice to make in this game.")
        slips = slips_in_words(len(self.mistakes))
        made = f"{who} made {slips}" if self.mistakes else f"{who} made no clear slip"
        if review.forfeit and (review.forfeit.seat == review.seat or not self.steps[-1].is_over):
            last = review.decisions[-1]
            chance = self.measure.figure(last.chance - last.chance_lost)
            text = (
                f"{made}, and {self.whose} {self.measure} was {chance} when the game was cut short."
            )
            return Summary(text, chance)
        if self.measure is Measure.SCORE or review.skipped:
            worst = self.worst_slip()
            return self.blame(made, worst) if worst else Summary(f"{made}.")
        return self.won(made) if review.outcome >= 1 else self.not_won(made)

    def won(self, made: str) -> Summary:
        chances = self.review.chances
        lows = [each.chance - max(each.chance_lost, 0) for each in self.review.decisions]
        lowest = min(lows)
        place = lows.index(lowest)
        rise = self.swing(1, place)
        if lowest < BEHIND and rise:
            slips = sum(each.decision <= place for each in self.mistakes)
            opening = f"After {slips_in_words(slips)}," if slips else "At its lowest,"
            down = f"{opening} {self.whose} chance was {lowest:.0%} {self.when(place)}"
            if rise.cause and lows[rise.place - 1] < 0.5 < min(chances[rise.place :]):
                when = "" if rise.when == self.when(place) else f" {rise.when}"
                return rise.summary(f"{down}, then {rise.cause}{when} turned the game round.")
            return rise.summary(f"{down}, and the biggest lift {rise.words}.")
        if worst := self.worst_slip():
            return self.blame(made, worst)
        if lowest >= SURE:
            return Summary(f"{made}, and the win was never in doubt.", "never in doubt")
        floor = f"{int(100 * lowest)}%"
        return Summary(f"{made}, and {self.whose} chance never fell below {floor}.", floor)

    def not_won(self, made: str) -> Summary:
        worst = self.worst_slip()
        fall = self.swing(-1, 0)
        if worst and (fall is None or worst.chance_lost >= fall.size or self.review.play < -MUCH):
            return self.blame(made, worst)
        if fall:
            joint = "but" if self.mistakes else "and"
            return fall.summary(f"{made}, {joint} the biggest blow {fall.words}.")
        return Summary(f"{made}, and no single turn decided the game.", "no single turn")

    def blame(self, made: str, worst: MistakeDocument) -> Summary:
        assert worst.figures
        before, after = worst.figures
        which = "the costliest" if len(self.mistakes) > 1 else "it"
        drop = f"took {self.whose} {self.measure} from {before} to {after}"
        return Summary(f"{made}: on {worst.when}, {which} {drop}.", worst.when)

    def worst_slip(self) -> MistakeDocument | None:
        return next((each for each in by_cost(self.mistakes) if each.figures), None)

    def when(self, place: int) -> str:
        turn = self.turns[place]
        return f"on turn {turn}" if turn else f"at move {self.numbers[place] + 1}"

    def swing(self, way: int, start: int) -> Swing | None:
        """Return the greatest rise (1) or fall (-1) from a place on, unless it was slight."""
        review = self.review
        changes = [
            way * (after - before + decision.chance_lost)
            for decision, (before, after) in zip(
                review.decisions, pairwise(review.chances), strict=True
            )
        ]
        size = max(changes[start:])
        if size < SWING:
            return None
        place = changes.index(size, start)
        first = self.steps[self.numbers[place]].event_count
        events = self.steps[self.numbers[place + 1]].events(None, first)
        kit = ending_kit(self.game)
        found = kit.highlight(events, self.turns[place], self.cast, review.seat, way)
        if found:
            return Swing(place + 1, size, f"on turn {found.turn}", found.words)
        turn = self.turns[place]
        spans_turns = 0 < turn < self.turns[place + 1]
        return Swing(
            place + 1, size, f"around turn {turn}" if spans_turns else self.when(place), ""
        )


def slips_in_words(slips: int) -> str:
    number = NUMBERS[slips] if slips < len(NUMBERS) else slips
    return f"{number} {'slip' if slips == 1 else 'slips'}"
