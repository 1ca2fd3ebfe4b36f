"""An experiment's surveys, and how they differ."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.game import Game
from tournaments.analysis.balance.experiment import Experiment, Version
from tournaments.analysis.balance.scores import Scores, joined
from tournaments.analysis.balance.survey import Survey
from tournaments.ratings.ratios import Estimate, Ratio


@dataclass(frozen=True)
class Figure:
    """Something that versions can be compared on."""

    key: str
    subject: str | None
    """The bot, card, Role or part that it is of."""
    title: str
    ratio: Ratio
    is_percentage: bool


@dataclass(frozen=True)
class Change:
    """From the first version to another, on the same deals."""

    version: Version
    before: Figure
    after: Figure
    by: Estimate
    is_overall: bool


class Results:
    def __init__(self, experiment: Experiment, batches: Sequence[Sequence[Scores]]) -> None:
        self.experiment = experiment
        self.versions = experiment.versions
        self._scores = dict(
            zip(experiment.trials, map(joined, zip(*batches, strict=True)), strict=True)
        )
        self.surveys = {
            version: [
                Survey(
                    version.game, bot.label, self._scores[experiment.self_play(version.game, bot)]
                )
                for bot in experiment.bots
            ]
            for version in self.versions
        }
        """For each version, one for each bot."""
        self.tables = [
            Survey(game, experiment.bots[0].label, self._scores[trial])
            for game, trial in experiment.tables.items()
        ]
        """One for each number of players."""
        self.deals = self.surveys[self.versions[0]][0].deals
        self.games = experiment.games_in(self.deals)

    def skill(self, version: Version) -> list[Figure]:
        """Each other bot's score against the first, or how much more often its group wins."""
        (first, *others) = self.surveys[version]
        found = []
        for bot, survey in zip(self.experiment.bots[1:], others, strict=True):
            if trials := self.experiment.challenges(version.game, bot):
                by_seat = [self._scores[trial] for trial in trials]
                wins = np.mean([each.wins[:, seat] for seat, each in enumerate(by_seat)], axis=0)
                ratio = Ratio.mean(wins, is_share=True)
                title = f"Score of {bot.label} against {first.bot}"
                if len(by_seat) == 2:
                    ratio = ratio.less(by_seat[0].game_luck - by_seat[1].game_luck)
                else:
                    title += f" in the other seats, where {1 / len(by_seat):.0%} is even"
                found.append(Figure("skill", bot.label, title, ratio, True))
            elif version.game.is_cooperative:
                title = f"Wins of {bot.label}, less those of {first.bot}"
                gain = survey.wins.tops - first.wins.tops
                ratio = Ratio(gain, first.wins.bottoms, least_variance=2 / self.deals**2)
                found.append(Figure("skill", bot.label, title, ratio, True))
        return found

    def overall(self, version: Version) -> list[Figure]:
        surveys = self.surveys[version]
        by_bot = [headlines(survey, is_named=len(surveys) > 1) for survey in surveys]
        return [each for same in zip(*by_bot, strict=True) for each in same] + self.skill(version)

    @cached_property
    def changes(self) -> list[Change]:
        """The overall figures' intervals hold together, and so do the details'."""
        base = self.versions[0]
        found = []
        for is_overall in (True, False):
            figures = {
                version: self.overall(version) if is_overall else list(details(surveys[0]))
                for version, surveys in self.surveys.items()
            }
            before = {(each.key, each.subject): each for each in figures.pop(base)}
            pairs = [
                (version, old, new)
                for version, news in figures.items()
                for new in news
                if (old := before.get((new.key, new.subject)))
                and old.ratio.deals
                and new.ratio.deals
            ]
            for version, old, new in pairs:
                if by := new.ratio.minus(old.ratio, len(pairs)):
                    found.append(Change(version, old, new, by, is_overall))
        return found

    @cached_property
    def largest_details(self) -> list[Change]:
        """The largest clear change in each detail, largest first."""
        usual_margin = abs(self.surveys[self.versions[0]][0].margin.value) or 1

        def size(change: Change) -> float:
            return abs(change.by.value) / (1 if change.after.is_percentage else usual_margin)

        return sorted(largest(c for c in self.changes if not c.is_overall), key=size, reverse=True)


def largest(changes: Iterable[Change]) -> list[Change]:
    """Of a sweep's clear changes in one figure, the largest stands for the rest."""
    by_figure: dict[object, list[Change]] = {}
    for change in changes:
        if change.by.is_clear:
            by_figure.setdefault((change.after.key, change.after.subject), []).append(change)
    return [max(same, key=lambda change: abs(change.by.value)) for same in by_figure.values()]


def titles(game: Game) -> dict[str, str]:
    playtest = game.playtest
    margin = playtest.margin_unit if game.is_cooperative else f"winner's {playtest.margin_unit}"
    return {
        "wins": "Group wins" if game.is_cooperative else "First player's score",
        "length": f"Length in {playtest.length_unit}",
        "margin": f"{margin[0].upper()}{margin[1:]}",
    }


def headlines(survey: Survey, is_named: bool = False) -> list[Figure]:
    ratios = {"wins": survey.wins, "length": survey.length, "margin": survey.margin}
    whose = f" with {survey.bot}" if is_named else ""
    return [
        Figure(key, survey.bot, title + whose, ratios[key], key == "wins")
        for key, title in titles(survey.game).items()
    ]


def details(survey: Survey) -> Iterator[Figure]:
    playtest = survey.game.playtest
    for key, parts in survey.breakdowns.items():
        for part, ratio in parts.items():
            yield Figure(key, part, f"{playtest.breakdowns[key].title}: {part}", ratio, True)
    for card in survey.cards:
        name = card.name
        unit = playtest.margin_unit
        yield Figure("played", name, f"{name}: played when drawn", card.played, True)
        yield Figure("win_effect", name, f"{name}: effect on winning", card.win_effect, True)
        yield Figure("margin_effect", name, f"{name}: effect on {unit}", card.margin_effect, False)
    for role in survey.roles:
        title = f"{role.name}: Personal Victories"
        yield Figure("personal_victories", role.name, title, role.personal_victories, True)
