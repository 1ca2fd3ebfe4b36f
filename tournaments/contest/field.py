"""Who enters a contest's tournament."""

from dataclasses import dataclass

from bots.loading.blueprint import Blueprint, Profile
from bots.loading.loader import identified
from engine.errors import UsageError
from engine.game import Game
from tournaments.schedule.contest import Settings
from tournaments.store.contest import Contest

GUESSABLE = 24  # characters in a seed


@dataclass(frozen=True)
class Field:
    entries: list[Blueprint]
    remarks: list[str]
    """About those who are left out, or who enter with an older version."""


def load_field(
    contest: Contest, game: Game, settings: Settings | None = None, has_files: bool = True
) -> Field:
    """Return each entry's latest version. `settings` are those of the database's contest."""
    entries = []
    remarks = []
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
        elif latest and (bot := contest.submitted(each.name, has_files)):
            if settings and (objection := settings.objection_to(bot.model)):
                remarks.append(f"{each.name} is left out. {objection}")
                continue
            if settings and bot.model and has_files:
                bot = identified_again(settings.with_server(bot))
            entries.append(bot)
    if not entries:
        raise UsageError(f"No submitted bot plays {game.name}. Add some with: arena bot submit")
    return Field(entries, remarks)


def identified_again(bot: Blueprint) -> Blueprint:
    """With a server among its options an entry is another bot, so that the server is stored too."""
    return identified(bot, Profile(dict(bot.options), None, "", bot.model))


def is_guessable(seed: str) -> bool:
    return len(seed) < GUESSABLE or len(set(seed)) < 8
