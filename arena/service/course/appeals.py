"""Changes a finished tournament's results, and keeps the old ones with who did it and why."""

import getpass
from dataclasses import replace

from arena.documents.tournaments.tournament import TournamentDocument
from arena.requests.options import RunOptions
from arena.requests.tournaments import AmendRequest, ExcludeRequest, ReplayForfeitsRequest
from arena.service.contest.ladder.stored import new_amendment, rate_again
from arena.service.progress import Controls, Progress
from arena.service.tournaments.forecast import some_of
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.results import find_tournament, games_left, left_with_no_game
from arena.service.tournaments.run import allowed_by, check_playable
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from engine.errors import Conflict, UsageError, quote
from engine.words import count
from tournaments.record import PackedGame
from tournaments.runner.executors import start_executors
from tournaments.runner.spending import SpendingLedger
from tournaments.runner.workers import core_count
from tournaments.schedule.fixtures import fixture_again
from tournaments.schedule.formats import KNOCKOUT, SWISS
from tournaments.schedule.seating import Fixture
from tournaments.schedule.tournament import Tournament
from tournaments.store.amendments import EXCLUDED, REINSTATED, REPLAYED


def exclude_entrant(workspace: Workspace, request: ExcludeRequest) -> TournamentDocument:
    """Rate the others as though an entrant had not played. A bare name means all its versions."""
    controls = Controls.of(request)
    store = workspace.store
    with store.tournaments.claim(find_tournament(workspace, request.name)) as tournament:
        check_amendable(workspace, tournament)
        place = tournament.place_of(request.bot)
        bot = tournament.entrants[place]
        places = {place}
        if bot.entry and "@" not in request.bot:
            places = {n for n, each in enumerate(tournament.entrants) if each.owner == bot.owner}
        if (place in tournament.excluded) != request.undo:
            state = "not excluded" if request.undo else "excluded already"
            raise Conflict(f"{quote(bot.label)} is {state}.")
        if bot.entry in store.contest.withdrawn_entries():
            error = Conflict(f"{quote(bot.entry)} has been withdrawn, and so counts nowhere.")
            raise error.with_command_advice("To restore it: arena bot withdraw --undo")
        if not request.undo:
            check_enough_are_left(workspace, tournament, places)
        settle_luck(workspace, tournament, request.adjust_luck, controls)  # which may be refused
        kind = REINSTATED if request.undo else EXCLUDED
        why = new_amendment(
            workspace, tournament, kind, bot.label, made_by(request), request.reason
        )
        store.amendments.exclude(tournament, places, why)
        return rate_again(
            workspace, store.tournaments.refreshed(tournament), request.adjust_luck, controls
        )


def check_enough_are_left(workspace: Workspace, tournament: Tournament, places: set[int]) -> None:
    if len(tournament.entrants) - len(tournament.excluded | places) < 2:
        raise UsageError("Fewer than two bots would be left. Delete the tournament instead.")
    if tournament.format == SWISS:  # where whoever met them has a bye
        return
    if stranded := left_with_no_game(workspace, tournament, places):
        raise UsageError(
            f"That would leave {some_of(stranded)} with no game that counts. "
            "Play another tournament without that bot."
        )


def replay_forfeits(workspace: Workspace, request: ReplayForfeitsRequest) -> TournamentDocument:
    """Play again the games that an entrant forfeited: the same deals, bots, dice and limits."""
    controls = Controls.of(request)
    store = workspace.store
    with store.tournaments.claim(find_tournament(workspace, request.name)) as claimed:
        check_amendable(workspace, claimed)
        place = claimed.place_of(request.bot)
        tournament = store.tournaments.with_files(claimed)
        label = tournament.labels[place]
        fixtures = {
            number: fixture_again(tournament, game.round, game.slot, summary.seats, summary.deal)
            for number, game in store.games.packed(tournament)
            for summary in [game.summary]
            if summary.forfeit_at(summary.seats_of(place))
        }
        if not fixtures:
            raise Conflict(f"{quote(label)} forfeited no games in {quote(tournament.name)}.")
        why = new_amendment(
            workspace, tournament, REPLAYED, label, made_by(request), request.reason
        )
        games = play_again(workspace, tournament, list(fixtures.values()), request, controls)
        store.amendments.replace_games(tournament, dict(zip(fixtures, games, strict=True)), why)
        again = sum(bool(game.summary.forfeit_at(game.summary.seats_of(place))) for game in games)
        controls.on_notice(f"Played {count(len(games), 'game')} again. It forfeited {again:,}.")
        return rate_again(workspace, tournament, request.adjust_luck, controls)


def play_again(
    workspace: Workspace,
    tournament: Tournament,
    fixtures: list[Fixture],
    options: RunOptions,
    controls: Controls[Progress],
) -> list[PackedGame]:
    options = allowed_by(options, workspace.store.terms.find(), tournament)
    tournament = replace(tournament, sandbox=options.permitting(tournament.sandbox))
    with Hosts(tournament.sandbox) as hosts:
        check_playable(options, tournament, hosts)
    ledger = SpendingLedger.of_tournament(workspace.store, tournament, options.limits())
    workspace.store.tournaments.note_release(tournament)
    workers = min(options.workers or core_count(), len(fixtures))
    games = []
    with start_executors(tournament, workers, options.cluster, ledger, False) as executors:
        for batch in executors.play(iter(fixtures), len(fixtures), controls.stop):
            games += batch
            controls.on_progress(Progress(len(games), len(fixtures)))
    if len(games) < len(fixtures):
        raise Conflict("Stopped before every game was played again, so nothing has changed.")
    return games


def check_amendable(workspace: Workspace, tournament: Tournament) -> None:
    if tournament.sprt or tournament.format == KNOCKOUT:
        kind = "sequential test" if tournament.sprt else KNOCKOUT
        raise UsageError(f"In a {kind}, each result decides what is played next. Start another.")
    if games_left(workspace, tournament) > 0:
        raise Conflict(f"{quote(tournament.name)} is unfinished. Resume it first.")


def made_by(request: AmendRequest) -> str:
    try:
        return request.by or getpass.getuser()
    except (OSError, KeyError):
        raise UsageError("Say who you are with `by`.") from None
