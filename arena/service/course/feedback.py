"""Gathers what each student is told of a tournament. It holds nothing of a classmate's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arena.requests.course import USUAL_GAMES, FeedbackRequest
from arena.service.contest.entries.own_games import open_game, own_game_document
from arena.service.course.results import is_marked_by_luck, load_class_tournament
from arena.service.progress import Controls, Progress
from arena.service.tournaments.games import FinishedGame
from arena.service.tournaments.luck import measure_luck
from arena.service.tournaments.results import load_tally, warn_if_unfinished
from arena.service.visibility import Viewer, access_for, public_labels
from arena.service.workspace import Workspace
from engine.errors import NotFound, quote
from tournaments.analysis.habits import GameToReview, Habit, habits_in
from tournaments.course.results import EntrantResult, load_class_results
from tournaments.ratings.standings import Standing, places_of
from tournaments.record import kind_of_forfeit
from tournaments.runner.dispatcher import Dispatcher
from tournaments.runner.workers import core_count
from tournaments.schedule.contest import baseline_in, scheme_for
from tournaments.schedule.entrants import key_of
from tournaments.schedule.exclusion import counts
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest.game_index import seat_of

REPLAYS = 3
MOST_FORFEITS = 5  # kinds that are listed


class GameForfeit(NamedTuple):
    game: int
    reason: str
    after: int
    """How many moves had been made."""


@dataclass
class OwnGames:
    outcomes: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The games' ids, by how they ended."""
    forfeits: list[GameForfeit] = field(default_factory=list)


@dataclass(frozen=True)
class Forfeits:
    """Forfeits whose reasons differ only in their figures: how many, and the first of them."""

    times: int
    game: int
    reason: str
    move: int


@dataclass(frozen=True)
class Feedback:
    tournament: str
    pool_title: str
    result: EntrantResult
    alias: str | None = None
    place: int = 0
    entries: int = 0
    yardstick: Standing | None = None
    rating_format: str = ""
    outcomes: Counter[str] = field(default_factory=Counter)
    forfeits: Sequence[Forfeits] = ()
    are_games_secret: bool = False
    reviewed: Sequence[GameToReview] = ()
    habits: Sequence[Habit] = ()
    replays: Sequence[tuple[int, str, FinishedGame]] = ()
    """Each with its id and its outcome."""
    games_to_debug: Sequence[dict[str, Any]] = ()
    """Those of its forfeits and its habits, as they are exported."""


class ClassFeedback:
    """Reads a tournament once, for any number of students."""

    def __init__(self, workspace: Workspace, tournament: Tournament, adjusts_luck: bool) -> None:
        self.workspace = workspace
        self.tournament = tournament
        tally = load_tally(workspace, tournament, adjusts_luck)
        results = load_class_results(workspace.store, tournament, tally)
        self.students = results.students
        contest = workspace.store.terms.find()
        house = {each.name: each.standing for each in results.rows if each.is_house}
        usual = house.get(baseline_in(tournament, contest))
        self._yardstick = house.get(scheme_for(tournament, contest).against, usual)
        self._ranks = places_of(each.standing for each in self.students if each.standing)
        self._labels = public_labels(workspace, tournament)
        self._places = {label: place for place, label in enumerate(tournament.labels)}
        self._games: dict[int, OwnGames] = {}

    def _games_of(self, place: int) -> OwnGames:
        if place in self._games:
            return self._games[place]
        tournament = self.tournament
        assert tournament.id is not None
        own = self._games[place] = OwnGames()
        for number, _, game in self.workspace.store.history.games_of(tournament.id, [place])[::-1]:
            if counts(tournament, game.seats):
                seat = seat_of(game, place)
                own.outcomes[tournament.terms.seating.outcome(game, seat)].append(number)
                if forfeit := game.forfeit_at([seat]):
                    own.forfeits.append(GameForfeit(number, forfeit.reason, forfeit.after))
        return own

    def result_for(self, name: str) -> EntrantResult:
        for each in self.students:
            if key_of(name) in map(key_of, [each.name, *(one.name for one in each.members)]):
                return each
        raise NotFound(f"{quote(name)} is not one of the contestants.")

    def place_of(self, result: EntrantResult) -> int | None:
        return self._places[result.standing.bot] if result.standing else None

    def of(self, result: EntrantResult, games: int) -> Feedback:
        """Return a student's feedback but for their habits, with the games to look for those in."""
        tournament = self.tournament
        place = self.place_of(result)
        found = Feedback(tournament.name, str(tournament.terms), result)
        if place is None:
            return found
        own = self._games_of(place)
        is_secret = not access_for(Viewer.OWNER, tournament).deals
        return replace(
            found,
            alias=self._labels[tournament.labels[place]],
            place=self._ranks.get(tournament.labels[place], 0),
            entries=len(self._ranks),
            yardstick=self._yardstick,
            rating_format=tournament.terms.seating.rating_format,
            outcomes=Counter({outcome: len(ids) for outcome, ids in own.outcomes.items()}),
            forfeits=list(kinds_of(own.forfeits))[:MOST_FORFEITS],
            are_games_secret=is_secret,
            reviewed=[] if is_secret else [self._played(n, place) for n in to_review(own, games)],
        )

    def with_habits(self, feedback: Feedback, habits: Sequence[Habit]) -> Feedback:
        """Add the habits, and replays: of a forfeit, of the habits' worst cases, then of others."""
        place = self.place_of(feedback.result)
        if place is None or feedback.are_games_secret:
            return feedback
        outcomes = self._games_of(place).outcomes
        ids = [*outcomes["forfeited"][:1], *(each.game for each in habits)]
        ids += [*outcomes["lost"][:1], *outcomes["won"][:1], *outcomes["drawn"][:1]]
        replays = []
        for number in list(dict.fromkeys(ids))[:REPLAYS]:
            outcome = next(each for each in outcomes if number in outcomes[each])
            replays.append((number, outcome, self._game(number, place)))
        named = {each.game for each in habits} | {each.game for each in feedback.forfeits}
        clock = vars(self.tournament.terms.clock)
        games = [
            {"id": n, **own_game_document(self._game(n, place)).to_dict(), **clock}
            for n in sorted(named)
        ]
        return replace(feedback, habits=habits, replays=replays, games_to_debug=games)

    def _played(self, number: int, place: int) -> GameToReview:
        game = self._game(number, place)
        return GameToReview(number, game.record, game.people[0], game.names)

    def _game(self, number: int, place: int) -> FinishedGame:
        assert self.tournament.id is not None
        game = self.workspace.store.history.game(number, [self.tournament.id])
        assert game is not None
        label = self.tournament.labels[place]
        seats = [n for n, bot in enumerate(game.bots) if bot.entry and bot.label == label]
        names = [self._labels[bot.label] for bot in game.bots]
        return open_game(self.workspace, game, seats, names)


