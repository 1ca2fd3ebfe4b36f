"""What one bot's games under one set of rules measure."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.game import Game
from tournaments.analysis.balance.scores import Scores
from tournaments.ratings.ratios import Array, Estimate, Ratio

# Below these, an effect's interval would lean on a bell curve that is not there yet.
FEWEST_UPSETS = 10
LEAST_CHANCE = 20
UNMEASURED = Ratio(np.zeros(0), np.zeros(0))


@dataclass(frozen=True)
class CardUse:
    name: str
    kind: str
    is_total: bool
    drawn: Ratio
    """The share of sides."""
    playable: Ratio
    """The share of the sides that drew it. Unmeasured for a card that nobody plays."""
    played: Ratio
    """The share of the sides that drew it."""
    win_effect: Ratio
    """What drawing one does, compared with drawing whatever else might have come."""
    margin_effect: Ratio


@dataclass(frozen=True)
class RoleUse:
    name: str
    wins: Ratio
    """In the games that began with it."""
    margin: Ratio
    """In the games that began with it."""
    personal_victories: Ratio
    """The share of won games, among those that ended with it."""


class Survey:
    def __init__(self, game: Game, bot: str, scores: Scores) -> None:
        self.game = game
        self.bot = bot
        self.scores = scores
        self.deals = len(scores.length)
        self.plain_wins = Ratio.mean(scores.wins[:, 0], is_share=True)
        """The first seat's, or the group's."""
        self.wins = self.plain_wins.less(scores.game_luck)
        self.seat_wins = [Ratio.mean(wins, is_share=True) for wins in scores.wins.T]
        self.draws = Ratio.mean(scores.wins.max(axis=1) < 1, is_share=True)
        """Between rivals, the games that nobody won."""
        self.length = Ratio.mean(scores.length)
        self.margin = Ratio.mean(scores.margins.max(axis=1))
        if game.is_cooperative:  # a duel's margin is the winner's, whoever had the luck
            self.margin = self.margin.less(scores.game_luck)

    @property
    def usual_length(self) -> tuple[int, int]:
        """Four games in five are this long."""
        low, high = np.percentile(self.scores.length, [10, 90], method="nearest")
        return int(low), int(high)

    @cached_property
    def breakdowns(self) -> dict[str, dict[str, Ratio]]:
        columns = iter(self.scores.amounts.T)
        found = {}
        for key, breakdown in self.game.playtest.breakdowns.items():
            parts = {part: next(columns) for part in breakdown.parts}
            whole = np.stack(list(parts.values())).sum(axis=0, dtype=np.float64)
            found[key] = {part: Ratio(amounts, whole, True) for part, amounts in parts.items()}
        return found

    @cached_property
    def cards(self) -> list[CardUse]:
        scores = self.scores
        playtest = self.game.playtest
        sides = np.full(self.deals, scores.wins.shape[1])
        ever_played = set(playtest.plays.values())
        upsets = np.square(scores.wins - scores.wins.mean(axis=0)).sum()
        names = Counter(each.name for each in playtest.card_types)  # versions are matched by them
        found = []
        for column, each in enumerate(playtest.card_types):
            drawn = scores.drawn[:, column]
            is_played = not ever_played.isdisjoint(each.cards)
            found.append(
                CardUse(
                    each.name if names[each.name] == 1 else f"{each.name} ({each.kind})",
                    each.kind,
                    each.is_total,
                    Ratio(drawn, sides, True),
                    Ratio(scores.playable[:, column], drawn, True) if is_played else UNMEASURED,
                    Ratio(scores.played[:, column], drawn, True) if is_played else UNMEASURED,
                    self.effect(column, scores.wins) if upsets >= FEWEST_UPSETS else UNMEASURED,
                    self.effect(column, scores.margins),
                )
            )
        return found

    def effect(self, column: int, outcomes: Array) -> Ratio:
        """The slope of an outcome on a card's luck, which nothing else can have caused."""
        luck = self.scores.luck[:, :, column]
        chance = self.scores.chance[:, column]
        if chance.sum() < LEAST_CHANCE:
            return UNMEASURED
        surprise = outcomes - outcomes.mean(axis=0, dtype=np.float64)
        spread = (np.square(surprise).mean(axis=1) * chance).sum() / chance.sum(dtype=float) ** 2
        return Ratio((surprise * luck).sum(axis=1), chance, least_variance=float(spread))

    @cached_property
    def effect_count(self) -> int:
        """How many effects are looked at, all of which their intervals must allow for."""
        return sum(bool(c.win_effect.deals) + bool(c.margin_effect.deals) for c in self.cards) or 1

    def effects(self, card: CardUse) -> tuple[Estimate | None, Estimate | None]:
        """On winning, and on the margin."""
        tests = self.effect_count
        return card.win_effect.estimate(tests), card.margin_effect.estimate(tests)

    @cached_property
    def roles(self) -> list[RoleUse]:
        first, last, is_victor = self.scores.careers.transpose(2, 0, 1)
        # Which Roles were dealt is part of the luck, so here it stays in.
        wins = self.plain_wins.tops
        margins = self.scores.margins.max(axis=1)
        found = []
        for number, name in enumerate(self.game.playtest.roles):
            began = (first == number).sum(axis=1)
            ended = last == number
            found.append(
                RoleUse(
                    name,
                    Ratio(began * wins, began, True),
                    Ratio(began * margins, began),
                    Ratio((ended * is_victor).sum(axis=1), ended.sum(axis=1) * wins, True),
                )
            )
        return found
