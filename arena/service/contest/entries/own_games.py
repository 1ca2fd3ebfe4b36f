"""An entrant's games, and their records against each rival."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from arena.documents.contest.remote import SiteGameDocument
from arena.documents.contest.settings import OwnGameDocument, OwnOutcomeDocument
from arena.documents.tournaments.games import outcome_fields
from arena.service.contest.entries.listed_games import (
    Seated,
    Stage,
    find_open_game,
    load_open_stages,
    load_seated,
)
from arena.service.tournaments.games import FinishedGame
from arena.service.visibility import as_seen_from, forfeits_for, seats_open_to
from arena.service.workspace import Workspace
from bots.isolation.sandbox import Sandbox
from engine.errors import NotFound
from tournaments.record import distinct_names
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.entrants import Account
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest.contestants import Contestant
from tournaments.store.contest.game_index import seat_of
from tournaments.store.contest.history import Meeting, Played
from tournaments.store.contest.uploads import LATEST_ID
from tournaments.store.games import StoredGame

Filter = Literal["all", "losses", "forfeits"]
OUTCOMES = {"losses": ("lost", "forfeited"), "forfeits": ("forfeited",)}
GAMES_A_PAGE = 50
LATEST_GAMES = 10
LATEST_FORFEITS = 3


@dataclass
class HeadToHead:
    won: int = 0
    drawn: int = 0
    lost: int = 0
    score: float = 0.0

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost


@dataclass(frozen=True)
class GameFilter:
    version: int | None = None
    only: Filter = "all"
    against: str | None = None
    before: int | None = None
    """A game's id, for the next page."""


def load_version_numbers(workspace: Workspace, name: str) -> list[int]:
    """Return an entrant's version numbers, less the withdrawn, which may be another's work."""
    contestant = workspace.store.contest.find(name)
    return [each.number for each in contestant.versions] if contestant else []


class StageGames:
    """An entrant's games on the ladder, or in the final."""

    def __init__(self, workspace: Workspace, stage: Stage, versions: dict[int, int]) -> None:
        self.workspace = workspace
        self.stage = stage
        self.versions = versions
        """The number of each version that is asked for, by its place."""

    @cached_property
    def meetings(self) -> list[Meeting]:
        return self.workspace.store.history.meetings(self.stage.id, self.versions)

    @cached_property
    def _others(self) -> dict[int, Seated]:
        places = (place for each in self.meetings for place in each.others)
        return load_seated(self.workspace, self.stage, places)

    def others_in(self, meeting: Meeting) -> set[str]:
        return {self._others[place].name for place in meeting.others}

    def _counts(self, wanted: GameFilter) -> list[tuple[Meeting, int]]:
        """Return the meetings that have games of the kind wanted, and how many."""
        meetings = self.meetings
        if wanted.against is not None:
            meetings = [each for each in meetings if wanted.against in self.others_in(each)]
        elif self.stage.terms.seating.has_tables:
            meetings = [each for each in meetings if not each.others]
        counts = [(each, games_in(each, wanted.only)) for each in meetings]
        return [(each, count) for each, count in counts if count]

    def count(self, wanted: GameFilter) -> int:
        return sum(count for _, count in self._counts(wanted))

    def page(self, wanted: GameFilter, most: int, before: int | None) -> list[OwnOutcomeDocument]:
        games = self._games(wanted, most, before)
        sat = (place for each in games for place in each.game.seats)
        seated = load_seated(self.workspace, self.stage, sat)
        return [self._document(each, seated) for each in games]

    def _games(self, wanted: GameFilter, most: int, before: int | None) -> list[Played]:
        history = self.workspace.store.history
        if wanted.only == "all" and wanted.against is None:
            return history.games_of(self.stage.id, self.versions, most, before)
        outcomes = OUTCOMES.get(wanted.only)
        meetings = [each for each, _ in self._counts(wanted)]
        places = {each.place for each in meetings}
        others = [each.others for each in meetings]
        if not self.stage.terms.seating.has_tables:
            return history.games_of(self.stage.id, places, most, before, outcomes, others)
        rivals = {place for each in others for place in each}

        def fits(table: list[int]) -> bool:
            return wanted.against is None or not rivals.isdisjoint(table)

        return history.games_at(self.stage.id, places, fits, most, before, outcomes)

    def _document(self, played: Played, seated: dict[int, Seated]) -> OwnOutcomeDocument:
        game = played.game
        seat = seat_of(game, played.place)
        names = [seated[place].name for place in game.seats]
        forfeits = forfeits_for(game.seats_of(played.place), game.all_forfeits())
        return OwnOutcomeDocument(
            **outcome_fields(names, game.scores, forfeits),
            id=played.id,
            seat=seat,
            version=self.versions[played.place],
            is_final=self.stage.is_final,
            outcome=self.stage.terms.seating.outcome(game, seat),
        )


def games_in(meeting: Meeting, only: Filter) -> int:
    losses = meeting.lost + meeting.forfeited
    return {"all": meeting.games, "losses": losses, "forfeits": meeting.forfeited}[only]


