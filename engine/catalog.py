"""Finds games by name: ours, and those that other packages offer under `arena.games`."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from weakref import WeakValueDictionary

from engine.deck import Deck, UploadedDeck
from engine.errors import (
    LONGEST_QUOTE,
    ArenaError,
    DeckError,
    NotFound,
    UsageError,
    quote,
    quote_path,
    unknown,
)
from engine.family import GameFamily
from engine.game import Game, Setup
from engine.options import Value, settle, show
from engine.paths import expand_home
from engine.plugins import installed, load_plugin

BUILT_IN = {
    "mmoist": "engine.mmoist.game:Mmoist",
    "open-science": "engine.open_science.game:OpenScience",
}
PLUGINS = "arena.games"
IN_USE: WeakValueDictionary[tuple[object, ...], Game] = WeakValueDictionary()
"""So that all the tables with one deck share a game, however many other decks there are."""


def game_names() -> list[str]:
    """Return the games that stand alone. A family's are many, and are listed only on request."""
    plugins = [name for name in installed(PLUGINS) if family_named(name) is None]
    return list(dict.fromkeys([*BUILT_IN, *plugins]))


def game_families() -> dict[str, type[GameFamily]]:
    """Return every family that loads, by name."""
    return {name: family for name in installed(PLUGINS) if (family := family_named(name))}


def family_named(name: str) -> type[GameFamily] | None:
    with suppress(ArenaError):
        return load_plugin(PLUGINS, name, GameFamily)  # type: ignore[type-abstract]
    return None


def family_of(game_name: str) -> type[GameFamily] | None:
    family, colon, _ = game_name.partition(":")
    return family_named(family) if colon else None


def game_class(name: str) -> type[Game]:
    key = name.strip().casefold().replace("_", "-")
    if key in BUILT_IN:
        found: type[Game] = resolve_name(BUILT_IN[key])
        return found
    head, _, member = name.strip().casefold().partition(":")
    if family := family_named(head):
        if not member:
            members = ", ".join(family.members())
            raise NotFound(f"Name one of {family.title}'s games, as {head}:NAME: {members}.")
        found = family.member(member.strip())
    elif name in installed(PLUGINS):
        found = load_plugin(PLUGINS, name, Game)  # type: ignore[type-abstract]
        if getattr(found, "name", None) != name:
            raise ArenaError(f"The plugin {name!r} must set name = {name!r} on its Game class.")
    else:
        raise unknown_game(name)
    found.check_definition()
    return found


def unknown_game(name: str) -> ArenaError:
    """Return the error for a name. It suggests a family's game only if one is very near."""
    from difflib import get_close_matches

    head, colon, member = name.strip().casefold().rpartition(":")
    if colon and head in installed(PLUGINS):
        load_plugin(PLUGINS, head, GameFamily)  # type: ignore[type-abstract]  # which says why not
    for family_name, family in game_families().items():
        if near := get_close_matches(member[:LONGEST_QUOTE], family.members(), n=1, cutoff=0.85):
            wanted = f"{family_name}:{near[0]}"
            return NotFound(f"Unknown game {quote(name)}. Did you mean {quote(wanted)}?")
    return unknown("game", name, game_names())


def game_classes() -> list[type[Game]]:
    """Return every game that loads. `arena games` explains those that do not."""
    found = []
    for name in game_names():
        with suppress(ArenaError):
            found.append(game_class(name))
    return found


def load_game(
    name: str = "mmoist",
    preset: str | None = None,
    deck: str | PathLike[str] | None = None,
    **options: object,
) -> Game:
    """A game by name, with a preset, a deck file and any of its options.

    >>> load_game("mmoist", preset="expansion", hand_limit=7).players
    2
    """
    return configure(name, preset, deck, options)


def configure(
    name: str,
    preset: str | None,
    deck: str | PathLike[str] | UploadedDeck | None,
    options: Mapping[str, object],
) -> Game:
    """`load_game` for options whose names come from a user."""
    cls = game_class(name)
    preset = next(iter(cls.presets)) if preset is None else preset.strip().casefold()
    if preset not in cls.presets:
        if other := next((each for each in BUILT_IN if preset in game_class(each).presets), None):
            raise UsageError(f"{quote(preset)} is a preset of {other}. Choose that game instead.")
        raise unknown("preset", preset, cls.presets)
    values = settle(cls.known_options, {**cls.presets[preset], **options})
    game = with_deck(cls, values, deck)
    game.check_replayable()
    return game


