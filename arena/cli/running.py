"""Runs a stored tournament for any command, and reports on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import typer

from arena.cli import output
from arena.cli.options import read_anchor
from arena.dashboards import documents, sprt, stages
from arena.dashboards.progress import following
from arena.dashboards.standings import dashboard
from bots.llm.types import BudgetSpent
from bots.loading.loader import Loader
from engine.catalog import departures
from engine.errors import ArenaError, UsageError
from engine.words import count
from tournaments import runner
from tournaments.contest.field import is_guessable
from tournaments.schedule.formats import STAGED
from tournaments.schedule.fixtures import game_count
from tournaments.runner.spending import Limits, check_servers, estimate
from tournaments.store import Store, open_store
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament, with_newcomers

Anchor = tuple[str, float] | None


@dataclass(frozen=True)
class Means:
    """What one run may use. None of it is stored, or changes a game."""

    workers: int | None
    cluster: str | None
    concurrency: int
    max_calls: int | None
    max_cost: float | None

    @property
    def limits(self) -> Limits:
        return Limits(self.concurrency, self.max_calls, self.max_cost)

    def check(self, tournament: Tournament) -> None:
        """Before anything is stored."""
        with output.bots_kept_quiet():
            runner.check_playable(tournament)
        check_servers(tournament.bots, self.limits)


def play(
    store: Store,
    tournament: Tournament,
    means: Means,
    anchor: Anchor,
    db: str | None,
    as_json: bool,
) -> None:
    with store.running(tournament):
        introduce(store, tournament)
        resume = output.command("tournament", "resume", tournament.name, db=db)
        hint = f"The games so far are stored. To go on: {resume}"
        try:
            with output.bots_kept_quiet(), following(tournament, output.console(True)) as watch:
                where = means.limits, means.cluster
                tally = runner.run(store, tournament, means.workers, watch, *where)
        except BudgetSpent as stop:
            output.tell(f"{stop} {hint}")
            tally, anchor = store.tally(tournament), None
        except KeyboardInterrupt:
            output.tell(f"Stopped. {hint}")
            raise typer.Exit(130) from None
        except ArenaError as error:
            error.add_note(hint)
            raise
    report(store, store.tournament(tournament.name), tally, anchor, as_json)


def carry_on(
    name: str,
    means: Means,
    anchor: str | None,
    db: str | None,
    as_json: bool,
    deals: int | None = None,
    newcomers: Sequence[str] = (),
) -> None:
    """Play the rest of a stored tournament, with any more deals or bots."""
    with open_store(db) as store:
        tournament = larger = store.tournament(name)
        if newcomers:
            with output.bots_kept_quiet():
                loader = Loader(tournament.sandbox, store.contest)
                larger = with_newcomers(tournament, newcomers, loader)
        held = read_anchor(anchor, larger.terms, larger.labels)
        means.check(larger)
        with store.running(tournament):
            if newcomers:
                tournament = store.enlarge(tournament, larger)
            if deals is not None:
                if tournament.sprt and runner.is_decided(tournament, store.tally(tournament)):
                    raise UsageError("This test has reached its verdict. Start another.")
                tournament = store.extend(tournament, deals)
            play(store, tournament, means, held, db, as_json)


def introduce(store: Store, tournament: Tournament) -> None:
    output.warn_if_slow()
    if tournament.is_open_contest and is_guessable(tournament.seed):
        output.tell(
            "Warning: an entry could guess this seed, and know every card. Leave --seed out."
        )
    if tournament.is_contest:
        output.tell(f"The SHA-256 hash of the seed is {tournament.seed_hash}.")
    for sentence in departures(tournament.terms.setup):
        output.tell(sentence)
    if tournament.asks_models and (left := game_count(tournament) - store.tally(tournament).games):
        output.tell(estimate(tournament, left))


def warn_if_unfinished(store: Store, tournament: Tournament) -> None:
    if left := game_count(tournament) - store.count_games(tournament):
        output.tell(
            f"Warning: {tournament.name} is unfinished, with {count(left, 'game')} to play."
        )


def report(
    store: Store, tournament: Tournament, tally: Tally, anchor: Anchor, as_json: bool
) -> None:
    standings, test = tally.standings(anchor), tournament.sprt
    drawn = store.stages(tournament) if tournament.format in STAGED else []
    if as_json:
        document = documents.tournament(tournament, standings) | stages.document(tournament, drawn)
        output.show_json(document | (sprt.document(test, tally.pairs()) if test else {}))
        return
    output.show(dashboard(tournament.name, standings, tournament))
    if drawn:
        output.show("", stages.stages(tournament, drawn))
    if test:
        output.show("", sprt.judgement(test, tally.pairs(), tournament.labels[0]))
    if tournament.is_closed or tournament.is_contest:
        seed = f"Seed: {tournament.seed}\n" * tournament.is_closed
        print(f"\n{seed}Seed's hash: {tournament.seed_hash}")
