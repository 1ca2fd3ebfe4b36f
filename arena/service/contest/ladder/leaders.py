"""The games of the best entries, which anyone who may see the contest may watch."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.documents.contest.settings import LadderDocument
from arena.service.contest.entries.listed_games import (
    Seated,
    Stage,
    find_open_game,
    load_open_stages,
    load_seated,
)
from arena.service.contest.ladder.standings import find_final
from arena.service.tournaments.games import FinishedGame
from arena.service.visibility import load_public_names, may_watch, without_authors
from arena.service.workspace import Workspace
from engine.errors import NotFound
from tournaments.ratings.standings import places_of
from tournaments.record import distinct_names
from tournaments.schedule.contest import ContestTerms
from tournaments.store.contest.game_index import seat_of
from tournaments.store.contest.history import Played

LEADERS = 10
GAMES_EACH = 5


class Leader(NamedTuple):
    alias: str
    rank: int
    entry: str
    """Such as `ada@2`, which is not for the public."""


class Top(NamedTuple):
    """The top of the ladder, or of the final."""

    leaders: Sequence[Leader]
    listed: frozenset[str]
    """The owners of all the entries that its standings show."""


class WatchedGame(NamedTuple):
    id: int
    others: list[str]
    outcome: str


def load_tops(
    workspace: Workspace,
    contest: ContestTerms,
    ladder: LadderDocument,
    final: LadderDocument | None,
) -> dict[int, Top]:
    """Return the top of these standings, by tournament."""
    on_ladder = workspace.store.ladders.ranked_entries(contest.conditions.terms.setup.name)
    tops = {contest.ladder: top_of(workspace, ladder, [each.spec for each in on_ladder])}
    if final and (played := find_final(workspace, contest)) and played.id:
        tops[played.id] = top_of(workspace, final, [bot.entry for bot in played.entrants])
    return tops


def top_of(workspace: Workspace, standings: LadderDocument, entries: Sequence[str | None]) -> Top:
    by_alias = {alias: entry for entry, alias in load_public_names(workspace, entries).items()}
    rows = [row for row in standings.standings if row.version and row.bot in by_alias]
    ranks = places_of(row for row in rows if row.has_place)
    leaders = [
        Leader(row.bot, ranks[row.bot], by_alias[row.bot]) for row in rows if row.bot in ranks
    ]
    return Top(leaders[:LEADERS], frozenset(by_alias[row.bot].rpartition("@")[0] for row in rows))


class Gallery:
    """What may be watched of the ladder, or of a final that is closed."""

    def __init__(self, workspace: Workspace, stage: Stage, top: Top) -> None:
        self.workspace = workspace
        self.stage = stage
        self.top = top
        self._withdrawn = workspace.store.contest.withdrawn_entries()

    def places_of(self, leader: Leader) -> list[int]:
        """Return where a leader's version stands, with those that share its rating."""
        alike = self.workspace.store.history.rated_with(self.stage.id, leader.entry)
        return [each.place for each in alike if each.entry not in self._withdrawn]

    def admits(self, seated: Iterable[Seated]) -> bool:
        entries = [each.entry for each in seated if each.entry]
        return may_watch(entries, self.top.listed, self._withdrawn)

    def latest_games(self) -> dict[Leader, list[WatchedGame]]:
        history = self.workspace.store.history
        places = {leader: self.places_of(leader) for leader in self.top.leaders}
        every = [place for own in places.values() for place in own]
        meetings = history.meetings(self.stage.id, every)
        met = [place for each in meetings for place in each.others]
        seated = load_seated(self.workspace, self.stage, every + met)
        found: dict[Leader, list[WatchedGame]] = {}
        for leader, own in places.items():
            others = [
                each.others
                for each in meetings
                if each.place in own and self.admits(seated[place] for place in each.others)
            ]
            found[leader] = []
            for number, place, game in self._latest_with(own, others):
                seat = seat_of(game, place)
                names = [seated[each].name for n, each in enumerate(game.seats) if n != seat]
                outcome = self.stage.terms.seating.outcome(game, seat)
                found[leader].append(WatchedGame(number, names, outcome))
        return found

    def _latest_with(self, places: list[int], others: list[Sequence[int]]) -> list[Played]:
        """Return a leader's games in which everyone else is among `others`."""
        history = self.workspace.store.history
        if not self.stage.terms.seating.has_tables:
            return history.games_of(self.stage.id, places, GAMES_EACH, others=others)
        admitted = {place for each in others for place in each}
        return history.games_at(self.stage.id, places, admitted.issuperset, GAMES_EACH)


def load_leaders_games(
    workspace: Workspace, contest: ContestTerms, tops: Mapping[int, Top]
) -> list[tuple[Stage, dict[Leader, list[WatchedGame]]]]:
    """Return each leader's latest games: in the final, once it is closed, and on the ladder."""
    return [
        (stage, Gallery(workspace, stage, tops[stage.id]).latest_games())
        for stage in load_open_stages(workspace, contest)
        if stage.id in tops
    ]


def load_leaders_game(
    workspace: Workspace, contest: ContestTerms, tops: Mapping[int, Top], number: int
) -> FinishedGame:
    """Return a game with no note, output, reason for a forfeit or bot's seed."""
    found = find_open_game(workspace, contest, number)
    if found and found.stage.id in tops:
        gallery = Gallery(workspace, found.stage, tops[found.stage.id])
        owners = {bot.owner for bot in found.game.bots if bot.entry}
        leaders = [each for each in gallery.top.leaders if each.entry.rpartition("@")[0] in owners]
        places = {place for each in leaders for place in gallery.places_of(each)}
        if gallery.admits(found.seated) and not places.isdisjoint(found.game.places):
            names = distinct_names([each.name for each in found.seated])
            return FinishedGame(without_authors(found.game.record), names)
    raise NotFound(f"Game {number} is not among the games of those who now lead.")
