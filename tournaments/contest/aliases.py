"""The names that the public sees."""

import secrets

from bots.catalog import BUILT_IN
from bots.person import LONGEST_NAME
from engine.errors import UsageError, quote
from tournaments.contest.names import checked_name
from tournaments.ratings.levels import LEVELS

SEATS = ("me", "open", *LEVELS)  # an alias names a seat at a table, and so do these
COLOURS = """
amber azure bronze cobalt copper coral crimson emerald golden hazel indigo ivory jade lilac mauve
ochre olive pearl ruby russet saffron sage scarlet sepia silver slate teal topaz umber violet
"""
ANIMALS = """
badger beaver bison crane curlew dolphin egret falcon finch gecko hare heron ibex jay kestrel koala
lark lemur lynx marten moth newt ocelot orca osprey otter owl panda plover puffin quail raven robin
seal stoat swift tapir tern walrus wren
"""


def new_alias() -> str:
    colour, animal = (secrets.choice(words.split()) for words in (COLOURS, ANIMALS))
    return f"{colour}-{animal}-{10 + secrets.randbelow(90)}"


def checked_alias(alias: str) -> str:
    alias = " ".join(alias.split())
    if len(alias) > LONGEST_NAME:
        raise UsageError(
            f"{quote(alias)} is too long for a public name: the limit is {LONGEST_NAME}."
        )
    if alias.casefold() in (*SEATS, *BUILT_IN):
        raise UsageError(
            f"{quote(alias)} names a built-in bot or a seat, and cannot be a public name."
        )
    return checked_name(alias)
