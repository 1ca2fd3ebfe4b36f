"""The Python API: `Arena` and `evaluate`. Each method hands its options to one use case."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import Any, Self, TypeVar

from arena.documents.contest.entries import (
    BotDocument,
    BotListDocument,
    ContestantDocument,
    RetirementDocument,
    SourceDocument,
    SubmissionDocument,
    VerdictDocument,
)
from arena.documents.contest.settings import (
    BackupDocument,
    ContestDocument,
    InvitationDocument,
    InvitationListDocument,
    KitDocument,
    LadderDocument,
    LinkListDocument,
    RestoreDocument,
    UserDocument,
    UserListDocument,
)
from arena.documents.course import FeedbackDocument, GradesDocument, SimilarDocument
from arena.documents.lab.balance import BalanceDocument
from arena.documents.lab.check import CheckDocument, StarterDocument
from arena.documents.lab.exam import ExamDocument
from arena.documents.lab.training import TrainingDocument, TuningDocument
from arena.documents.play.review import ReviewDocument
from arena.documents.play.site import Addresses
from arena.documents.rules import (
    CatalogDocument,
    DeckFileDocument,
    PrintFileDocument,
    RulebookDocument,
)
from arena.documents.system import DoctorDocument
from arena.documents.tournaments.games import (
    GameDocument,
    GameListDocument,
    MatchDocument,
    SavedGameDocument,
)
from arena.documents.tournaments.standings import (
    EvaluationDocument,
    LeaderboardDocument,
    StandingsDocument,
)
from arena.documents.tournaments.tournament import (
    DeletionDocument,
    ReportFileDocument,
    SprtDocument,
    TournamentDocument,
    TournamentListDocument,
)
from arena.html.reports.balance import write_page
from arena.html.reports.feedback import write_feedback
from arena.html.reports.printing import write_print
from arena.html.reports.similar import write_similar
from arena.html.reports.tournament import write_report
from arena.service import system
from arena.service.contest import accounts, backups, settings
from arena.service.contest import kit as kits
from arena.service.contest.entries import submit as submissions
from arena.service.contest.entries import versions
from arena.service.contest.ladder import daemon, standings
from arena.service.contest.ladder import final as finals
from arena.service.course import feedback, marks, similar
from arena.service.lab import balance
from arena.service.lab import check as checks
from arena.service.lab import debug as debugging
from arena.service.lab import evaluate as evaluation
from arena.service.lab import exam as exams
from arena.service.lab import train as training
from arena.service.lab import tune as tuning
from arena.service.options import DEFAULT_GAME, Request, RulesOptions, WorkerOptions
from arena.service.play import match as matches
from arena.service.play import rules, table
from arena.service.progress import Controls, ignore
from arena.service.tournaments import appeals, games, sprt
from arena.service.tournaments import export as exports
from arena.service.tournaments import leaderboard as ratings
from arena.service.tournaments import report as reports
from arena.service.tournaments import results as stored
from arena.service.tournaments import run as tournaments
from arena.service.tournaments.games import LAST
from arena.service.workspace import Workspace
from bots.base import Bot
from engine.game import Game

PathLike = str | os.PathLike[str]
R = TypeVar("R", bound=Request)


def request_and_controls(kind: type[R], **options: Any) -> tuple[R, Controls[Any]]:
    """Split the keywords of a long call into its request, and the means to follow and stop it."""
    controls: Controls[Any] = Controls(
        on_progress=options.pop("on_progress", None) or ignore,
        on_notice=options.pop("on_notice", None) or ignore,
        stop=options.pop("stop", None) or Event(),
    )
    return kind.of(**options), controls


class Arena:
    """Does whatever the `arena` command does, on one database. Threads may share it.

    A method's `options` are its command's, so `--move-time 2` is `move_time=2`. Each method that
    plays or measures many games also takes `on_progress`, `on_notice` and `stop`.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        """`db` is a file or a URL. By default it is `ARENA_DB`, or else the user's own file."""
        self._workspace = Workspace(db)
        # Resolve a relative path now, in case the working folder changes later.
        self._workspace.store  # noqa: B018

    def close(self) -> None:
        """Close the open tables, whose games stay saved, and let go of the database."""
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Tournaments

    def run_tournament(self, bots: Sequence[PathLike] = (), **options: Any) -> TournamentDocument:
        """Play a tournament, store its games and rate the bots: `arena tournament run`."""
        call = request_and_controls(tournaments.TournamentRequest, bots=bots, **options)
        return tournaments.run_tournament(self._workspace, *call)

    def resume(self, name: str, **options: Any) -> TournamentDocument:
        """Play the rest of a tournament that was stopped: `arena tournament resume`."""
        call = request_and_controls(tournaments.ResumeRequest, name=name, **options)
        return tournaments.resume_tournament(self._workspace, *call)

    def extend(self, name: str, deals: int, **options: Any) -> TournamentDocument:
        """Play more deals for each pairing: `arena tournament extend`."""
        call = request_and_controls(tournaments.ExtendRequest, name=name, deals=deals, **options)
        return tournaments.extend_tournament(self._workspace, *call)

    def add(self, name: str, bots: Sequence[PathLike], **options: Any) -> TournamentDocument:
        """Enter more bots, and play only their games: `arena tournament add`."""
        call = request_and_controls(tournaments.AddRequest, name=name, bots=bots, **options)
        return tournaments.add_to_tournament(self._workspace, *call)

    def tournament(self, name: str, **options: Any) -> TournamentDocument:
        """Return a tournament's standings: `arena tournament show`."""
        call = request_and_controls(stored.ShowRequest, name=name, **options)
        return stored.show_tournament(self._workspace, *call)

    def tournament_games(self, name: str, **options: Any) -> GameListDocument:
        """Return the id and outcome of each game: `arena tournament show --games`."""
        found = exports.listed_games(
            self._workspace, exports.GameListRequest.of(name=name, **options)
        )
        return GameListDocument(games=list(found))

    def tournaments(self) -> TournamentListDocument:
        """List the stored tournaments: `arena tournament list`."""
        return stored.list_tournaments(self._workspace)

    def watch(self, name: str, **options: Any) -> TournamentDocument:
        """Follow someone else's run until it ends: `arena tournament watch`."""
        call = request_and_controls(stored.ShowRequest, name=name, **options)
        return stored.watch_tournament(self._workspace, *call)

    def close_tournament(self, name: str, **options: Any) -> TournamentDocument:
        """Reveal a tournament's seed, and end additions to it: `arena tournament close`."""
        call = request_and_controls(stored.ShowRequest, name=name, **options)
        return stored.close_tournament(self._workspace, *call)

    def delete(self, name: str) -> DeletionDocument:
        """Delete a tournament and its games: `arena tournament delete`."""
        return stored.delete_tournament(self._workspace, name)

    def replay_forfeits(
        self, name: str, bot: str, reason: str, **options: Any
    ) -> TournamentDocument:
        """Play an entrant's forfeited games again, keeping the old: `arena tournament replay`."""
        call = request_and_controls(
            appeals.ReplayRequest, name=name, bot=bot, reason=reason, **options
        )
        return appeals.replay_forfeits(self._workspace, *call)

    def exclude(self, name: str, bot: str, reason: str, **options: Any) -> TournamentDocument:
        """Rate a finished tournament without an entrant: `arena tournament exclude`."""
        call = request_and_controls(
            appeals.ExcludeRequest, name=name, bot=bot, reason=reason, **options
        )
        return appeals.exclude_entrant(self._workspace, *call)

    def sprt(
        self, new: PathLike | None = None, old: PathLike | None = None, **options: Any
    ) -> SprtDocument:
        """Play until it is clear whether a change made a bot stronger: `arena sprt`."""
        call = request_and_controls(sprt.SprtRequest, new=new, old=old, **options)
        return sprt.run_sprt(self._workspace, *call)

    def evaluate(
        self, bot: PathLike | type[Bot], against: PathLike | type[Bot] | None = None, **options: Any
    ) -> EvaluationDocument:
        """As `arena.evaluate`, but it also knows this database's submitted bots."""
        call = request_and_controls(
            evaluation.EvaluationRequest, bot=bot, against=against, **options
        )
        return evaluation.evaluate_bot(self._workspace, *call)

    def tune(self, bot: PathLike, **options: Any) -> TuningDocument:
        """Search a bot's numeric options, and test the best on fresh deals: `arena tune`."""
        call = request_and_controls(tuning.TuningRequest, bot=bot, **options)
        return tuning.tune_bot(self._workspace, *call)

    def exam(self, bot: PathLike | None = None, **options: Any) -> ExamDocument:
        """Score a bot's choices in fixed positions, or `make` fresh ones: `arena exam`."""
        call = request_and_controls(exams.ExamRequest, bot=bot, **options)
        return exams.run_exam(self._workspace, *call)

    # Results

    def leaderboard(self, **options: Any) -> LeaderboardDocument:
        """Rate bots over all the stored games of a pool: `arena leaderboard`."""
        call = request_and_controls(ratings.LeaderboardRequest, **options)
        return ratings.leaderboard(self._workspace, *call)

    def rate(self, file: PathLike, **options: Any) -> StandingsDocument:
        """Rate a CSV file of results from elsewhere: `arena rate`."""
        return ratings.rate_file(ratings.RateRequest.of(file=file, **options))

    def export(self, name: str, **options: Any) -> exports.Export:
        """Return a tournament's games, marks or calls, and write any `out`: `arena export`."""
        call = request_and_controls(exports.ExportRequest, name=name, **options)
        return exports.export(self._workspace, *call)

    def report(self, name: str, out: PathLike, **options: Any) -> ReportFileDocument:
        """Write a tournament as one web page: `arena report`."""
        call = request_and_controls(reports.ReportRequest, name=name, out=out, **options)
        return write_report(self._workspace, *call)

    # Bots

    def new_bot(
        self, path: PathLike, game: str = DEFAULT_GAME, force: bool = False
    ) -> StarterDocument:
        """Write a first bot: `arena bot new`."""
        return checks.new_bot(Path(path), game, force)

    def check(self, bot: PathLike, **options: Any) -> CheckDocument:
        """Play a bot as a contest would, and report on it: `arena bot check`."""
        _, document = checks.check_bot(self._workspace, checks.CheckRequest.of(bot=bot, **options))
        return document

    def debug(
        self, bot: PathLike, case: int | PathLike, pdb: bool = False, **options: Any
    ) -> object:
        """Repeat a failed decision, and return the bot's answer: `arena bot debug`."""
        request = debugging.DebugRequest.of(bot=bot, case=case, pdb=pdb, **options)
        return debugging.answer_again(debugging.find_decision(self._workspace, request), pdb)

    def submit(
        self,
        paths: PathLike | Sequence[PathLike] | Mapping[str, bytes],
        on_verdict: Callable[[VerdictDocument], object] = ignore,
        **options: Any,
    ) -> SubmissionDocument:
        """Check entries, and store the good ones: `arena bot submit`."""
        request = submissions.SubmitRequest.of(paths=paths, **options)
        return submissions.submit(self._workspace, request, on_verdict)

    def bots(self) -> BotListDocument:
        """List the submitted bots: `arena bot list`."""
        return versions.list_bots(self._workspace)

    def bot(self, name: str) -> BotDocument:
        """Return a bot's versions, ratings, record and output: `arena bot show`."""
        return versions.show_bot(self._workspace, name)

    def retire(self, name: str) -> RetirementDocument:
        """Leave a bot out of later contests, keeping its results: `arena bot retire`."""
        return versions.retire_bot(self._workspace, name)

    def withdraw(self, entry: str, undo: bool = False) -> ContestantDocument:
        """Take back a version that was credited to the wrong person: `arena bot withdraw`."""
        return versions.withdraw_version(self._workspace, entry, undo)

    def source(self, entry: str, out: PathLike, force: bool = False) -> SourceDocument:
        """Write a submitted bot's files to a folder: `arena bot source`."""
        return versions.write_source(self._workspace, entry, Path(out), force)

    # The end of a course

    def marks(self, name: str | None = None, **options: Any) -> GradesDocument:
        """Mark a class by a scheme, and fill any gradebook: `arena contest marks`."""
        call = request_and_controls(marks.MarksRequest, name=name, **options)
        return marks.mark_class(self._workspace, *call)

    def feedback(self, name: str | None = None, **options: Any) -> FeedbackDocument:
        """Write a page for each student: `arena contest feedback`."""
        call = request_and_controls(feedback.FeedbackRequest, name=name, **options)
        return write_feedback(self._workspace, *call)

    def similar(self, name: str | None = None, **options: Any) -> SimilarDocument:
        """List the entries that look alike: `arena contest similar`."""
        return write_similar(self._workspace, similar.SimilarRequest.of(name=name, **options))

    # A contest on the site

    def init_contest(self, **options: Any) -> ContestDocument:
        """Make this database a contest, and store its terms: `arena contest init`."""
        return settings.init_contest(self._workspace, settings.TermsRequest.of(**options))

    def set_contest(
        self, on_notice: Callable[[str], object] = ignore, **options: Any
    ) -> ContestDocument:
        """Change the contest's terms: `arena contest set`."""
        request = settings.TermsRequest.of(**options)
        return settings.set_contest(self._workspace, request, on_notice)

    def contest(self) -> ContestDocument:
        """Return the contest's terms: `arena contest show`."""
        return settings.show_contest(self._workspace)

    def kit(self, out: PathLike, force: bool = False) -> KitDocument:
        """Write the starter kit, as a zip or a folder: `arena contest kit`."""
        return kits.write_kit(self._workspace, Path(out), force)

    def ladder(self, final: bool = False) -> LadderDocument:
        """Return the ladder or the final, as the public sees it: `arena contest ladder`."""
        return standings.show_ladder(self._workspace, final)

    def play_ladder(self, **options: Any) -> LadderDocument:
        """Play the ladder until it rests, when no site is running: `arena contest play`."""
        call = request_and_controls(WorkerOptions, **options)
        return daemon.play_ladder(self._workspace, *call)

    def play_final(self, **options: Any) -> LadderDocument:
        """Play a round robin of the last entries, on fresh deals: `arena contest final`."""
        call = request_and_controls(finals.FinalRequest, **options)
        return daemon.hold_final(self._workspace, *call)

    def cancel_final(self) -> LadderDocument:
        """Stop a final that has not ended: `arena contest final --cancel`."""
        return finals.cancel_final(self._workspace)

    def backup(self, out: PathLike, force: bool = False) -> BackupDocument:
        """Copy the whole database to a SQLite file: `arena contest backup`."""
        return backups.backup(self._workspace, Path(out), force)

    def restore(self, file: PathLike) -> RestoreDocument:
        """Put a backup in the database's place: `arena contest restore`."""
        return backups.restore(self._workspace, Path(file))

    def add_user(self, name: str, **options: Any) -> InvitationDocument:
        """Make an account, with a one-time link and an API token: `arena user add`."""
        return accounts.add_user(self._workspace, accounts.UserRequest.of(name=name, **options))

    def add_users(self, roster: PathLike) -> InvitationListDocument:
        """Make an account for each new name on a class list: `arena user add --roster`."""
        return accounts.add_roster(self._workspace, Path(roster))

    def users(self) -> UserListDocument:
        """List the accounts: `arena user list`."""
        return accounts.list_users(self._workspace)

    def reset_user(self, name: str) -> InvitationDocument:
        """End someone's ways in, and make a new link and token: `arena user reset`."""
        return accounts.reset_user(self._workspace, name)

    def renew_links(self) -> LinkListDocument:
        """Make a new link for each entrant who has not signed in: `arena user links`."""
        return accounts.renew_links(self._workspace)

    def set_alias(self, name: str, alias: str | None = None) -> UserDocument:
        """Change what the public sees, by default to a random alias: `arena user alias`."""
        return accounts.set_alias(self._workspace, name, alias)

    def disable_user(self, name: str) -> UserDocument:
        """Shut someone out, and take their entry off the ladder: `arena user disable`."""
        return accounts.disable_user(self._workspace, name)

    def enable_user(self, name: str) -> UserDocument:
        """Undo `disable_user`: `arena user enable`."""
        return accounts.disable_user(self._workspace, name, is_disabled=False)

    # Single games

    def serve(
        self,
        on_ready: Callable[[Addresses], object] = ignore,
        stop: Event | None = None,
        **options: Any,
    ) -> None:
        """Serve the site until `stop` is set. `on_ready` gets its addresses once it serves."""
        from arena.web.server import ServeRequest, serve

        serve(self._workspace, ServeRequest.of(**options), on_ready, stop or Event())

    def open_table(self, players: Sequence[PathLike] = (), **options: Any) -> table.Table:
        """Seat people ("human") and bots, and deal: `arena play`."""
        request = table.TableRequest.of(players=players, **options)
        return table.open_table(self._workspace, request)

    def unfinished(self) -> list[SavedGameDocument]:
        """List the saved games that can be resumed, latest first."""
        return table.saved_games(self._workspace)

    def resume_table(self, id: int, **options: Any) -> table.Table:
        """Go on with a saved game: `arena play --resume`."""
        return table.resume_table(self._workspace, id, table.SittingOptions.of(**options))

    def match(self, bots: Sequence[PathLike] = (), **options: Any) -> MatchDocument:
        """Play one game between bots, and store it unrated: `arena match`."""
        request = matches.MatchRequest.of(bots=bots, **options)
        return matches.play_match(self._workspace, request).document()

    def replay(self, source: int | PathLike = LAST, within: int | str = LAST) -> GameDocument:
        """Return a finished game, by its id or from a file of exported games: `arena replay`."""
        request = games.GameRequest.of(source=source, within=within)
        return games.find_game(self._workspace, request).document()

    def review(
        self, source: int | PathLike = LAST, within: int | str = LAST, **options: Any
    ) -> ReviewDocument:
        """Find a player's costliest decisions in a finished game: `arena review`."""
        request = games.ReviewRequest.of(source=source, within=within, **options)
        game = games.find_game(self._workspace, request)
        return ReviewDocument.of(games.review_game(game, request), game.names)

    # The games themselves

    def games(self, on_notice: Callable[[str], object] = ignore) -> CatalogDocument:
        """List the installed games, with a notice for each that is broken: `arena games`."""
        return rules.list_games(on_notice)

    def rules(self, game: str | Game | None = None, **options: Any) -> RulebookDocument:
        """Return a game's rules, cards and options: `arena rules`."""
        return RulebookDocument.of(RulesOptions.of(game=game, **options).rules())

    def export_deck(self, path: PathLike, **options: Any) -> DeckFileDocument:
        """Write a game's deck to a file: `arena rules --export-deck`."""
        return rules.write_deck(rules.DeckRequest.of(export_deck=path, **options))

    def print_deck(self, path: PathLike, **options: Any) -> PrintFileDocument:
        """Write a game's cards, tokens and rules as pages to print: `arena rules --print`."""
        return write_print(rules.PrintRequest.of(print=path, **options))

    def balance(self, **options: Any) -> BalanceDocument:
        """Play-test a game's cards and numbers: `arena balance`."""
        request, controls = request_and_controls(balance.BalanceRequest, **options)
        test = balance.PlayTest(self._workspace, request)
        test.play(controls)
        results = test.results()
        if request.out:
            write_page(results, request.out)
        return BalanceDocument.of(results)

    def train(self, out: PathLike, **options: Any) -> TrainingDocument:
        """Learn a game by self-play, for the ml and champion bots: `arena train`."""
        request, controls = request_and_controls(training.TrainingRequest, out=out, **options)
        return training.TrainingRun(request).train(controls)

    def doctor(self) -> DoctorDocument:
        """Say what works on this machine: `arena doctor`."""
        return system.examine(self._workspace)


def evaluate(
    bot: PathLike | type[Bot], against: PathLike | type[Bot] | None = None, **options: Any
) -> EvaluationDocument:
    """Measure a bot against another, by default `heuristic`, on paired deals. Nothing is stored.

    Either may be a spec or a `Bot` class. In a co-operative game, `against` is the partner.
    """
    with Arena() as arena:
        return arena.evaluate(bot, against, **options)
