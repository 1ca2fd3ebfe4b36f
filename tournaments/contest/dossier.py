"""All that the database knows of one contestant."""

from dataclasses import dataclass

from engine.words import printable
from tournaments.standings import Standing
from tournaments.store import Appearance, Contestant, Store, Version
from tournaments.terms import Terms

OUTPUTS_SHOWN = 2


@dataclass(frozen=True)
class Rating:
    version: int
    terms: Terms
    standing: Standing
    head_to_head: dict[str, tuple[int, float]]
    """By opponent: how many results, and their mean."""


@dataclass(frozen=True)
class Dossier:
    contestant: Contestant
    ratings: list[Rating]
    """Latest version first; and for each, its most played pool first."""
    history: list[Appearance]
    outputs: list[tuple[int, str]]
    """From its latest games, by their ids."""


def dossier_of(store: Store, name: str) -> Dossier:
    """Of `name`, or of only the version in `name@2`."""
    contestant = entrant_called(store, name) or store.contest.contestant(name.partition("@")[0])
    versions = {each.identity: each.number for each in contestant.versions}
    if "@" in name and (bot := store.contest.submitted(name)):
        versions = {bot.identity: int(name.partition("@")[2])}
    ratings = []
    for terms, _ in store.pools.sizes():
        tally = store.pools.tally(terms)
        pairs = zip(tally.labels, tally.identities, strict=True)
        if mine := {label: versions[each] for label, each in pairs if each in versions}:
            found = tally.standings()
            for row in (row for row in found.rows if row.bot in mine and row.games):
                scores = found.crosstable[row.bot].items()
                record = {other: (found.meetings[row.bot, other], mean) for other, mean in scores}
                ratings.append(Rating(mine[row.bot], terms, row, record))
    ratings.sort(key=lambda rating: -rating.version)
    history = store.entries_of(name, list(versions)) if versions else []
    return Dossier(contestant, ratings, history, store.outputs_of(list(versions), OUTPUTS_SHOWN))


def entrant_called(store: Store, label: str) -> Contestant | None:
    """A bot that was never submitted. Each that has gone by the label counts as a version."""
    if store.contest.find(label.partition("@")[0]):
        return None
    firsts: dict[str, Appearance] = {}
    for each in store.entries_of(printable(label), []):
        firsts.setdefault(each.identity, each)
    versions = [
        Version(number, identity, identity[:16], each.created, None, 0)
        for number, (identity, each) in enumerate(firsts.items(), 1)
    ]
    return Contestant(label, "", False, versions, None, is_submitted=False) if versions else None
