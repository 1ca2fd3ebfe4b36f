"""A person's place among bots."""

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


class Person(Bot):
    """Holds a seat whose moves are handed to the referee."""

    def act(self, view: View) -> Move:
        raise AssertionError("a person is never asked by the referee")


def person(name: str) -> Blueprint:
    """Return the blueprint for a person. The same name, in any case, is the same person."""
    name = unicodedata.normalize("NFC", name.strip())
    if not (is_legible(name) and len(name) <= LONGEST_NAME) or name.casefold() in RESERVED_NAMES:
        raise UsageError(
            f"{quote(name)} cannot be a player's name. Use 1 to {LONGEST_NAME} printable "
            "characters, and not a built-in bot's name."
        )
    key = without_joiners(name).casefold()
    identity = hashlib.sha256(f"{PERSON}/{key}".encode()).hexdigest()[:32]
    return Blueprint(name, identity, PERSON, name, "", ())