def with_deck(
    cls: type[Game], values: Mapping[str, Value], deck: str | PathLike[str] | UploadedDeck | None
) -> Game:
    if cls.default_deck is None and deck is not None:
        raise UsageError(f"{cls.title} has no deck file to replace. Leave the deck out.")
    if cls.default_deck is None:
        return cls(values, None)
    usual = cls.read_deck(cls.default_deck)
    if deck is None:
        return cls(values, replace(usual, written=usual.json))
    file = deck if isinstance(deck, UploadedDeck) else deck_path(cls, deck)
    return with_tidy_deck(cls, values, cls.read_deck(file), usual)


def example_decks(cls: type[Game]) -> dict[str, Path]:
    """Return the further decks that ship with a game, by name."""
    paths = cls.default_deck.with_name("decks").glob("*.toml") if cls.default_deck else ()
    return {path.stem: path for path in paths}


def deck_path(cls: type[Game], deck: str | PathLike[str]) -> Path:
    """Return the file that is named, or else the example deck of that name."""
    path = expand_home(deck)
    if os.path.exists(path):  # noqa: PTH110  (never raises)
        return path
    if str(path) in example_decks(cls):
        return example_decks(cls)[str(path)]
    for other in BUILT_IN:
        if str(path) in example_decks(game_class(other)):
            raise UsageError(f"{quote_path(path)} is a deck of {other}. Choose that game instead.")
    return path


def with_tidy_deck(cls: type[Game], options: Mapping[str, Value], own: Deck, usual: Deck) -> Game:
    """Build a game whose deck has the identity that any equal deck would have."""
    own = replace(own, written=own.json)
    game = cls(options, own)
    if game.deck_as_read is None:
        return game
    tidy = Deck.of(game.deck_as_read.fields, own.origin)
    with suppress(DeckError):  # the usual deck may be too small for these options
        standard = cls(options, usual).deck_as_read
        if standard and standard.meaning == game.deck_as_read.meaning:
            tidy = usual
    return game if tidy == own else cls(options, replace(own, json=tidy.json))


@lru_cache(maxsize=16)
def build_game(setup: Setup) -> Game:
    """The game that a record, a tournament or another process was played with."""
    cls = game_class(setup.name)
    if cls.version != setup.version:
        raise ArenaError(
            f"These games were played under version {setup.version} of the rules of {cls.title}, "
            f"and version {cls.version} is installed. Use the release that played them."
        )
    key = cls, setup, setup.deck and astuple(setup.deck)  # with what equal decks may differ in
    game = IN_USE.get(key)
    if game is None:
        game = IN_USE[key] = cls(settle(cls.known_options, dict(setup.options)), setup.deck)
    return game


def departures(setup: Setup) -> list[str]:
    """A sentence if a setup contradicts its game's authors, or else none."""
    try:
        found = build_game(setup).departures()
    except ArenaError:
        return []
    return [f"Unlike the authors' rules, {'; '.join(found)}."] if found else []


def variant(setup: Setup) -> str:
    return ", ".join(variant_words(setup))


def variant_words(setup: Setup) -> list[str]:
    """A setup's nearest preset, and whatever differs from that."""
    try:
        cls = game_class(setup.name)
    except ArenaError:  # stored results outlive the plugin that played them
        return [f"{name}={show(value)}" for name, value in setup.options]

    in_use = sorted((settle(cls.known_options, {}) | dict(setup.options)).items())

    def changes(preset: str) -> list[str]:
        usual = settle(cls.known_options, cls.presets[preset])
        return [f"{key}={show(value)}" for key, value in in_use if usual.get(key) != value]

    nearest = min(cls.presets, key=lambda preset: len(changes(preset)))
    words = [nearest, *changes(nearest)]
    if setup.deck and cls.default_deck and setup.deck != cls.read_deck(cls.default_deck):
        words.append(f"deck {setup.deck.origin}")
    if setup.version != cls.version:
        words.append(f"rules version {setup.version}")
    return words
