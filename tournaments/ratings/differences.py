"""How each bot fared in one tournament and in another, on the deals that both have."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from engine.cooperation import group_result
from tournaments.ratings.means import Mean
from tournaments.record import GameSummary
from tournaments.schedule.exclusion import counts
from tournaments.schedule.tournament import Tournament
from tournaments.sums.scores import scores_in

Sitting = tuple[int, tuple[str | None, ...]]
"""A deal, and the name at each seat. A partner's is None."""


class Fared(NamedTuple):
    """One bot in one game."""

    score: float
    group_win: float | None
    has_forfeited: bool


@dataclass
class Change:
    """A figure in each tournament. The interval is that of its change from deal to deal."""

    first: Mean = field(default_factory=Mean)
    second: Mean = field(default_factory=Mean)
    difference: Mean = field(default_factory=Mean)

    def add_deal(self, first: Iterable[float | None], second: Iterable[float | None]) -> None:
        """Add the figure from a deal's games. Those that lack it give None."""
        before = [each for each in first if each is not None]
        after = [each for each in second if each is not None]
        if before and after:
            self.first.add(fmean(before))
            self.second.add(fmean(after))
            self.difference.add(fmean(after) - fmean(before))


@dataclass
class Difference:
    score: Change = field(default_factory=Change)
    group_wins: Change = field(default_factory=Change)
    first_forfeits: int = 0
    second_forfeits: int = 0

    def add_deal(self, first: list[Fared], second: list[Fared]) -> None:
        self.score.add_deal((each.score for each in first), (each.score for each in second))
        self.group_wins.add_deal(
            (each.group_win for each in first), (each.group_win for each in second)
        )
        self.first_forfeits += sum(each.has_forfeited for each in first)
        self.second_forfeits += sum(each.has_forfeited for each in second)


def counterparts(first: Tournament, second: Tournament) -> dict[str, str]:
    """Return the second's label for each of the first's entrants: the same, or the same bot's."""
    found = {label: label for label in first.counted if label in second.counted}
    spare = {
        bot.identity: bot.label
        for bot in second.entrants
        if bot.label in second.counted and bot.label not in found
    }
    for bot in first.entrants:
        if bot.label in first.counted and bot.label not in found and bot.identity in spare:
            found[bot.label] = spare.pop(bot.identity)
    return found


def by_sitting(
    tournament: Tournament, games: Iterable[GameSummary], names: Mapping[str, str]
) -> dict[Sitting, dict[str, list[Fared]]]:
    """Return how these entrants fared, where they met no other. `names` are by label."""
    labels = tournament.labels
    found: dict[Sitting, dict[str, list[Fared]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        if not counts(tournament, game.seats):
            continue
        if any(labels[place] not in names for place in game.seats if place >= 0):
            continue
        seated = tuple(names[labels[place]] if place >= 0 else None for place in game.seats)
        group = group_result(game.result)
        for each in scores_in(game, seated, tournament.terms.seating):
            has_forfeited = each.forfeit is not None
            group_win = None if group is None else float(group.is_won and not has_forfeited)
            found[game.deal, seated][each.bot].append(Fared(each.score, group_win, has_forfeited))
    return found


def differences(
    first: Mapping[Sitting, Mapping[str, list[Fared]]],
    second: Mapping[Sitting, Mapping[str, list[Fared]]],
) -> dict[str, Difference]:
    """Compare each bot's games that had the same deal and seats. A deal is one observation."""
    deals: dict[tuple[str, int], tuple[list[Fared], list[Fared]]] = defaultdict(lambda: ([], []))
    for sitting, bots in first.items():
        for name, again in second.get(sitting, {}).items():
            before, after = deals[name, sitting[0]]
            before += bots[name]
            after += again
    found: dict[str, Difference] = defaultdict(Difference)
    for (name, _), (before, after) in deals.items():
        found[name].add_deal(before, after)
    return found
