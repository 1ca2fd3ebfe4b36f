"""An entrant's own games, from the contest's site. They are played through again here."""

from typing import NamedTuple

from arena.documents.contest.remote import SiteGameDocument
from arena.documents.contest.settings import OwnGamesDocument
from arena.requests.play import LAST
from arena.service.remote.client import SiteClient
from bots.isolation.sandbox import Sandbox
from bots.time_control import TimeControl
from engine.errors import ArenaError, NotFound, SiteError, UsageError, quote
from engine.words import printable
from tournaments.files.game_files import game_of, record_of
from tournaments.record import Record


class SiteGame(NamedTuple):
    id: int
    record: Record
    labels: list[str]
    bot_seeds: dict[int, int]
    """By seat, for the entrant's own bots."""
    clock: TimeControl
    sandbox: Sandbox
    """It has the site's limits of memory and time. No site can open it any further."""


def fetch_game(to: str, source: str, within: str = LAST, forfeited: bool = False) -> SiteGame:
    """Return the game with an id, or the entrant's `last`, or the last that they `forfeited`."""
    is_last = source.casefold() == LAST
    if within != LAST or not (is_last or (source.isdecimal() and len(source) < 19)):
        raise UsageError(f"With `to`, give one game's id or `last`, and not {quote(source)}.")
    with SiteClient(to) as site:
        site.sign_in()
        number = last_id(site, forfeited) if is_last else int(source)
        fields = site.fields(f"/games/{number}")
        if "bot_seeds" in fields and "move_time" not in fields:
            raise site.too_old("does not give all of a game")
        document = site.document(SiteGameDocument, fields)
    try:
        with site.checking():
            return played_through(number, document)
    except SiteError:
        raise
    except ArenaError as error:  # such as a game or a version of its rules that is not installed
        raise ArenaError(f"Game {number} cannot be replayed here. {error}") from None


def fetch_last_id(to: str) -> int:
    with SiteClient(to) as site:
        site.sign_in()
        return last_id(site, forfeited=False)


def last_id(site: SiteClient, forfeited: bool) -> int:
    only = "forfeits" if forfeited else "all"
    games = site.read(OwnGamesDocument, "/games", params={"only": only}).games
    if games:
        return games[0].id
    if forfeited:
        raise NotFound("Your bot has forfeited no game. Choose a decision with `move`.")
    raise NotFound(f"Your bot has played no game at {site.host} yet.")


def played_through(number: int, game: SiteGameDocument) -> SiteGame:
    fields = game.to_dict()
    record = record_of(fields, game_of(fields, game.cards))
    seats = range(record.game.players)
    if len(game.bots) != len(seats):
        raise ValueError(game.bots)
    return SiteGame(
        id=number,
        record=record,
        labels=[printable(label) or "?" for label in game.bots],
        bot_seeds={seats[int(seat)]: seed for seat, seed in game.bot_seeds.items()},
        clock=TimeControl(game.move_time, game.reserve),
        sandbox=Sandbox(memory=game.memory, start_time=game.start_time),
    )
