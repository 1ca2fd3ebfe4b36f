"""All that the database knows of one contestant."""

from dataclasses import dataclass

from tournaments.standings import Standing
from tournaments.store import Contestant, Store
from tournaments.tournament import Terms

OUTPUTS_SHOWN = 2


@dataclass(frozen=True)
class Rating:
    version: int
    terms: Terms
    standing: Standing


@dataclass(frozen=True)
class Dossier:
    contestant: Contestant
    ratings: list[Rating]
    outputs: list[tuple[int, str]]
    """From its latest games, by their ids."""


def dossier_of(store: Store, name: str) -> Dossier:
    """Of `name`, or of only the version in `name@2`."""
    contestant = store.contest.contestant(name.partition("@")[0])
    versions = {each.identity: each.number for each in contestant.versions}
    if "@" in name and (bot := store.contest.submitted(name)):
        versions = {bot.identity: int(name.partition("@")[2])}
    ratings = []
    for terms, _ in store.pools():
        tally = store.pool_tally(terms)
        pairs = zip(tally.labels, tally.identities, strict=True)
        if mine := {label: versions[each] for label, each in pairs if each in versions}:
            rows = [row for row in tally.standings().rows if row.bot in mine and row.games]
            ratings += [Rating(mine[row.bot], terms, row) for row in rows]
    ratings.sort(key=lambda rating: -rating.version)
    return Dossier(contestant, ratings, store.outputs_of(list(versions), OUTPUTS_SHOWN))
