"""Who sits where at a table with people."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bots.catalog import plain_player
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.person import PERSON, person
from engine.errors import UsageError, unknown
from engine.game import Game
from tournaments.ratings.levels import LEVELS, TITLES, USUAL, level_specs, load_level_ratings
from tournaments.record import Record, distinct_names
from tournaments.schedule.openings import opened
from tournaments.schedule.seeds import derive
from tournaments.schedule.terms import USUAL_CLOCK, casual_terms

T = TypeVar("T")
HUMAN = "human"


def gather_players(
    game: Game, specs: Sequence[str], names: Sequence[str], loader: Loader
) -> list[Blueprint]:
    """Return a player for each spec: a bot, a level, or `[NAME=]human`.

    The people whose specs have no name take `names` in turn.
    """
    players: list[Blueprint] = []
    spare_names = list(names)
    for spec in specs:
        label, _, source = (part.strip() for part in spec.rpartition("="))
        word = "" if ":" in label else source.casefold()  # after a colon, it is an option's value
        if word == HUMAN:
            if not label and spare_names:
                players.append(person(spare_names.pop(0)))
            else:
                players.append(person(label or default_name(len(players))))
        elif word in LEVELS:
            if game.is_cooperative:
                raise UsageError("Levels are for opponents. Here, difficulty is the `preset`.")
            level = replace(loader, entries=None).resolve(level_specs(game)[word], game)
            players.append(replace(level, label=label or TITLES[word]))
        else:
            players.append(loader.resolve(spec, game))
    people = [each.identity for each in players if each.kind == PERSON]
    if spare_names or len(set(people)) < len(people):
        raise UsageError("Give each person one name of their own. Add a person with `human`.")
    check_size(game, len(players))
    return players


def filled_up(game: Game, specs: Sequence[str]) -> list[str]:
    """Return a spec for every seat. Those that are left go to the last level named, if any was."""
    levels = [spec for spec in specs if spec.strip().casefold() in LEVELS]
    usual = plain_player(game, otherwise="mcts" if game.is_cooperative else USUAL)
    return [*specs, *[levels[-1] if levels else usual] * (game.players - len(specs))]


def check_size(game: Game, seats: int) -> None:
    if seats != game.players:
        raise UsageError(f"This game of {game.title} seats {game.players}, not {seats}.")


def deal_record(game: Game, seed: str, openings: int = 0) -> Record:
    """Return the record of a single game, in which nobody has chosen a move yet."""
    return opened(game, derive(seed, "deal"), openings)


def draw_first(seed: str, seats: int) -> int:
    """Return the place of whoever begins a single game, when that is left to chance."""
    return derive(seed, "first") % seats


def starting_from(first: int, players: Sequence[T]) -> list[T]:
    """Turn the table, so that the player at this place begins."""
    return [*players[first:], *players[:first]]


def level_sentences(game: Game, bots: Sequence[Blueprint]) -> list[str]:
    """Return a sentence on each level at a table: its rating, and whether that applies here."""
    ratings = load_level_ratings(game.name)
    if ratings is None:
        return []
    caveat = ""
    if casual_terms(game, USUAL_CLOCK).key != ratings.terms:
        usual_rules = f"{next(iter(game.presets))} {game.title}"
        caveat = f" at {usual_rules}. That rating does not apply to these rules"
    sentences = []
    for bot in bots:
        for level, spec in LEVELS.items():
            if bot.spec == spec:
                rated = f"rated {ratings.elo_of(level)}{caveat}."
                is_named = bot.label.casefold() == level
                sentences.append(
                    f"{bot.label} is {'' if is_named else f'the {level} level, '}{rated}"
                )
    return sentences


def default_name(place: int) -> str:
    return f"Player {place + 1}" if place else "Player"


def in_order_of_play(
    game: Game, players: Sequence[Blueprint], first: str | None, seed: str
) -> list[Blueprint]:
    """Turn the table so that `first` begins. By default rivals draw, and a group's person does."""
    labels = distinct_names([each.label for each in players])
    places = {label.casefold(): place for place, label in enumerate(labels)}
    for seat, player in enumerate(players):
        for level, spec in level_specs(game).items():
            if player.spec == spec and player.kind != PERSON:
                places.setdefault(level, seat)
                places.setdefault(spec, seat)
    me = next((place for place, each in enumerate(players) if each.kind == PERSON), 0)
    them = (me + 1) % len(players)
    places = {"me": me, "them": them, "random": draw_first(seed, len(players))} | places
    synonyms = {HUMAN: me, "you": me, "bot": them, "opponent": them}
    first = first or ("me" if game.is_cooperative else "random")
    place = (synonyms | places).get(first.casefold())
    if place is None:
        raise unknown("first player", first, places)
    return starting_from(place, players)
