"""A marking scheme: bands of Elo about a level, and a rule for work that did not play."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bots.catalog import plain_player
from bots.loading.blueprint import Blueprint
from bots.loading.spec import parse_spec
from engine.errors import UsageError, quote
from engine.game import Game

CLASS = "class"
BLANK = "blank"
# About a bot, and about the class. Co-operative ratings lie closer together.
DUEL_BANDS = "50=100,-50=90,-150=80,-300=70,-500=60,50", "200=100,75=90,-75=80,-200=70,-400=60,50"
GROUP_BANDS = "15=100,-15=90,-45=80,-90=70,-180=60,50", "60=100,20=90,-20=80,-60=70,-120=60,50"
NUMBER = r"\s*([+-]?\d{1,5}(?:\.\d+)?)\s*%?\s*"


@dataclass(frozen=True)
class Scheme:
    """Every mark in it is a percentage, or None if it is to be left blank."""

    against: str
    """A bot's label, or `CLASS` for the median of the entries."""
    bands: tuple[tuple[float, float], ...]
    """The least Elo above that level, and its mark. Highest first, and the last has no least."""
    late_penalty: float
    rejected: float | None
    missing: float | None

    def band(self, lead: float) -> float:
        return next(mark for least, mark in self.bands if lead >= least)

    def in_words(self) -> list[str]:
        level = "the class's median" if self.against == CLASS else self.against
        bands = ", ".join(f"{mark:g}% from {least:+g}" for least, mark in self.bands[:-1])
        rejected, missing = (
            "is left blank" if mark is None else f"gets {mark:g}%"
            for mark in (self.rejected, self.missing)
        )
        return [
            f"By Elo against {level}: {bands}, and otherwise {self.bands[-1][1]:g}%.",
            f"Late work loses {self.late_penalty:g}% of the full points. "
            f"Rejected work {rejected}, and missing work {missing}.",
        ]


def usual_baseline(game: Game) -> str:
    """Return the built-in bot to mark against. Nearly any work would get full marks by `random`."""
    return plain_player(game, otherwise="mcts")


def bot_named(name: str, bots: Sequence[Blueprint]) -> Blueprint | None:
    """Return the bot with this label, or the one that was read from this path. Nothing is read."""
    if found := next((bot for bot in bots if bot.label == name), None):
        return found
    try:
        spec = parse_spec(name)
    except UsageError:
        return None
    if not spec.is_path:
        return None
    own = [bot for bot in bots if bot.runs_own_code and not bot.entry]
    alike = [bot for bot in own if (bot.source, dict(bot.options)) == (spec.source, spec.options)]
    return next(iter(alike or [bot for bot in own if bot.label == spec.label]), None)


def usual_bands(against: str, is_duel: bool) -> str:
    about_a_bot, about_the_class = DUEL_BANDS if is_duel else GROUP_BANDS
    return about_the_class if against.casefold() == CLASS else about_a_bot


def read_scheme(
    against: str, bands: str, late_penalty: float, rejected: str, missing: str
) -> Scheme:
    against = CLASS if against.casefold() == CLASS else against
    if not 0 <= late_penalty <= 100:
        raise UsageError(f"`late_penalty` is a percentage from 0 to 100, not {late_penalty:g}.")
    return Scheme(
        against=against,
        bands=read_bands(bands),
        late_penalty=late_penalty,
        rejected=read_percentage(rejected, "rejected"),
        missing=read_percentage(missing, "missing"),
    )


def read_bands(text: str) -> tuple[tuple[float, float], ...]:
    *parts, last = text.split(",")
    found = [re.fullmatch(f"{NUMBER}={NUMBER}", part) for part in parts]
    floor = re.fullmatch(NUMBER, last)
    if not (floor and found and all(found)):
        raise UsageError(
            f"Write `bands` as ELO=PERCENT for each band, and then the percentage below them all, "
            f"such as 0=100,-100=75,50. Not {quote(text)}."
        )
    bands = sorted(((float(each[1]), float(each[2])) for each in found if each), reverse=True)
    bands.append((-math.inf, float(floor[1])))
    marks = [mark for _, mark in bands]
    is_in_order = marks == sorted(marks, reverse=True) and len(dict(bands)) == len(bands)
    if not (is_in_order and 0 <= marks[-1] <= marks[0] <= 100):
        raise UsageError(
            "In `bands`, each Elo needs one mark from 0 to 100, and more is never worse."
        )
    return tuple(bands)


def read_percentage(text: str, option: str) -> float | None:
    if text.strip().casefold() == BLANK:
        return None
    found = re.fullmatch(NUMBER, text)
    if not (found and 0 <= float(found[1]) <= 100):
        raise UsageError(f"`{option}` is a percentage from 0 to 100, or blank. Not {quote(text)}.")
    return float(found[1])
