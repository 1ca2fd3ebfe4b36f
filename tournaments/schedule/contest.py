"""A contest's terms: what is played, within what limits, and until when."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.loading.bundle import USUAL_BYTES
from engine.catalog import build_game
from engine.errors import UsageError, quote
from tournaments.schedule.marking import (
    CLASS,
    Scheme,
    bot_named,
    read_scheme,
    usual_bands,
    usual_baseline,
)
from tournaments.schedule.seating import Seating
from tournaments.schedule.terms import Terms
from tournaments.schedule.time_zones import check_in_season, read_time_zone, zone_called
from tournaments.schedule.tournament import Tournament

DEADLINE = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::[\d.]+)?) *(Z|[+-][\d:]+)?(?: +(\S+))?")
SCHEME_FIELDS = ("against", "bands", "points", "late_penalty", "rejected", "missing")


@dataclass(frozen=True)
class Settings:
    """The terms that can change while a ladder goes on. Each is a JSON value."""

    title: str = "Bot contest"
    deadline: str | None = None
    """In ISO form, with its offset."""
    time_zone: str | None = None
    uploads_a_day: int = 25
    private: bool = False
    paused: bool = False
    check_time: float = 60.0
    entry_size: int = USUAL_BYTES >> 20
    """In MB."""
    packages: list[str] = field(default_factory=list)
    """The libraries that were named. A contest from before there were lists has none."""
    imports: list[str] | None = None
    """Their modules, and those of the libraries that they need. With None, any may be imported."""
    allow_unconfined: bool = False
    url: str | None = None
    install_from: str | None = None
    llm_url: str | None = None
    llm_key_env: str | None = None
    llm_model: str | None = None
    llm_calls: int = 2000

    # The marking scheme
    against: str | None = None
    """By default, the ladder's anchor."""
    bands: str | None = None
    points: float | None = None
    """By default, whatever the gradebook says."""
    late_penalty: float = 10.0
    rejected: str = "0"
    missing: str = "0"

    # These are set for the organiser
    join_code_hash: str | None = None
    served_at: str = "http://127.0.0.1:8000"
    """Where the site last listened."""
    final: str | None = None
    """The name of the final's tournament, once one has been asked for."""
    final_deals: int = 0
    """For each pairing of a final that has been asked for, until it has ended."""
    final_goal: dict[str, Any] | None = None
    """The fields of its `Goal`, if it has one, for as long."""

    @property
    def entry_bytes(self) -> int:
        return self.entry_size << 20

    def with_libraries(self, sandbox: Sandbox) -> Sandbox:
        return replace(sandbox, packages=self.packages, imports=self.imports)

    @property
    def is_final_due(self) -> bool:
        return self.final_deals > 0 or self.final_goal is not None

    @property
    def closes(self) -> datetime | None:
        """The deadline, in the contest's time zone."""
        return self.local(datetime.fromisoformat(self.deadline)) if self.deadline else None

    @property
    def is_past_deadline(self) -> bool:
        return self.closes is not None and datetime.now(UTC) >= self.closes

    @property
    def seconds_left(self) -> float | None:
        """Until the deadline, if there is one. After it, they are negative."""
        return (self.closes - datetime.now(UTC)).total_seconds() if self.closes else None

    @property
    def deadline_in_words(self) -> str:
        if self.closes is None:
            return "There is no deadline."
        verb = "passed on" if self.is_past_deadline else "is"
        return f"The deadline {verb} {self.time_in_words(self.closes)}."

    def scheme(self, usual_level: str, seating: Seating) -> Scheme:
        against = self.against or usual_level
        bands = self.bands or usual_bands(against, seating.is_head_to_head)
        return read_scheme(against, bands, self.late_penalty, self.rejected, self.missing)

    @property
    def has_scheme(self) -> bool:
        """Whether the organiser has set any of it. Until then, it promises students nothing."""
        return any(getattr(self, name) != getattr(Settings, name) for name in SCHEME_FIELDS)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(zone_called(self.time_zone or "UTC"))

    def time_in_words(self, moment: datetime) -> str:
        local = self.local(moment)
        return f"{local.day} {local:%b %Y, %H:%M %Z}"

    def with_server(self, bot: Blueprint) -> Blueprint:
        """Send an entry's calls to the contest's server, if it asks a model that is allowed."""
        if not bot.model or self.objection_to(bot.model):
            return bot
        options = {"base_url": self.llm_url, "key_env": self.llm_key_env}
        return replace(bot, options=tuple((key, value) for key, value in options.items() if value))

    def objection_to(self, model: str | None) -> str | None:
        """Return why an entry that asks this language model cannot play, if it cannot."""
        if model and not self.llm_url:
            return "This contest takes no entries that ask a language model."
        if model and self.llm_model not in (None, model):
            return f"This contest's model is {quote(self.llm_model)}, and not {quote(model)}."
        return None


