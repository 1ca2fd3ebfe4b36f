"""Keeps a contest going: checks its uploads, plays its ladder, and plays its final."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from threadpoolctl import threadpool_limits

from arena.documents.contest.settings import LadderDocument
from arena.requests.contest import FinalRequest, PlayLadderRequest
from arena.requests.options import ClusterOptions
from arena.service.contest.entries.check_queue import UploadChecks, note_trouble
from arena.service.contest.entries.confinement import check_takes_entries
from arena.service.contest.ladder.final import ask_for_final, play_final
from arena.service.contest.ladder.standings import final_document, ladder_document, save_ladder
from arena.service.contest.settings import note_address
from arena.service.progress import Controls, Progress
from arena.service.workspace import Workspace
from engine.errors import ArenaError, Conflict
from tournaments.contest.aliases import new_alias
from tournaments.ladder.run import LadderRun
from tournaments.runner.workers import WorkerPool, core_count
from tournaments.schedule.contest import ContestTerms

STEP_SECONDS = 0.5  # between looks at the terms and the entries
RETRY_SECONDS = 10
SWITCH_SECONDS = 0.0005  # for which a busy thread can keep another waiting, each time
FIT_SECONDS = 1.5  # between fits, at least
FIT_SHARE = 0.1  # of the time, at most, goes on fitting ratings


@dataclass(frozen=True)
class LadderDaemon:
    """The caller holds the ladder's claim."""

    workspace: Workspace
    options: ClusterOptions
    controls: Controls[Progress]
    stops_at_rest: bool

    def run(self) -> None:
        store, stop = self.workspace.store, self.controls.stop
        before = None
        with self._checking_uploads():
            while not stop.is_set():
                contest = store.terms.read()
                if contest != before:
                    store.terms.note_trouble(None)
                before = contest
                try:
                    if self._work(contest) and self.stops_at_rest:
                        return
                except ArenaError as error:
                    if self.stops_at_rest:
                        raise
                    note_trouble(self.workspace, f"The games must wait. {error}")
                    self._await_change(contest)

    def _await_change(self, contest: ContestTerms) -> None:
        until = monotonic() + RETRY_SECONDS
        while monotonic() < until and self.workspace.store.terms.read() == contest:
            self.controls.stop.wait(STEP_SECONDS)

    @contextmanager
    def _checking_uploads(self) -> Iterator[None]:
        checks, done = UploadChecks(self.workspace, self.options.workers or core_count()), Event()
        thread = Thread(target=checks.run, args=[done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _work(self, contest: ContestTerms) -> bool:
        """Do what these terms ask, until they change. Return whether nothing is left to do."""
        check_takes_entries(self.workspace, contest.settings.allow_unconfined)
        if not (contest.settings.is_final_due or contest.settings.paused):
            return self._climb(contest)
        if self.workspace.store.uploads.waiting():
            self.controls.stop.wait(STEP_SECONDS)
            return False
        if contest.settings.paused:
            self.controls.stop.wait(STEP_SECONDS)
        else:
            play_final(self.workspace, contest, self.options, self.controls)
        return True

    def _climb(self, contest: ContestTerms) -> bool:
        store, stop, options = self.workspace.store, self.controls.stop, self.options
        with closing(LadderRun(store, contest, options.workers, options.cluster)) as run:
            shown, next_fit = None, 0.0
            while not stop.is_set() and store.terms.read() == contest:
                is_checking = self.stops_at_rest and bool(store.uploads.waiting())
                entries = store.ladders.entries(contest.conditions.terms.setup.name)
                if unnamed := [each.name for each in entries if each.alias is None]:
                    store.accounts.give_aliases(unnamed, new_alias)
                run.take_in(entries)
                is_resting = not run.play(STEP_SECONDS)
                if shown != (entries, run.games, is_resting) and (
                    is_resting or monotonic() > next_fit
                ):
                    began = monotonic()
                    fit = run.fit()
                    is_resting = is_resting and not run.play(0)  # a fit can raise new doubts
                    save_ladder(self.workspace, contest, fit, is_resting)
                    shown = entries, fit.standings.games, is_resting
                    next_fit = began + max(FIT_SECONDS, (monotonic() - began) / FIT_SHARE)
                    self.controls.on_progress(Progress(run.games, run.games + run.games_left))
                if is_resting and self.stops_at_rest and not is_checking:
                    return True
                if is_resting:
                    stop.wait(STEP_SECONDS)
        return False


def play_ladder(workspace: Workspace, options: PlayLadderRequest) -> LadderDocument:
    """Check the waiting uploads and play the ladder here, until it rests."""
    controls = Controls.of(options)
    workspace.store.terms.read()
    with workspace.store.ladders.claim() as is_held:
        if not is_held:
            raise Conflict("The ladder is running already. `arena contest ladder` shows it.")
        LadderDaemon(workspace, options, controls, stops_at_rest=True).run()
    if trouble := workspace.store.terms.trouble():
        controls.on_notice(trouble)
    return ladder_document(workspace, workspace.store.terms.read())


def hold_final(workspace: Workspace, request: FinalRequest) -> LadderDocument:
    """Start the final, or go on with it, and wait for its end. A running site plays it."""
    controls = Controls.of(request)
    store, told = workspace.store, None
    if not store.terms.read().settings.is_final_due:
        ask_for_final(workspace, request.deals)
    if store.ladders.is_running():
        controls.on_notice("The site is playing the final. It goes on if you stop this command.")
    while (contest := store.terms.read()).settings.is_final_due and not controls.stop.is_set():
        if contest.settings.paused:
            raise Conflict("The contest is paused.").with_command_advice(
                "Go on with: arena contest set --not-paused"
            )
        trouble = store.terms.trouble()
        if trouble and trouble != told:
            controls.on_notice(trouble)
            told = trouble
        with store.ladders.claim() as is_held:
            if is_held:
                LadderDaemon(workspace, request, controls, stops_at_rest=True).run()
    return final_document(workspace, contest)


# Beside the site


@contextmanager
def keeper_in_background(workspace: Workspace, options: ClusterOptions, url: str) -> Iterator[None]:
    """Meanwhile, keep any contest going in a process that cannot outlive this one."""
    stop = Event()
    thread = Thread(target=supervise, args=[workspace, options, url, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def supervise(workspace: Workspace, options: ClusterOptions, url: str, stop: Event) -> None:
    """Start the process once there is a contest, and again whenever it ends."""
    pause: float = 0
    while not stop.wait(pause):
        try:
            pause = STEP_SECONDS
            if note_address(workspace, url):
                with WorkerPool(1) as pool:
                    keeping = pool.submit(keep_for_ever, workspace.place, options)
                    while not (keeping.done() or stop.wait(0.1)):
                        pass
                    if keeping.done():
                        keeping.result()
        except Exception as error:
            note_trouble(workspace, f"The ladder has stopped, and will try again. {error}")
            pause = RETRY_SECONDS


def keep_for_ever(db: str, options: ClusterOptions) -> None:
    """Run in a process of its own. If another holds the ladder, wait for that one to end."""
    # The people at the site's tables come first. NumPy's idle threads would spin on their core,
    # and a thread that waited for a fit could hold the database's lock meanwhile.
    threadpool_limits(1)
    sys.setswitchinterval(SWITCH_SECONDS)
    if options.workers is None:
        options = options.changed(workers=max(1, core_count() - 1))
    with Workspace(db) as workspace:
        while True:
            with workspace.store.ladders.claim() as is_held:
                if is_held:
                    LadderDaemon(workspace, options, Controls(), stops_at_rest=False).run()