def to_review(own: OwnGames, games: int) -> list[int]:
    """Return a spread of games: as many losses as may be, since they have the most to teach."""
    chosen: list[int] = []
    for outcome in "lost", "drawn", "won":
        ids = own.outcomes[outcome]
        room = games - len(chosen)
        if room:
            chosen += ids[:: max(1, len(ids) // room)][:room]
    return chosen


def kinds_of(forfeits: Sequence[GameForfeit]) -> Iterator[Forfeits]:
    """Yield the commonest first."""
    kinds: defaultdict[str, list[GameForfeit]] = defaultdict(list)
    for each in forfeits:
        kinds[kind_of_forfeit(each.reason)].append(each)
    for same in sorted(kinds.values(), key=len, reverse=True):
        first = same[0]
        yield Forfeits(times=len(same), game=first.game, reason=first.reason, move=first.after + 1)


def gather_feedback(
    workspace: Workspace,
    request: FeedbackRequest,
    controls: Controls[Progress],
    check_student: Callable[[str], object],
) -> tuple[str, Generator[Feedback, None, None]]:
    """Return the tournament's name, and each student's feedback as it is worked out.

    `check_student` gets each one's name first, and may raise.
    """
    tournament = load_class_tournament(workspace, request.name)
    warn_if_unfinished(workspace, tournament)
    adjusts_luck = is_marked_by_luck(workspace, tournament, request.adjust_luck)
    if adjusts_luck:
        measure_luck(workspace, tournament.terms, tournament, controls)
    whole = ClassFeedback(workspace, tournament, adjusts_luck)
    students = [whole.result_for(request.bot)] if request.bot else whole.students
    for each in students:
        for name in [one.name for one in each.members] or [each.name]:
            check_student(name)
    drafts = [whole.of(each, request.games) for each in students]
    if any(each.are_games_secret for each in drafts):
        controls.on_notice("Close the tournament first, for pages with mistakes and replays.")

    def finished() -> Generator[Feedback, None, None]:
        total = sum(len(each.reviewed) for each in drafts)
        done = 0
        with Dispatcher(min(request.workers or core_count(), len(drafts))) as dispatcher:
            found = dispatcher.map(habits_in, (each.reviewed for each in drafts), controls.stop)
            for draft, habits in zip(drafts, found, strict=False):
                yield whole.with_habits(draft, habits)
                done += len(draft.reviewed)
                if draft.reviewed:
                    controls.on_progress(Progress(done, total))

    return tournament.name, finished()


class FeedbackChoice(NamedTuple):
    tournaments: list[str]
    """All that the site gives someone feedback on, latest first."""
    tournament: str | None = None
    cache_key: tuple[object, ...] = ()
    """It changes whenever the feedback would."""


def load_feedback_choice(workspace: Workspace, name: str, wanted: str | None) -> FeedbackChoice:
    """Only a closed tournament has feedback on the site, since an open one may be a trial."""
    store = workspace.store
    closed = store.history.closed_contests()
    if wanted is not None and wanted not in closed:
        raise NotFound(f"There is no feedback on {quote(wanted)}.")
    contestant = store.contest.find(name)
    names = list(reversed(closed))
    if not (closed and contestant) or contestant.is_organiser:
        return FeedbackChoice([])
    chosen = wanted or names[0]
    number = closed[chosen]
    owners = [name, *(each.team for each in store.teams.stays(name))]
    cache_key = (
        number,
        store.history.latest_game(number),
        store.amendments.count(number),
        frozenset(store.contest.withdrawn_entries()),  # a classmate's changes the places too
        *(repr((store.contest.find(each), store.accounts.read(each).alias)) for each in owners),
    )
    return FeedbackChoice(names, chosen, cache_key)


def load_feedback(db: str, tournament: str, name: str) -> Feedback:
    """Return a student's feedback, whole. The site has a worker do this."""
    with Workspace(db) as workspace:
        found = workspace.store.tournaments.named(tournament)
        whole = ClassFeedback(workspace, found, is_marked_by_luck(workspace, found, None))
        feedback = whole.of(whole.result_for(name), USUAL_GAMES)
        return whole.with_habits(feedback, habits_in(feedback.reviewed))
