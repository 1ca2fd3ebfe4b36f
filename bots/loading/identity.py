"""What a bot is: a hash of its code and arguments, less a model's prices and time-outs."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from bots.loading.blueprint import BILLING_OPTIONS, Blueprint, Profile


def identity_of(draft: Blueprint, arguments: Mapping[str, Any]) -> str:
    if draft.entry:  # two students who hand in the same bytes are still two entrants
        owner = draft.owner
    elif draft.code:
        owner = ""
    else:
        owner = draft.source
    essence = json.dumps([draft.kind, owner, draft.version, arguments], sort_keys=True)
    return hashlib.sha256(essence.encode()).hexdigest()[:32]


def essential_arguments(profile: Profile) -> dict[str, Any]:
    """A price that the constructor takes is at its default by now. Any other is still text."""
    return {
        key: value
        for key, value in profile.arguments.items()
        if not (profile.model and key in BILLING_OPTIONS and isinstance(value, str))
    }


def priced_identity(bot: Blueprint, profile: Profile, options: Mapping[str, str]) -> str:
    """Return the identity that releases up to 0.2.0 gave a bot with these options' prices."""
    arguments = essential_arguments(profile)
    for key in options.keys() & BILLING_OPTIONS:
        arguments[key] = number_in(options[key]) if key in arguments else options[key]
    return identity_of(bot, arguments)


def number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:  # as in price_cached=none
        return None


def as_stored(bot: Blueprint, profile: Profile, stored: Iterable[Blueprint]) -> Blueprint:
    """Give a model's bot the identity under which it is stored, at whatever prices, if it is.

    Of several, it is the one with the very same prices, or else the one with none.
    """
    same = sorted(
        each.identity
        for each in stored
        if each.identity in (bot.identity, priced_identity(bot, profile, dict(each.options)))
    )
    priced = priced_identity(bot, profile, dict(bot.options))
    choices = [each for each in (priced, bot.identity) if each in same]
    identity = [*choices, *same, bot.identity][0]
    return replace(bot, identity=identity)
