"""Adds up games as they stream past, and turns their sums into standings."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bots.isolation.sandbox import DROPPED
from engine.errors import UsageError, quote
from tournaments.defaults import PRIOR
from tournaments.ratings.comparison import Comparison
from tournaments.ratings.elo import ELO, MEAN_ELO, Floats, Model, Ratings, table_of
from tournaments.ratings.sprt import Pairs
from tournaments.ratings.standings import CloseCall, RoleRecord, Standing, Standings, Usage
from tournaments.record import GameSummary
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.sums.deals import Deals, Score
from tournaments.sums.pool import Sums
from tournaments.sums.totals import BotTotals

REASONS_OF_THE_DROPPED = DROPPED, "was withdrawn"  # as releases up to 0.2.0 stored it
DECISIVE_SWEEP = 12  # games; equals manage it in under one match in twenty, and its margin is loose


class Tally:
    """Running totals for a field of bots. Give it the games of a deal one after another.

    `keys` are what its sums call the bots. With `adjusts_luck`, it rates by scores less their luck.
    """

    def __init__(
        self, terms: Terms, labels: Sequence[str], keys: Sequence[str], adjusts_luck: bool = False
    ) -> None:
        self.terms = terms
        self.labels = list(labels)
        self.keys = list(keys)
        self.adjusts_luck = adjusts_luck
        self.has_first_move = terms.seating.is_head_to_head
        self.people: set[str] = set()
        """By key. They play so few games that their luck is always taken out."""
        self.unlisted: set[str] = set()
        """By key. Their games inform the fit, but the standings leave them out."""
        self.sums = Sums(terms.seating)
        self.pairs = Pairs()
        """The first bot's whole deals of a duel."""
        self.dropped: dict[str, str] = {}
        """The bots that are no longer waited for, by key, with the reason."""
        self._outside = Deals(terms.seating)
        self._usual_anchor: tuple[str, float] | None = None
        self._shares_deals = False
        self._open_deal: object = None
        self._open_scores: list[Score] = []
        self._numbers: dict[int, int] | None = None  # by place, if any entrant is excluded
        self._passed_over = 0

    @classmethod
    def of(
        cls, tournament: Tournament, games: Iterable[GameSummary] = (), adjusts_luck: bool = False
    ) -> "Tally":
        labels = tournament.counted
        tally = cls(tournament.terms, labels, labels, adjusts_luck or tournament.needs_luck)
        tally._shares_deals = tournament.shares_deals
        if tournament.excluded:
            kept = (
                place
                for place in range(len(tournament.entrants))
                if place not in tournament.excluded
            )
            tally._numbers = {place: number for number, place in enumerate(kept)}
        for game in games:
            tally.add(game)
        return tally

    @property
    def games(self) -> int:
        """How many have been added, counting those of excluded entrants."""
        return self.sums.games + self._passed_over

    def add(self, game: GameSummary) -> None:
        if self._numbers is not None:
            if any(bot >= 0 and bot not in self._numbers for bot in game.seats):
                self._passed_over += 1
                return
            game = game._replace(seats=[self._numbers.get(bot, bot) for bot in game.seats])
        # A gauntlet's pairings share their deals, but each pairing's is an observation of its own.
        deal = (game.deal, set(game.seats)) if self._shares_deals else game.deal
        if deal != self._open_deal:
            self.sums.deals.add(self._open_scores)
            self._open_deal = deal
            self._open_scores = []
        # Partners are not rated.
        bots = [self.keys[bot] if bot >= 0 else None for bot in game.seats]
        for each in self.sums.count(game, bots, [self.games]):
            self._open_scores.append(each)
            if each.forfeit and each.forfeit.startswith(REASONS_OF_THE_DROPPED):
                self.dropped[each.bot] = each.forfeit
        if self.terms.seating.is_head_to_head and len(self._open_scores) == 4 and 0 in game.seats:
            own = [each for each in self._open_scores if each.bot == self.keys[0]]
            self.pairs.add(sum(each.score for each in own), sum(each.luck for each in own))

    def add_outside_games(
        self,
        bots: Mapping[str, str],
        deals: Sequence[tuple[str, str, float, float, int]],
        anchor: tuple[str, float],
    ) -> None:
        """Let duels played elsewhere count towards the ratings, though towards nothing else.

        `bots` has their keys by label. A deal is two labels, each one's score when it moved first,
        and how many deals went so.
        """
        for label, key in bots.items():
            if key not in self.keys:
                self.labels.append(f"{label}#{key[:6]}" if label in self.labels else label)
                self.keys.append(key)
        for one, other, first, second, times in deals:
            a = bots[one]
            b = bots[other]
            scores = Score(a, b, [0], first, 0.0, None), Score(b, a, [0], second, 0.0, None)
            self._outside.add(scores, times)
        self._usual_anchor = self.labels[self.keys.index(bots[anchor[0]])], anchor[1]

    def standings(self, anchor: tuple[str, float] | None = None, prior: float = PRIOR) -> Standings:
        seating = self.terms.seating
        deals = self._deals()
        plain = shown = rated = self._compare(deals, ())
        if self.adjusts_luck:
            shown = self._compare(deals, self.keys)
        if self.adjusts_luck or self.people or self._outside.line_ups:
            rated = self._for_rating(deals)
        held = self._locate(anchor or self._usual_anchor)
        ratings = rated.ratings(held, prior, self.has_first_move)
        pools = self._number_pools(ratings) if seating.has_elo else [0] * len(self.labels)

        def rank(bot: int) -> tuple[int, float, str]:
            merit = float(ratings.elo[bot]) if seating.has_elo else shown.mean_scores[bot]
            return pools[bot], -round(merit or 0, 7), self.labels[bot]

        listed = (bot for bot, key in enumerate(self.keys) if key not in self.unlisted)
        order = sorted(listed, key=rank)
        rows = self._rows(plain, shown, ratings, pools)
        games, points = self._beside() if seating.has_strangers else against(plain)
        crosstable: dict[str, dict[str, float]] = {self.labels[bot]: {} for bot in order}
        meetings = {}
        for row, column in np.argwhere(games[np.ix_(order, order)]).tolist():
            cell = bot, other = order[row], order[column]
            crosstable[self.labels[bot]][self.labels[other]] = float(points[cell] / games[cell])
            meetings[self.labels[bot], self.labels[other]] = round(games[cell])
        has_swept = (games >= DECISIVE_SWEEP) & (points > games - 1e-6)
        close = [
            CloseCall(above=self.labels[one], below=self.labels[other], gap=gap, margin=margin)
            for one, other in pairwise(order)
            if pools[one] == pools[other] and np.isfinite(ratings.margin[[one, other]]).all()
            for gap, margin in [ratings.gap(one, other)]
            if gap < margin and not has_swept[one, other]
        ]
        first_move_margin = ratings.first_move_margin
        return Standings(
            terms=self.terms,
            games=self.games,
            is_adjusted=self.adjusts_luck,
            has_people=bool(self.people),
            first_move_elo=ratings.first_move,
            first_move_margin=first_move_margin if np.isfinite(first_move_margin) else None,
            dispersion=ratings.dispersion,
            rows=[rows[bot] for bot in order],
            unlisted=[
                row for row, key in zip(rows, self.keys, strict=True) if key in self.unlisted
            ],
            crosstable=crosstable,
            close_calls=close,
            meetings=meetings,
        )

    def ratings(self) -> tuple[Ratings, list[float | None]]:
        """Return the fit and each bot's plain mean score, at less cost than the standings."""
        deals = self._deals()
        ratings = self._for_rating(deals).ratings(None, PRIOR, self.has_first_move)
        return ratings, self._compare(deals, ()).mean_scores

    def merits(self) -> dict[str, float]:
        """Return each bot's Elo, or its score in a seating with none. No intervals are fitted."""
        compared = self._for_rating(self._deals())
        if not self.terms.seating.has_elo:
            scores = zip(self.labels, compared.mean_scores, strict=True)
            return {label: score for label, score in scores if score is not None}
        if not len(compared.results.score):  # so far, only games of excluded entrants
            return {}
        model = Model(compared.results, len(self.labels), PRIOR, self.has_first_move)
        elo = MEAN_ELO + ELO * model.maximise()
        return {self.labels[bot]: float(elo[bot]) for bot in model.games.any(axis=1).nonzero()[0]}

    def _deals(self) -> Deals:
        last = Deals(self.terms.seating)
        last.add(self._open_scores)
        return self.sums.deals.plus(last)

    def _compare(
        self, deals: Deals, adjusted: Collection[str], keeps_sweeps: bool = False
    ) -> Comparison:
        numbers = {key: number for number, key in enumerate(self.keys)}
        marked = set(adjusted)
        marks = [key in marked for key in self.keys]
        return Comparison(self.terms, numbers, deals, marks, keeps_sweeps)

    def _for_rating(self, deals: Deals) -> Comparison:
        adjusted = self.keys if self.adjusts_luck else self.people
        return self._compare(
            deals.plus(self._outside), adjusted, self.terms.seating.is_head_to_head
        )

    def _beside(self) -> tuple[Floats, Floats]:
        """Return each bot's games beside each other, and its scores there."""
        totals = [self.sums.totals[key] for key in self.keys]
        games = [[own.games_beside[key] for key in self.keys] for own in totals]
        points = [[own.score_beside.get(key, 0) for key in self.keys] for own in totals]
        shape = len(totals), len(totals)
        return np.array(games, float).reshape(shape), np.array(points, float).reshape(shape)

    def _locate(self, anchor: tuple[str, float] | None) -> tuple[int, float] | None:
        if anchor is None:
            return None
        label, elo = anchor
        bot = self.labels.index(label)
        if not (self.sums.totals[self.keys[bot]].games or self._outside.line_ups):
            raise UsageError(f"{quote(label)} has played no games, so it cannot be the anchor.")
        return bot, elo

    def _number_pools(self, ratings: Ratings) -> list[int]:
        """Each bot's pool, with the most played pool as 0."""
        games: Counter[int] = Counter()
        for pool, key in zip(ratings.pool.tolist(), self.keys, strict=True):
            games[pool] += self.sums.totals[key].games
        numbers = {pool: number for number, (pool, _) in enumerate(games.most_common())}
        return [numbers[pool] for pool in ratings.pool.tolist()]

    def _possible(self, score: float | None) -> float | None:
        """Less its luck, a near sweep may come out past either end, where no true score lies."""
        return None if score is None else min(max(score, 0.0), self.terms.score_range)

    def _rows(
        self, plain: Comparison, shown: Comparison, ratings: Ratings, pools: list[int]
    ) -> list[Standing]:
        cross_play = plain.cross_play() if self.terms.seating.has_strangers else None
        rows = []
        for bot, key in enumerate(self.keys):
            totals = self.sums.totals[key]
            elo = float(ratings.elo[bot])
            margin = float(ratings.margin[bot])
            is_rated = np.isfinite(margin)
            where_known: dict[str, Any] = {}
            if self.adjusts_luck:
                where_known["adjusted_score"] = self._possible(shown.mean_scores[bot])
                where_known["adjusted_margin"] = shown.score_margins[bot]
            if not self.terms.seating.is_head_to_head:
                where_known |= group_figures(totals)
            if cross_play:
                where_known |= cross_play[bot]._asdict()
            row = Standing(
                bot=self.labels[bot],
                elo=elo if is_rated else None,
                low=elo - margin if is_rated else None,
                high=elo + margin if is_rated else None,
                margin=float(ratings.comparison_margin[bot]) if is_rated else None,
                games=totals.games,
                mean_score=plain.mean_scores[bot],
                score_margin=plain.score_margins[bot],
                forfeits=totals.forfeits,
                pool=pools[bot],
                seconds_a_move=totals.seconds / totals.decisions if totals.decisions else None,
                forfeit_reasons=totals.first_reasons(),
                llm=Usage.of(totals.usage) if totals.usage else None,
                **where_known,
            )
            rows.append(row)
        return rows


def group_figures(totals: BotTotals) -> dict[str, Any]:
    """Return how the groups fared that a bot sat in."""

    def mean(total: str, count: str) -> float | None:
        return totals.group[total] / totals.group[count] if totals.group[count] else None

    return {
        "team_score": mean("team_score", "team_scores"),
        "group_wins": mean("wins", "games"),
        "cards_left": mean("cards_left", "wins_with_cards"),
        "personal_victories": {
            role: RoleRecord(group_wins=wins, victories=totals.victories_by_role[role])
            for role, wins in sorted(totals.wins_by_role.items())
        },
    }


def against(compared: Comparison) -> tuple[Floats, Floats]:
    """Return each bot's results against each other: how many, and their sum."""
    games, points = table_of(compared.results, compared.bots)
    return games + games.T, points + (games - points).T
