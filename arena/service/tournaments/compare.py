"""Compares two tournaments that had the same deals, as with talk and without."""

from arena.documents.rules import terms_fields
from arena.documents.tournaments.comparison import (
    ChangeDocument,
    ComparedBotDocument,
    ComparedTournamentDocument,
    ComparisonDocument,
)
from arena.requests.tournaments import CompareRequest
from arena.service.tournaments.provenance import fields_of, provenance_of
from arena.service.tournaments.results import find_tournament, warn_if_unfinished
from arena.service.workspace import Workspace
from engine.errors import UsageError, quote
from engine.words import listing
from tournaments.ratings.differences import Change, by_sitting, counterparts, differences
from tournaments.schedule.seating import DUEL
from tournaments.schedule.tournament import Tournament


def compare_tournaments(workspace: Workspace, request: CompareRequest) -> ComparisonDocument:
    first = find_tournament(workspace, request.first)
    second = find_tournament(workspace, request.second)
    labels = counterparts(first, second)
    check_comparable(first, second, labels)
    games = workspace.store.games
    found = differences(
        by_sitting(first, games.summaries(first), {label: label for label in labels}),
        by_sitting(second, games.summaries(second), {new: old for old, new in labels.items()}),
    )
    if not found:
        raise UsageError(
            f"{first.name} and {second.name} have no game with the same deal and the same seats. "
            + why_no_game(first, second, labels)
        )
    warn_if_unfinished(workspace, first)
    warn_if_unfinished(workspace, second)
    identities = {bot.label: bot.identity for bot in second.entrants}
    bots = [
        ComparedBotDocument(
            bot=bot.label,
            is_same_bot=bot.identity == identities[labels[bot.label]],
            deals=each.score.difference.count,
            score=change_document(each.score),
            group_wins=change_document(each.group_wins) if each.group_wins.first.count else None,
            forfeits=[each.first_forfeits, each.second_forfeits],
        )
        for bot in first.entrants
        if (each := found.get(bot.label))
    ]
    titles = [str(first.terms), str(second.terms)]
    both = [
        ComparedTournamentDocument(
            name=each.name, **terms_fields(each.terms), **fields_of(provenance_of(workspace, each))
        )
        for each in (first, second)
    ]
    return ComparisonDocument(
        first=first.name, second=second.name, pool_titles=titles, bots=bots, tournaments=both
    )


def check_comparable(first: Tournament, second: Tournament, labels: dict[str, str]) -> None:
    both = f"{first.name} and {second.name}"
    if first.id == second.id:
        raise UsageError("Name two different tournaments.")
    if first.terms.setup.name != second.terms.setup.name:
        raise UsageError(f"{both} are of different games.")
    if first.seed != second.seed:
        raise UsageError(f"{both} had different deals. Run both with the same `seed`.")
    if not labels:
        raise UsageError(f"{both} have no bot in common. Give a bot the same name in both.")


def why_no_game(first: Tournament, second: Tournament, labels: dict[str, str]) -> str:
    are_duels = first.terms.seating is second.terms.seating is DUEL
    if not are_duels or (first.shares_deals and second.shares_deals):
        return "Give both the same bots, seating and number of players."
    identities = {bot.label: bot.identity for bot in second.entrants}
    changed = [
        quote(bot.label)
        for bot in first.entrants
        if bot.identity != identities.get(labels.get(bot.label, ""))
    ]
    which = f", and {second.name} lacks the very same {listing(changed)}" if changed else ""
    return (
        f"A duel's deals depend on who plays{which}. To give different bots the same deals, run "
        "both with `format` gauntlet."
    )


def change_document(change: Change) -> ChangeDocument:
    deals = change.difference.count
    return ChangeDocument(
        first=change.first.total / deals,
        second=change.second.total / deals,
        difference=change.difference.total / deals,
        margin=change.difference.margin,
    )
