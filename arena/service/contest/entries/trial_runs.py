"""An entrant's trial runs: asking for one, and what came of it. Nothing is run here."""

from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from arena.service.contest.entries.confinement import check_takes_entries
from arena.service.contest.entries.own_entry import is_python, latest_version
from arena.service.contest.entries.upload import SourceLine, checked_file_name, lines_named
from arena.service.tournaments.games import FinishedGame
from arena.service.visibility import record_for
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import Forbidden, NotFound, TooMany, UsageError, unknown
from engine.outcome import outcome_at
from tournaments.contest.trial_run import RIVAL, TRIED, TrialGame, TrialResult
from tournaments.record import distinct_names
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.entrants import Account
from tournaments.schedule.terms import Terms
from tournaments.store.contest.trial_runs import AN_HOUR, MOST_KEPT, TrialRun

RUNS_AN_HOUR = 30  # for each entrant
SECONDS_AN_HOUR = 300
MOST_WAITING = 20  # for everyone
LAST_VERSION = "@last"


@dataclass(frozen=True)
class TrialRunPage:
    run: TrialRun
    terms: Terms
    result: TrialResult | None
    """None until it is played."""
    ahead: int
    excerpt: list[SourceLine]

    @property
    def against_version(self) -> str:
        """The number of the entrant's own version that it meets, if it meets one."""
        return self.run.rival.partition("@")[2]

    @property
    def rival(self) -> str:
        return f"Version {self.against_version}" if self.against_version else self.run.rival

    @property
    def mean_scores(self) -> tuple[float, float] | None:
        """The tried bot's and its rival's, once both have finished a game."""
        games = [game for game in self.result.games if game.scores] if self.result else []
        own, rivals = (
            [game.scores[seat] for game in games for seat in game.seats_of(bot)]
            for bot in (TRIED, RIVAL)
        )
        return (fmean(own), fmean(rivals)) if own and rivals else None

    @property
    def output_at_fault(self) -> str:
        """What the bot printed as it failed: in the move that it forfeited, if it got so far."""
        if not (self.result and self.result.games):
            return self.result.output if self.result else ""
        game = self.result.games[-1]
        record = game.record(build_game(self.terms.setup))
        for forfeit in record.forfeits:
            if game.seats[forfeit.seat] == TRIED:
                whole = "" if forfeit.after else record.outputs.get(forfeit.seat, "")
                return whole or record.printed(forfeit.seat).get(forfeit.after, "")
        return ""

    def is_in(self, game: TrialGame) -> bool:
        """Whether the tried bot played. A group's deal is played by its rival too, in its place."""
        return TRIED in game.seats

    def outcome(self, game: TrialGame) -> str:
        """Return how a game went for the tried bot, or else for its rival's group."""
        if not game.scores:
            return "unfinished"
        seats = game.seats_of(TRIED) or game.seats_of(RIVAL)
        if any(forfeit.seat in seats for forfeit in game.forfeits):
            return "forfeited"
        is_cooperative = not self.terms.seating.is_head_to_head
        return outcome_at(seats[0], game.scores, game.result, is_cooperative)

    def names(self, game: TrialGame) -> list[str]:
        names = {-1 - at: bot.label for at, bot in enumerate(self.terms.partners)}
        names |= {TRIED: self.run.file, RIVAL: self.rival}
        return distinct_names([names[each] for each in game.seats])


def add_trial_run(
    workspace: Workspace, entrant: Account, file: str, content: bytes, against: str
) -> int:
    """Store a file for the ladder's process to play, and return the run's id."""
    contest = workspace.store.terms.read()
    file = checked_file_name(file, content, contest.settings)
    if contest.settings.is_past_deadline:
        raise Forbidden("The deadline has passed, so there are no more trial runs.")
    check_takes_entries(workspace, contest.settings.allow_unconfined)
    rival = rival_named(workspace, contest, entrant, against)
    return workspace.store.trial_runs.add(
        entrant.key, file, content, rival, lambda: check_has_room(workspace, contest, entrant)
    )


def rival_named(workspace: Workspace, contest: ContestTerms, entrant: Account, against: str) -> str:
    labels = contest.conditions.house_labels
    if against == LAST_VERSION:
        latest = latest_version(workspace, entrant)
        if latest is None:
            raise UsageError("You have no accepted version yet. Choose a house bot.")
        return f"{entrant.name}@{latest}"
    if against and against not in labels:
        raise unknown("house bot", against, labels)
    return against or labels[0]


def check_has_room(workspace: Workspace, contest: ContestTerms, entrant: Account) -> None:
    runs = workspace.store.trial_runs
    recent = [run for run in runs.of(entrant.key) if run.created > datetime.now(UTC) - AN_HOUR]
    if any(run.is_waiting for run in recent):
        raise TooMany("Your last trial run has not ended yet. Try again once it has.")
    seconds = 0.0
    for number, run in enumerate(reversed(recent), 1):
        seconds += run.seconds or 0.0
        if number >= RUNS_AN_HOUR or seconds >= SECONDS_AN_HOUR:
            raise TooMany(
                f"The limit is {RUNS_AN_HOUR} trial runs, or {SECONDS_AN_HOUR} seconds of them, in "
                f"an hour. Try again after {contest.settings.time_in_words(run.created + AN_HOUR)}."
            )
    if len(runs.waiting()) >= MOST_WAITING:
        raise TooMany(f"The queue is full, with {MOST_WAITING} trial runs. Try again in a minute.")


def latest_trial_run(workspace: Workspace, entrant: Account) -> TrialRun | None:
    runs = workspace.store.trial_runs.of(entrant.key)
    return runs[-1] if runs else None


def load_trial_run(
    workspace: Workspace, contest: ContestTerms, entrant: Account, number: int
) -> TrialRunPage:
    runs = workspace.store.trial_runs
    terms = contest.conditions.terms
    run = runs.find(number)
    if run is None or run.account != entrant.key:
        raise NotFound(
            f"You have no trial run with the id {number}. Only your latest {MOST_KEPT} are kept."
        )
    if run.seconds is None:
        ahead = sum(each.id < run.id for each in runs.waiting())
        return TrialRunPage(run, terms, None, ahead, [])
    result = TrialResult.model_validate(runs.result(number))
    if result.games and result.terms != terms.key:
        result = TrialResult(trouble="The contest's terms have changed since it was played.")
    excerpt = lines_named(run.file, result.fault or "", lambda: runs.content(number))
    return TrialRunPage(run, terms, result, 0, excerpt)


def load_trial_source(workspace: Workspace, run: TrialRun) -> bytes:
    """Return what was sent, if that was a single Python file."""
    return workspace.store.trial_runs.content(run.id) if is_python(run.file) else b""


def open_trial_game(page: TrialRunPage, place: int) -> FinishedGame:
    """Return a run's first game for 1, with the notes and output of the entrant's own bots."""
    games = page.result.games if page.result else ()
    if not 1 <= place <= len(games):
        raise NotFound(f"That trial run has no game {place}.")
    game = games[place - 1]
    own = game.seats_of(TRIED) + (game.seats_of(RIVAL) if page.against_version else [])
    record = game.record(build_game(page.terms.setup))
    return FinishedGame(record_for(own, record), page.names(game))
