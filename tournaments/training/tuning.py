"""Tunes a bot's options: generations of trials, and then a test of the best on fresh deals."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from threading import Event
from typing import Any

from bots.loading.blueprint import Blueprint
from engine.errors import UsageError
from tournaments.ratings.means import Mean
from tournaments.record import GameSummary
from tournaments.runner.executors import Executors
from tournaments.schedule.seating import Fixture, Seating
from tournaments.schedule.seeds import derive
from tournaments.schedule.tables import filled, in_order, seat_order
from tournaments.schedule.tournament import Tournament
from tournaments.sums.scores import luck_at, meetings_in
from tournaments.training.optimiser import TRIALS, Generation, Optimiser, Optimum, Point

FEWEST_GENERATIONS = 2
MOST_GENERATIONS = 40
TEST_SHARE = 1 / 4  # of the games
TEST_PARTS = 4  # so that Ctrl-C loses little of it


def with_options(bot: Blueprint, point: Point) -> Blueprint:
    options = dict(bot.options) | {name: str(value) for name, value in point.items()}
    identity = hashlib.sha256(f"{bot.identity}/{sorted(point.items())}".encode()).hexdigest()[:32]
    return replace(bot, options=tuple(options.items()), identity=identity)


def merit(game: GameSummary, seat: int, seating: Seating) -> float:
    """Return a seat's score less its luck. Among rivals, that is its mean result against each."""
    if not seating.has_tables:
        return game.scores[seat] - luck_at(game, seat, seating)
    return fmean(
        result - luck if one == seat else 1 - result + luck
        for one, other, result, luck in meetings_in(game)
        if seat in (one, other)
    )


@dataclass
class Tuning:
    """Each stage is a generation, or a part of the test. `stages` is all that resuming needs."""

    tournament: Tournament
    """Its first entrant is the bot as it was given, and the others are its opponents."""
    optimiser: Optimiser
    games: int
    stages: list[dict[str, Any]] = field(default_factory=list)
    """Each has its trials' `scores` by deal, `forfeits`, any `forfeit`, and `places` or `fit`."""

    def __post_init__(self) -> None:
        # In a deal, the bot takes each seat against each opponent.
        self._a_deal = self.tournament.terms.players * (len(self.tournament.entrants) - 1)
        deals = self.games // self._a_deal
        searched = int(deals * (1 - TEST_SHARE))
        self._generations = min(
            max(round(math.sqrt(searched) / 3), FEWEST_GENERATIONS), MOST_GENERATIONS
        )
        self._deals = searched // (TRIALS * self._generations)
        self._test_deals = (deals - TRIALS * self._generations * self._deals) // (2 * TEST_PARTS)
        if not (self._deals and self._test_deals):
            fewest = self._a_deal * int(2 * TEST_PARTS / TEST_SHARE)
            raise UsageError(f"`games` must be at least {fewest}, and thousands are better.")

    @property
    def is_done(self) -> bool:
        return len(self.stages) == self._generations + TEST_PARTS

    @property
    def games_played(self) -> int:
        return self._a_deal * sum(len(each) for stage in self.stages for each in stage["scores"])

    @property
    def games_planned(self) -> int:
        deals = TRIALS * self._generations * self._deals + 2 * TEST_PARTS * self._test_deals
        return self._a_deal * deals

    def history(self) -> list[Generation]:
        stages = self.stages[: self._generations]
        return [Generation(each["places"], list(map(fmean, each["scores"]))) for each in stages]

    def found(self) -> Optimum:
        """Return what the search found. Once the test has begun, that is fixed."""
        if test := self.stages[self._generations :]:
            return Optimum(*test[0]["fit"])
        return self.optimiser.fit(self.history())

    def tested(self) -> tuple[Mean, Mean, Mean]:
        """Return the test's scores: of the best options, of the bot as given, and the gain."""
        new = Mean()
        old = Mean()
        gain = Mean()
        for stage in self.stages[self._generations :]:
            for tuned, given in zip(*stage["scores"], strict=True):
                new.add(tuned)
                old.add(given)
                gain.add(tuned - given)
        return new, old, gain

    def play_stage(self, executors: Executors, stop: Event) -> Iterator[int]:
        """Play the next stage, yielding its count of games. It is kept only if it is finished."""
        number = len(self.stages)
        seed = self.tournament.seed
        stage: dict[str, Any] = {"forfeits": 0}
        if number < self._generations:
            stage["places"] = self.optimiser.propose(self.history(), derive(seed, "places", number))
            points = list(map(self.optimiser.point, stage["places"]))
            deals = self._deals
        else:
            stage["fit"] = self.found()
            points = [stage["fit"].best, {}]
            deals = self._test_deals
        bot, *others = self.tournament.entrants
        entrants = *(with_options(bot, point) for point in points), *others
        executors = replace(executors, tournament=replace(self.tournament, entrants=entrants))
        scores = [[0.0] * deals for _ in points]
        played = 0
        total = len(points) * deals * self._a_deal
        seating = self.tournament.terms.seating
        for batch in executors.play(self._fixtures(len(points), deals), total, stop):
            for game in batch:
                summary = game.summary
                seat = summary.seats.index(game.slot)
                score = merit(summary, seat, seating)
                scores[game.slot][game.round] += score / self._a_deal
                if forfeit := summary.forfeit_at([seat]):
                    stage["forfeits"] += 1
                    sentence = f"{entrants[game.slot].spec} {forfeit.reason}."
                    stage["forfeit"] = min(sentence, stage.get("forfeit", sentence))
            played += len(batch)
            yield played
        if played == total:
            self.stages.append(stage | {"scores": scores})

    def _beside(self, other: int, number: int) -> Sequence[int]:
        """Return which opponents follow the bot round a table. Rivals differ, if they can."""
        terms = self.tournament.terms
        if not terms.seating.has_tables:
            return [other] * (terms.players - 1)
        others = in_order(self.tournament.line_up, range(1, len(self.tournament.entrants)))
        table = 0, *filled(others, terms.players - 1, other)
        return [place - 1 for place in seat_order(table, number)[1:]]

    def _fixtures(self, trials: int, deals: int) -> Iterator[Fixture]:
        """Every trial meets the same deals, and every seat's bot the same `rng`."""
        seats = range(self.tournament.terms.players)
        others = range(len(self.tournament.entrants) - 1)
        for trial in range(trials):
            for number in range(deals):
                for other in others:
                    deal = derive(self.tournament.seed, "deal", len(self.stages), number, other)
                    order = trial, *(trials + each for each in self._beside(other, number))
                    for own in seats:
                        table = tuple(order[seat - own] for seat in seats)
                        seeds = tuple(derive(deal, "bot", own, seat) for seat in seats)
                        yield Fixture(number, trial, table, deal, seeds)
