"""A balance experiment's figures and findings."""

from dataclasses import asdict
from typing import Any, Self

from pydantic import InstanceOf

from arena.documents.rules import RulesDocument, rules_fields
from tournaments.analysis.balance.edits import edits
from tournaments.analysis.balance.experiment import Version
from tournaments.analysis.balance.findings import findings, findings_in
from tournaments.analysis.balance.results import Results, headlines
from tournaments.analysis.balance.survey import CardUse, Survey
from tournaments.document import Document, Figure, ScreenOnly
from tournaments.ratings.ratios import Estimate


class IntervalDocument(Document):
    """A value with its 95% interval."""

    value: Figure
    low: Figure
    high: Figure


def interval(estimate: Estimate | None) -> IntervalDocument | None:
    return None if estimate is None else IntervalDocument(**asdict(estimate))


class FindingDocument(Document):
    topic: str
    text: str
    cards: list[str]


class HeadlinesDocument(Document):
    """How the games went when one bot took every seat."""

    bot: str
    games: int
    wins: IntervalDocument | None
    length: IntervalDocument | None
    margin: IntervalDocument | None
    usual_length: list[int]
    plain_wins: IntervalDocument | None = None
    """Only where luck was taken out of `wins`."""


def headline_fields(survey: Survey) -> dict[str, Any]:
    figures = {each.key: interval(each.ratio.estimate()) for each in headlines(survey)}
    if survey.wins is not survey.plain_wins:
        figures["plain_wins"] = interval(survey.plain_wins.estimate())
    return {
        "bot": survey.bot,
        "games": survey.deals,
        **figures,
        "usual_length": survey.usual_length,
    }


class PlayerCountDocument(HeadlinesDocument):
    players: int


class ShareDocument(Document):
    part: str
    share: IntervalDocument | None


class CardDocument(Document):
    card: str
    kind: str
    drawn: IntervalDocument | None
    playable: IntervalDocument | None
    played: IntervalDocument | None
    win_effect: IntervalDocument | None
    margin_effect: IntervalDocument | None

    @classmethod
    def of(cls, card: CardUse, survey: Survey) -> Self:
        on_wins, on_margin = survey.effects(card)
        return cls(
            card=card.name,
            kind=card.kind,
            drawn=interval(card.drawn.estimate()),
            playable=interval(card.playable.estimate()),
            played=interval(card.played.estimate()),
            win_effect=interval(on_wins),
            margin_effect=interval(on_margin),
        )


class RoleDocument(Document):
    role: str
    wins: IntervalDocument | None
    margin: IntervalDocument | None
    personal_victories: IntervalDocument | None


class SurveyDocument(HeadlinesDocument):
    breakdowns: dict[str, list[ShareDocument]]
    cards: list[CardDocument]
    roles: list[RoleDocument]

    @classmethod
    def of(cls, survey: Survey) -> Self:
        breakdowns = {
            key: [
                ShareDocument(part=part, share=interval(share.estimate()))
                for part, share in parts.items()
            ]
            for key, parts in survey.breakdowns.items()
        }
        roles = [
            RoleDocument(
                role=role.name,
                wins=interval(role.wins.estimate()),
                margin=interval(role.margin.estimate()),
                personal_victories=interval(role.personal_victories.estimate()),
            )
            for role in survey.roles
        ]
        cards = [CardDocument.of(card, survey) for card in survey.cards]
        return cls(**headline_fields(survey), breakdowns=breakdowns, cards=cards, roles=roles)


class SkillDocument(Document):
    bot: str | None
    edge: IntervalDocument | None


class VariantDocument(RulesDocument):
    """One version of the rules, as each bot played it."""

    version: str
    findings: list[FindingDocument]
    bots: list[SurveyDocument]
    skill: list[SkillDocument]

    @classmethod
    def of(cls, version: Version, results: Results) -> Self:
        return cls(
            **rules_fields(version.game.setup),
            version=version.label,
            findings=[FindingDocument(**asdict(each)) for each in findings_in(results, version)],
            bots=[SurveyDocument.of(each) for each in results.surveys[version]],
            skill=[
                SkillDocument(bot=each.subject, edge=interval(each.ratio.estimate()))
                for each in results.skill(version)
            ],
        )


class ChangeDocument(Document):
    """How a figure differs from the first version's."""

    version: str
    figure: str
    of: str | None
    change: IntervalDocument | None
    is_clear: bool


class StockDocument(Document):
    copies: int
    text: str


class ChangedCardDocument(Document):
    """A card as the first version has it, and as this one does. None is a card left out."""

    version: str
    card: str
    before: StockDocument | None
    after: StockDocument | None


class BalanceDocument(Document):
    """`arena balance`"""

    game: str
    seed: str
    deals: int
    games: int
    length_unit: str
    margin_unit: str
    swept: str | None
    findings: list[FindingDocument]
    versions: list[VariantDocument]
    player_counts: list[PlayerCountDocument]
    changes: list[ChangeDocument]
    changed_cards: list[ChangedCardDocument]
    results: ScreenOnly[InstanceOf[Results]]
    """The deals themselves, from which the tables are worked out."""

    @classmethod
    def of(cls, results: Results) -> Self:
        game = results.versions[0].game
        changes = [
            ChangeDocument(
                version=change.version.label,
                figure=change.after.key,
                of=change.after.subject,
                change=interval(change.by),
                is_clear=change.by.is_clear,
            )
            for change in results.changes
        ]
        return cls(
            game=game.name,
            seed=results.experiment.seed,
            deals=results.deals,
            games=results.games,
            length_unit=game.playtest.length_unit,
            margin_unit=game.playtest.margin_unit,
            swept=results.experiment.swept,
            findings=[FindingDocument(**asdict(each)) for each in findings(results)],
            versions=[VariantDocument.of(each, results) for each in results.versions],
            player_counts=[
                PlayerCountDocument(**headline_fields(each), players=each.game.players)
                for each in results.tables
            ],
            changes=changes,
            results=results,
            changed_cards=[
                ChangedCardDocument(
                    version=version.label,
                    card=card,
                    before=StockDocument(**before._asdict()) if before else None,
                    after=StockDocument(**after._asdict()) if after else None,
                )
                for version, card, before, after in edits(results.versions)
            ],
        )