class EntrantGames:
    """An entrant's games, or those of one version and of any others that are rated with it."""

    def __init__(
        self,
        workspace: Workspace,
        contest: ContestTerms,
        owner: Account | Contestant,
        wanted: GameFilter,
    ) -> None:
        history = self._history = workspace.store.history
        self.wanted = wanted
        numbers = {f"{owner.name}@{n}": n for n in load_version_numbers(workspace, owner.name)}
        if wanted.version is not None:
            entry = f"{owner.name}@{wanted.version}"
            alike = {entry, *(each.entry for each in history.rated_with(contest.ladder, entry))}
            numbers = {each: number for each, number in numbers.items() if each in alike}
        self.versions = sorted(numbers.values())
        self.stages = []
        for stage in load_open_stages(workspace, contest):
            own = history.entrants_for(stage.id, numbers)
            versions = {each.place: numbers[each.entry] for each in own if each.entry}
            self.stages.append(StageGames(workspace, stage, versions))

    def page(self, most: int = GAMES_A_PAGE) -> list[OwnOutcomeDocument]:
        """Return the final's first, and then the ladder's, which may have gone on after it."""
        stages = self.stages
        before = self.wanted.before
        begun = None
        if before is not None:
            before = min(max(before, 0), LATEST_ID)
            begun = self._history.tournament_of(before)
        if begun == stages[-1].stage.id:
            stages = stages[-1:]
        games: list[OwnOutcomeDocument] = []
        for each in stages:
            games += each.page(self.wanted, most - len(games), before)
            if each.stage.id == begun:
                before = None
        return games

    def count(self, is_final: bool) -> int:
        """Return how many there are on all pages, in the final or on the ladder."""
        stages = [each for each in self.stages if each.stage.is_final == is_final]
        return sum(each.count(self.wanted) for each in stages)

    def head_to_head(self, with_final: bool = True) -> dict[str, HeadToHead]:
        """Return a record against each opponent, or beside each partner, the most played first."""
        records: dict[str, HeadToHead] = {}
        for stage in self.stages if with_final else self.stages[-1:]:
            for meeting in stage.meetings:
                for other in stage.others_in(meeting):
                    record = records.setdefault(other, HeadToHead())
                    record.won += meeting.won
                    record.drawn += meeting.drawn
                    record.lost += games_in(meeting, "losses")
                    record.score += meeting.score
        return dict(sorted(records.items(), key=lambda pair: (-pair[1].games, pair[0])))


def latest_games(
    workspace: Workspace, contest: ContestTerms, owner: Account | Contestant, version: int | None
) -> dict[str, list[OwnOutcomeDocument]]:
    """Return the games that `arena bot show` lists, by their keys in its document."""

    def latest(only: Filter, most: int) -> list[OwnOutcomeDocument]:
        return EntrantGames(workspace, contest, owner, GameFilter(version, only)).page(most)

    return {
        "games": latest("all", LATEST_GAMES),
        "forfeited_games": latest("forfeits", LATEST_FORFEITS),
    }


def load_own_game(workspace: Workspace, viewer: Account, number: int) -> FinishedGame:
    """Return a game to one of its entrants, or an organiser. Its `people` are their seats."""
    return find_own_game(workspace, viewer, number)[0]


def find_own_game(
    workspace: Workspace, viewer: Account, number: int
) -> tuple[FinishedGame, Tournament]:
    if found := find_open_game(workspace, workspace.store.terms.read(), number):
        seats: set[int] = set()
        for name in viewer.entry_names:
            versions = load_version_numbers(workspace, name)
            seats.update(seats_open_to(replace(viewer, name=name), versions, found.game))
        if seats:
            names = [each.name for each in found.seated]
            return open_game(workspace, found.game, sorted(seats), names), found.game.tournament
    raise NotFound(f"You have no game with the id {number}.")


def show_own_game(workspace: Workspace, viewer: Account, number: int) -> SiteGameDocument:
    """As `load_own_game`, with the limits that it was played under."""
    game, tournament = find_own_game(workspace, viewer, number)
    sandbox = tournament.sandbox or Sandbox()
    return SiteGameDocument(
        **own_game_document(game).to_dict(),
        **vars(tournament.terms.clock),
        id=number,
        memory=sandbox.memory,
        start_time=sandbox.start_time,
    )


def open_game(
    workspace: Workspace, game: StoredGame, seats: Sequence[int], names: Sequence[str]
) -> FinishedGame:
    """Return a game for whoever owns the bots in these seats."""
    seen = as_seen_from(workspace, game, seats)
    return FinishedGame(seen.record, distinct_names(names), seats, bot_seeds=seen.bot_seeds)


def own_game_document(game: FinishedGame) -> OwnGameDocument:
    output = {str(seat): text for seat, text in game.record.outputs.items()}
    seeds = {str(seat): seed for seat, seed in game.bot_seeds.items()}
    return OwnGameDocument(**game.fields(), output=output, bot_seeds=seeds)
