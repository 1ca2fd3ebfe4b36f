"""The place among bots of a person, or of an agent that plays by MCP."""

import hashlib
import unicodedata

from bots.base import Bot
from bots.catalog import RESERVED_NAMES
from bots.loading.blueprint import Blueprint
from engine.errors import UsageError, quote
from engine.move import Move
from engine.names import is_legible, without_joiners
from engine.view import View

PERSON = "person"
LONGEST_NAME = 24
AGENT = "mcp"
"""An agent's moves are handed in, so it has a person's kind. This is its version."""
LONGEST_AGENT_NAME = 40  # models have long names


class Person(Bot):
    """Holds a seat whose moves are handed to the referee."""

    def act(self, view: View) -> Move:
        raise AssertionError("a person is never asked by the referee")


def person(name: str) -> Blueprint:
    """Return the blueprint for a person. The same name, in any case, is the same person."""
    name = checked_name(name, LONGEST_NAME)
    return Blueprint(name, identity_of(PERSON, name), PERSON, name, "", ())


def agent(name: str) -> Blueprint:
    """Return the blueprint for an agent. It never shares a rating with a person of its name."""
    name = checked_name(name, LONGEST_AGENT_NAME)
    return Blueprint(name, identity_of(AGENT, name), PERSON, f"{AGENT}:{name}", AGENT, ())


def is_agent(bot: Blueprint) -> bool:
    return bot.kind == PERSON and bot.version == AGENT


def checked_name(name: str, longest: int) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not (len(name) <= longest and is_legible(name)) or name.casefold() in RESERVED_NAMES:
        raise UsageError(
            f"{quote(name)} cannot be a player's name. Use 1 to {longest} printable "
            "characters, and not a built-in bot's name."
        )
    return name


def identity_of(sort: str, name: str) -> str:
    key = without_joiners(name).casefold()
    return hashlib.sha256(f"{sort}/{key}".encode()).hexdigest()[:32]
