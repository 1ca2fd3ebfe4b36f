"""What `arena balance --json` prints. Programs rely on these keys: add more, but change none."""

from dataclasses import asdict

from arena.dashboards.documents import Document, rounded, rules
from tournaments.analysis.balance.experiment import Version
from tournaments.analysis.balance.findings import findings, findings_in
from tournaments.analysis.balance.results import Results, headlines
from tournaments.analysis.balance.survey import CardUse, Survey
from tournaments.ratings.ratios import Estimate


def document(results: Results) -> Document:
    experiment, game = results.experiment, results.versions[0].game
    return {
        "game": game.name,
        "seed": experiment.seed,
        "deals": results.deals,
        "games": results.games,
        "length_unit": game.playtest.length_unit,
        "margin_unit": game.playtest.margin_unit,
        "swept": experiment.swept,
        "findings": [asdict(each) for each in findings(results)],
        "versions": [version(results, each) for each in results.versions],
        "player_counts": [
            {"players": each.game.players, **overall(each)} for each in results.tables
        ],
        "changes": [
            {
                "version": change.version.label,
                "figure": change.after.key,
                "of": change.after.subject,
                "change": interval(change.by),
                "is_clear": change.by.is_clear,
            }
            for change in results.changes
        ],
    }


def interval(of: Estimate | None) -> Document | None:
    return None if of is None else rounded(asdict(of))


def version(results: Results, of: Version) -> Document:
    return {
        "version": of.label,
        **rules(of.game.setup),
        "findings": [asdict(each) for each in findings_in(results, of)],
        "bots": [survey(each) for each in results.surveys[of]],
        "skill": [
            {"bot": each.subject, "edge": interval(each.ratio.estimate())}
            for each in results.skill(of)
        ],
    }


def overall(of: Survey) -> Document:
    figures = {each.key: interval(each.ratio.estimate()) for each in headlines(of)}
    return {"bot": of.bot, "games": of.deals, **figures, "usual_length": of.usual_length}


def survey(of: Survey) -> Document:
    return {
        **overall(of),
        "breakdowns": {
            key: [
                {"part": part, "share": interval(each.estimate())} for part, each in parts.items()
            ]
            for key, parts in of.breakdowns.items()
        },
        "cards": [card(of, each) for each in of.cards],
        "roles": [
            {
                "role": each.name,
                "wins": interval(each.wins.estimate()),
                "margin": interval(each.margin.estimate()),
                "personal_victories": interval(each.personal_victories.estimate()),
            }
            for each in of.roles
        ],
    }


def card(survey: Survey, of: CardUse) -> Document:
    on_wins, on_margin = survey.effects(of)
    return {
        "card": of.name,
        "kind": of.kind,
        "drawn": interval(of.drawn.estimate()),
        "playable": interval(of.playable.estimate()),
        "played": interval(of.played.estimate()),
        "win_effect": interval(on_wins),
        "margin_effect": interval(on_margin),
    }
