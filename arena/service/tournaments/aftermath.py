"""What a run has shown of the files, classes and instances that played in it."""

from collections.abc import Callable, Mapping

from arena.documents.tournaments.tournament import TournamentDocument
from arena.service.workspace import Workspace
from bots.loading.blueprint import Blueprint
from bots.loading.objects import ObjectBlueprint
from engine.errors import quote
from tournaments.schedule.tournament import Tournament


def pass_over_forfeiters(
    workspace: Workspace,
    files: Mapping[str, Blueprint],
    tournament: Tournament,
    results: TournamentDocument,
) -> None:
    """Keep a version that forfeited most of its games from being the one to beat."""
    labels = {row.bot for row in results.standings if 2 * row.forfeits > row.games}
    entrants = zip(tournament.labels, tournament.entrants, strict=True)
    digests = {bot.version for label, bot in entrants if label in labels}
    for place, bot in files.items():
        if bot.version in digests:
            workspace.store.file_versions.pass_over(place, bot.version)


def tell_of_changed_objects(tournament: Tournament, tell: Callable[[str], object]) -> None:
    for bot in tournament.bots:
        if isinstance(bot, ObjectBlueprint) and not bot.original.is_unchanged:
            tell(
                f"{quote(bot.label)} changed a global variable or an attribute of its class as it "
                "played, so it will count as a new bot. If that is a cache, make it in `start`."
            )
