"""Reads an effect's description in the authors' files, where one type can mean several things."""

import re
from typing import NamedTuple

from engine.open_science.cards import TOOL_LIMIT

WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NUMBERS = {"a": 1, "an": 1} | {word: number for number, word in enumerate(WORDS, 1)}
BAN = (
    r"\b(?:cannot|can.t|(?:can|may|must|does|do|is) not|no longer|never|not allowed|unable"
    r"|barred|banned|forbidden)\b"
)
# What a description cannot say, if it is of this kind of effect
MISFITS = {
    "research_cost": rf"{BAN}|^(?:publishing|teaching)\b",
    "teach_cost": rf"{BAN}|^(?:publishing|researching)\b",
    "points": rf"{BAN}|\bdraws?\b",
    "research_points": rf"{BAN}|\bdraws?\b",
    "bar": r"\b(?:costs?|takes?|needs?) \w+ (?:more|extra|additional)\b|\bnow have access\b",
    "unbar": rf"{BAN}|\bactions?\b",
    "end_turn": r"\bnext turn\b|\bturns\b",
    "flip": r"\bto restricted\b",
    **dict.fromkeys(("look", "can_look", "can_arrange"), r"\bdraws?\b"),
}
# What no card of theirs can do, and what only a change to points can
CONDITIONAL = r"\b(?:unless|except|until|if|next \w+ turns)\b"
FOR_A_TURN = r"\b(?:this|next) turn\b"
FOR_EVERYONE = r"\b(?:all players|each player|every player|everyone)\b"
LASTING = ("research_cost", "publish_cost", "teach_cost", "no_open", "bar", "unbar")


class Reading(NamedTuple):
    """Our kind for one of theirs. Its amount is `sign` times the `field`."""

    kind: str
    field: str = "magnitude"
    sign: int = 1
    default: int | None = None
    duration: str = ""


def readings_of(usual: Reading, description: str, has_magnitude: bool) -> list[Reading]:
    """Return the effects that a description means, or none if it does not fit its type."""
    if usual.kind in (*LASTING, "points", "research_points"):
        misfits = [CONDITIONAL, FOR_EVERYONE, *([FOR_A_TURN] if usual.kind in LASTING else [])]
        if re.search("|".join(misfits), description):
            return []
    if usual.kind in ("no_open", "publish_cost"):
        return publishing(usual, description, has_magnitude)
    if usual.kind in MISFITS and re.search(MISFITS[usual.kind], description):
        return []
    return [usual]


def publishing(usual: Reading, description: str, has_magnitude: bool) -> list[Reading]:
    """A change to the cost of publishing, or a ban on one way or on both."""
    ways = set(re.findall(r"\b(?:open|restricted)\b", description))
    is_ban = re.search(BAN, description)
    change = printed_amount(description, "publish_cost")
    if len(ways) == 2 or re.search(r"^(?:researching|teaching)\b|closed|paywall", description):
        return []
    if change is None and is_ban:
        return [Reading(f"no_{way}") for way in sorted(ways or {"open", "restricted"})]
    if change is None and ways and re.search(r"\b(?:only|must|always)\b", description):
        return [Reading("no_restricted" if "open" in ways else "no_open")]
    has_other_price = change is None and re.search(r"\bactions?\b", description)
    if is_ban or "restricted" in ways or (has_other_price and usual.kind == "no_open"):
        return []
    # A Role's ban has no magnitude, though an Event's has.
    if change is not None or usual.kind == "publish_cost" or (has_magnitude and usual.sign > 0):
        default = None if change is None else usual.sign * change
        return [Reading("open_cost" if ways else "publish_cost", sign=usual.sign, default=default)]
    return [usual]


def lasting(usual: Reading, description: str) -> Reading:
    """Return how an Event changes a player's points, and for how long."""
    if "next turn" in description:
        return usual._replace(kind="points", duration="next_turn")
    if re.search(r"\b(?:(?:per|each|every) turn|rest of the game|from now on)\b", description):
        return usual._replace(kind="points")
    if "this turn" in description and not ("research" in description and usual.sign > 0):
        return usual._replace(kind="points", duration="turn")
    return usual


def printed_amount(description: str, kind: str) -> int | None:
    """The amount that an effect's description gives, where it has one of the usual forms."""
    number = rf"\b([0-9]{{1,3}}|{'|'.join(NUMBERS)})"
    if kind.startswith("can_"):
        pattern = rf"{number} ()actions?\b"
    elif kind.endswith(("_cost", "points")):
        pattern = rf"{number} (?:actions? )?(less|fewer|more|extra|additional)\b"
    elif kind == "tool_limit":
        pattern = rf"\buse {number} ()tools?\b"
    else:
        pattern = rf"\b(?:top|flip|convert|teach|exchange|return) {number}()\b"
    found = re.search(pattern, description)
    if found is None:
        return None
    amount = NUMBERS.get(found[1]) or int(found[1])
    if kind == "tool_limit":
        return amount - TOOL_LIMIT
    return -amount if found[2] in ("less", "fewer") else amount