@dataclass(frozen=True)
class Conditions:
    """The terms that decide games. Under other conditions, the ladder starts afresh."""

    terms: Terms
    sandbox: Sandbox
    house_bots: tuple[Blueprint, ...]
    """The organiser's bots on the ladder, with their code. The first is its anchor."""

    @property
    def key(self) -> tuple[object, ...]:
        """It leaves the libraries out, since one more spoils no game that has been played."""
        limits = replace(self.sandbox, packages=(), imports=None)
        return self.terms.key, limits, [bot.identity for bot in self.house_bots]

    @property
    def house_labels(self) -> list[str]:
        return [bot.label for bot in self.house_bots]


@dataclass(frozen=True)
class ContestTerms:
    settings: Settings
    conditions: Conditions
    ladder: int
    """The id of the tournament that holds the ladder's games."""

    @property
    def sandbox(self) -> Sandbox:
        """Where its entries run."""
        return replace(self.conditions.sandbox, allows_unconfined=self.settings.allow_unconfined)

    @property
    def scheme(self) -> Scheme:
        """The one that its final will be marked by."""
        conditions = self.conditions
        return self.settings.scheme(conditions.house_labels[0], conditions.terms.seating)


def scheme_for(tournament: Tournament, contest: ContestTerms | None, **changes: Any) -> Scheme:
    """Return the scheme that a tournament is marked by, with any changes to the contest's."""
    settings = replace(contest.settings if contest else Settings(), **changes)
    against = settings.against
    if against and against != CLASS and (bot := bot_named(against, tournament.entrants)):
        settings = replace(settings, against=bot.label)
    return settings.scheme(baseline_in(tournament, contest), tournament.terms.seating)


def baseline_in(tournament: Tournament, contest: ContestTerms | None) -> str:
    """Return the label of the bot to mark a tournament against, if the organiser names none."""
    if tournament.is_anchored:
        return tournament.labels[0]
    played = [bot.label for bot in tournament.entrants if not bot.entry]
    usual = usual_baseline(build_game(tournament.terms.setup))
    choices = [*(contest.conditions.house_labels[:1] if contest else ()), usual]
    if usual != "heuristic":  # so whichever bot the organiser brought will serve
        choices += sorted(played, key=lambda label: label == "random")
    return next((label for label in choices if label in played), usual)


def read_deadline(text: str, time_zone: str | None) -> tuple[str, str | None]:
    """Return a deadline in ISO form, with the time zone that it names, or else the one given."""
    if text.strip().casefold() == "now":
        return datetime.now(UTC).isoformat(timespec="seconds"), time_zone
    found = DEADLINE.fullmatch(text.strip())
    try:
        moment = datetime.fromisoformat(found[1] + (found[2] or "") if found else "")
    except ValueError:
        moment = None
    if not (found and moment and 2000 <= moment.year < 3000):
        raise UsageError(
            f"Write `deadline` as 2027-03-01 17:00 Europe/London, or as now, not {quote(text)}."
        )
    time_zone = read_time_zone(found[3]) if found[3] else time_zone
    if moment.tzinfo is None:
        if time_zone is None:
            raise UsageError("The deadline needs a time zone, such as Europe/London or UTC.")
        check_in_season(moment, time_zone)
        moment = moment.replace(tzinfo=zone_called(time_zone))
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise UsageError(
                f"The clocks change in {time_zone} around {found[1]}. Choose another hour."
            )
    return moment.isoformat(timespec="seconds"), time_zone
