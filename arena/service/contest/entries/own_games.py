"""What an entrant sees of their own entry: its versions, its games and its records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.documents.contest.settings import LadderRowDocument, OwnGameDocument, OwnOutcomeDocument
from arena.documents.tournaments.games import outcome_fields
from arena.service.contest.accounts import Account
from arena.service.contest.entries.upload import Upload
from arena.service.contest.ladder.standings import load_final, load_standings
from arena.service.tournaments.games import FinishedGame
from arena.service.visibility import forfeits_for, may_see_work_of, open_to_entrants, record_for
from arena.service.workspace import Workspace
from engine.errors import NotFound, quote
from tournaments.record import distinct_names
from tournaments.schedule.contest import ContestTerms
from tournaments.store.games import StoredGame
from tournaments.store.uploads import LATEST_ID

Filter = Literal["all", "losses", "forfeits"]
OUTCOMES = {"losses": ("lost", "forfeited"), "forfeits": ("forfeited",)}
GAMES_A_PAGE = 50


@dataclass(frozen=True)
class EntryPage:
    uploads: list[Upload]
    """Latest first, as are the versions."""
    versions: list[LadderRowDocument]
    is_retired: bool
    uploads_left: int
    calls_left: int | None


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

    def allows(self, game: OwnOutcomeDocument) -> bool:
        return (
            (self.only == "all" or game.outcome in OUTCOMES[self.only])
            and (self.against is None or self.against in others_in(game))
            and (self.before is None or game.id < self.before)
        )


def entrant_for(workspace: Workspace, viewer: Account, name: str | None) -> Account:
    """Return whose entry is asked for: the viewer's own, or for an organiser anyone's."""
    found = workspace.store.accounts.find(name) if name else viewer
    if found is None or not may_see_work_of(found.name, viewer):
        raise NotFound(f"You have no entry called {quote(name)}.")
    return found


def entry_of(workspace: Workspace, contest: ContestTerms, owner: Account) -> EntryPage:
    store, settings = workspace.store, contest.settings
    contestant, board = store.contest.find(owner.name), load_standings(workspace, contest.ladder)
    numbers = reversed(versions_of(workspace, owner.name))
    terms, calls_left = contest.conditions.terms, None
    if settings.llm_url:
        calls_left = max(
            0, settings.llm_calls - store.calls.replies_on_ladders().get(owner.name, 0)
        )
    return EntryPage(
        uploads=store.uploads.of(owner.key),
        versions=[board.rung(f"{owner.name}@{number}", owner.alias, terms) for number in numbers],
        is_retired=bool(contestant and contestant.is_retired),
        uploads_left=max(0, settings.uploads_a_day - len(store.uploads.in_last_day(owner.key))),
        calls_left=calls_left,
    )


def versions_of(workspace: Workspace, name: str) -> list[int]:
    """Return an entrant's version numbers, less the withdrawn, which may be another's work."""
    contestant = workspace.store.contest.find(name)
    return [each.number for each in contestant.versions] if contestant else []


def games_of(
    workspace: Workspace, contest: ContestTerms, owner: Account, version: int | None
) -> Iterator[OwnOutcomeDocument]:
    """Yield an entrant's games, or one version's: the final's first, and then the latest."""
    ladders, aliases = workspace.store.ladders, workspace.store.accounts.aliases()
    final = load_final(workspace, contest)
    numbers = [each for each in versions_of(workspace, owner.name) if version in (None, each)]
    for tournament in open_to_entrants(contest, final):
        is_final = tournament != contest.ladder
        terms = final.terms if final and is_final else contest.conditions.terms
        names = {-1 - place: bot.label for place, bot in enumerate(terms.partners)}
        own = {}
        for place, (label, entry) in enumerate(ladders.entrants(tournament)):
            name, _, its_version = (entry or "").rpartition("@")
            names[place] = aliases[name] if entry else label
            if name == owner.name and int(its_version) in numbers:
                own[place] = int(its_version)
        for number, game in ladders.games_of(tournament, own, terms.players):
            if any(place >= 0 and place not in names for place in game.seats):
                continue  # against a version that came in while this was being read
            seat = next(seat for seat, place in enumerate(game.seats) if place in own)
            seats = [each for each, place in enumerate(game.seats) if place in own]
            forfeits = forfeits_for(seats, game.all_forfeits())
            yield OwnOutcomeDocument(
                **outcome_fields([names[place] for place in game.seats], game.scores, forfeits),
                id=number,
                seat=seat,
                version=own[game.seats[seat]],
                is_final=is_final,
                outcome=terms.seating.outcome(game, seat),
            )


def others_in(game: OwnOutcomeDocument) -> set[str]:
    return {name for seat, name in enumerate(game.bots) if seat != game.seat}


def head_to_head(games: Sequence[OwnOutcomeDocument]) -> dict[str, HeadToHead]:
    """Return a record against each opponent, or beside each partner, the most played first."""
    records: dict[str, HeadToHead] = {}
    for game in games:
        for other in others_in(game):
            record = records.setdefault(other, HeadToHead())
            record.won += game.outcome == "won"
            record.drawn += game.outcome == "drawn"
            record.lost += game.outcome in OUTCOMES["losses"]
            record.score += game.scores[game.seat]
    return dict(sorted(records.items(), key=lambda pair: (-pair[1].games, pair[0])))


def contest_game(workspace: Workspace, viewer: Account, number: int) -> FinishedGame:
    """Return a game to one of its entrants, or an organiser. Its `people` are their seats."""
    store, contest = workspace.store, workspace.store.terms.read()
    game = store.games.find(number) if 0 < number <= LATEST_ID else None
    if game and game.tournament.id in open_to_entrants(contest, load_final(workspace, contest)):
        own = versions_of(workspace, viewer.name)
        seats = [
            seat
            for seat, bot in enumerate(game.bots)
            if may_see_work_of(bot.owner, viewer) and (viewer.is_organiser or bot.number in own)
        ]
        if seats:
            aliases = store.accounts.aliases()
            names = [aliases[bot.owner] if bot.entry else bot.label for bot in game.bots]
            return as_seen_from(workspace, game, seats, names)
    raise NotFound(f"You have no game with the id {number}.")


def as_seen_from(
    workspace: Workspace, game: StoredGame, seats: Sequence[int], names: Sequence[str]
) -> FinishedGame:
    """Return a game with the notes, output, reasons and seeds of only the bots in these seats."""
    record = replace(game.record, outputs=workspace.store.games.outputs(game.id))
    seeds = {seat: game.bot_seeds[seat] for seat in seats}
    return FinishedGame(record_for(seats, record), distinct_names(names), seats, bot_seeds=seeds)


def own_game_document(game: FinishedGame) -> OwnGameDocument:
    output = {str(seat): text for seat, text in game.record.outputs.items()}
    seeds = {str(seat): seed for seat, seed in game.bot_seeds.items()}
    return OwnGameDocument(**game.fields(), output=output, bot_seeds=seeds)
