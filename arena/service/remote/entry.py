"""An entrant's own versions and latest games, from the contest's site."""

from datetime import datetime

from arena.documents.contest.entries import BotDocument
from arena.service.remote.client import SiteClient
from engine.errors import UsageError, quote

MOST_BYTES = 16 << 20  # room for thousands of versions


def fetch_entry(to: str, name: str | None) -> BotDocument:
    """Return the token's own entry, or the one that is named. `@2` alone is one's own version."""
    owner, at, version = (name or "").partition("@")
    if at and not (version.isascii() and version.isdecimal() and len(version) < 10):
        raise UsageError(f"{quote(name)} names no version. Write one as {owner or 'NAME'}@2.")
    query = {key: value for key, value in {"name": owner, "version": version}.items() if value}
    with SiteClient(to) as site:
        site.sign_in()
        fields = site.fields("/entry", most_bytes=MOST_BYTES, params=query)
        with site.checking():
            pool = {"pool_title": fields["pool_title"], "pool_key": ""}
            ratings = [each | pool for each in fields["ratings"]]
            bot = site.document(BotDocument, fields | {"ratings": ratings, "is_submitted": True})
            check_sense(bot)
        return bot


def check_sense(bot: BotDocument) -> None:
    for version in (*bot.versions, *bot.withdrawn):
        datetime.fromisoformat(version.created).astimezone()
    for game in (*bot.games, *bot.forfeited_games):
        seats = {game.seat, *(each.seat for each in game.forfeits)}
        if len(game.bots) != len(game.scores) or not seats <= set(range(len(game.bots))):
            raise ValueError(game.id)
