"""A member of staff in a lab, packed into one number so that a lab copies quickly.

From the high bits down: the card, ill, distracted, then three countdowns in turns (0 is never): to
leaving, to recovery and to regaining focus. Sorting members therefore brings those who count as
one choice together.
"""

from typing import Final

from mypy_extensions import i64

from engine.mmoist.cards import Card

FOCUS_BIT: Final[i64] = 0
RECOVERY_BIT: Final[i64] = 14
LEAVING_BIT: Final[i64] = 28
CHOICE_BIT: Final[i64] = 42
CARD_BIT: Final[i64] = 44
COUNTDOWN: Final[i64] = (1 << 14) - 1
DISTRACTED: Final[i64] = 1 << 42
ILL: Final[i64] = 1 << 43
GONE: Final[i64] = -1


def newcomer(card: i64, stays: i64) -> i64:
    return card << CARD_BIT | stays << LEAVING_BIT


def card_of(member: i64) -> i64:
    return member >> CARD_BIT


def choice_of(member: i64) -> i64:
    """The card and its condition, as card * 4 + ill * 2 + distracted."""
    return member >> CHOICE_BIT


def is_ill(member: i64) -> bool:
    return member & ILL != 0


def is_distracted(member: i64) -> bool:
    return member & DISTRACTED != 0


def sickened(member: i64, turns: i64) -> i64:
    return member | ILL | turns << RECOVERY_BIT


def distracted(member: i64, turns: i64) -> i64:
    return member | DISTRACTED | turns << FOCUS_BIT


def cured(member: i64) -> i64:
    return newcomer(card_of(member), turns_to_stay(member))


def turns_to_stay(member: i64) -> i64:
    return member >> LEAVING_BIT & COUNTDOWN


def turns_ill(member: i64) -> i64:
    return member >> RECOVERY_BIT & COUNTDOWN


def turns_distracted(member: i64) -> i64:
    return member >> FOCUS_BIT & COUNTDOWN


def work_of(member: i64, card: Card) -> i64:
    """The AP that a member supplies at payroll."""
    if is_ill(member):
        return 0
    return card.later_ap >> 1 if is_distracted(member) else card.later_ap


def prospects(member: i64) -> i64:
    """Ranks members who count as one choice: a longer stay, then shorter afflictions."""
    return (turns_to_stay(member) << 15) - turns_ill(member) - turns_distracted(member)


def a_turn_later(member: i64) -> i64:
    """The member after their owner's turn ends, or `GONE`."""
    if turns_to_stay(member) == 1:
        return GONE
    if turns_to_stay(member) > 0:
        member -= 1 << LEAVING_BIT
    if turns_ill(member) > 0:
        member -= 1 << RECOVERY_BIT
        if turns_ill(member) == 0:
            member -= ILL
    if turns_distracted(member) > 0:
        member -= 1 << FOCUS_BIT
        if turns_distracted(member) == 0:
            member -= DISTRACTED
    return member
