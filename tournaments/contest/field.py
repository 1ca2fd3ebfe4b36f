"""Who enters a contest's tournament."""

from dataclasses import dataclass

from bots.loading.blueprint import Blueprint, Profile
from bots.loading.loader import identified
from engine.errors import UsageError
from engine.game import Game
from tournaments.schedule.contest import Settings
from tournaments.schedule.fixtures import game_count
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest import Contest

GUESSABLE = 24  # characters in a seed


@dataclass(frozen=True)
class Field:
    entries: list[Blueprint]
    remarks: list[str]
    """About those who are left out, or who enter with an older version."""
    seconds_a_game: float


def load_field(contest: Contest, game: Game, settings: Settings | None = None) -> Field:
    """Return each entry's latest version. `settings` are those of the database's contest."""
    entries = []
    remarks = []
    seconds = []
    for each in contest.contestants():
        latest = each.latest
        if each.is_retired or each.is_disabled:
            continue
        if each.is_organiser:
            remarks.append(f"{each.name} is an organiser, so their entry is left out.")
            continue
        if each.rejection:
            fate = f"Version {latest.number} plays" if latest else "There is no entry"
            remarks.append(f"The last submission of {each.name} failed. {fate}. {each.rejection}")
        elif latest is None:
            remarks.append(f"{each.name} has submitted nothing.")
        if latest and latest.games is not None and game.name not in latest.games:
            remarks.append(f"{each.name} does not play {game.name}, and is left out.")
        elif latest and (bot := contest.submitted(each.name)):
            if settings and (objection := settings.objection_to(bot.model)):
                remarks.append(f"{each.name} is left out. {objection}")
                continue
            if settings and bot.model:
                bot = identified_again(settings.with_server(bot))
            entries.append(bot)
            seconds.append(latest.seconds_a_game)
    if not entries:
        raise UsageError(f"No submitted bot plays {game.name}. Add some with: arena bot submit")
    return Field(entries, remarks, sum(seconds) / len(seconds))


def identified_again(bot: Blueprint) -> Blueprint:
    """With a server among its options an entry is another bot, so that the server is stored too."""
    return identified(bot, Profile(dict(bot.options), None, "", bot.model))


def estimate(tournament: Tournament, field: Field, workers: int) -> float:
    """Return how many seconds the games should take, judging by the entries' checks."""
    # In a check an entry held one seat; now entries may hold them all.
    seats = tournament.terms.seating.entrants_seats(tournament.terms.players)
    return game_count(tournament) * seats * field.seconds_a_game / workers


def is_guessable(seed: str) -> bool:
    return len(seed) < GUESSABLE or len(set(seed)) < 8
