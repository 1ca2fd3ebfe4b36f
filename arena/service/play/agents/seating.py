"""Sets tables for agents. Nothing that one sends is read as a path or an option."""

from collections.abc import Sequence

from arena.requests.options import NoticeOption
from arena.service.play.rules import list_games
from arena.service.play.seating import deal_record, draw_first, starting_from
from arena.service.play.site_seating import (
    FREE_BOTS,
    MOST_SEATS,
    built_in,
    can_seat,
    has_talk_option,
    level_bot,
    site_rules,
    usual_game,
)
from arena.service.workspace import Workspace
from bots.catalog import plain_player
from bots.loading.blueprint import Blueprint
from bots.person import LONGEST_AGENT_NAME, agent
from engine.catalog import game_class, load_game
from engine.errors import UsageError, quote, suggest
from engine.game import Game
from engine.names import INVISIBLE
from engine.talk import TALK
from tournaments.ratings.levels import LEVELS, USUAL, level_specs
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.terms import terms_for
from tournaments.store.games import StoredGame

NAMELESS = "agent"


def agent_called(name: str | None, client: str) -> Blueprint:
    """Return the agent with the name that it gave, or else with its client's, made valid."""
    if name and name.strip():
        return agent(name)
    shown = "".join(each if each.isprintable() else " " for each in client[:1000])
    words = " ".join(INVISIBLE.sub("", shown).split())
    try:
        return agent(words[:LONGEST_AGENT_NAME])
    except UsageError:
        return agent(NAMELESS)


def agent_rules(name: str, preset: str | None, seats: int | None, talk: bool) -> Game:
    """Return an installed game as bots are rated at it, by default with its preset's seats."""
    cls = game_class(name)
    if talk and not has_talk_option(cls):
        raise UsageError(f"{cls.title} has no table talk. Leave `talk` out.")
    if seats is None:
        seats = (load_game(cls.name, preset) if preset else usual_game(cls.name)).players
    if seats > MOST_SEATS:
        raise UsageError(f"A table has at most {MOST_SEATS} seats.")
    options = {**cls.rated_options, **({TALK.name: True} if talk else {})}
    return site_rules(cls.name, preset, seats, None, **options)


def games_on_offer() -> tuple[list[Game], list[str]]:
    """Return each game that loads, and the names of those that come in families."""
    catalog = list_games(NoticeOption())
    members = [name for family in catalog.families for name in family.games]
    return [usual_game(each.name) for each in catalog.games], members


def bots_on_offer(game: Game) -> list[str]:
    """Return all that `against` may name: a level where there are rivals, or a built-in bot."""
    levels = [] if game.is_cooperative else list(LEVELS)
    return [*levels, *(name for name in FREE_BOTS if can_seat(name, game))]


def usual_bot(game: Game) -> str:
    return plain_player(game, otherwise="mcts") if game.is_cooperative else USUAL


def bot_named(name: str, game: Game) -> Blueprint:
    word = name.strip().casefold()
    if word in LEVELS and game.is_cooperative:  # a partner keeps its bot's name in the pool's title
        return built_in(level_specs(game)[word], game)
    if word in LEVELS:
        return level_bot(word, game)
    offered = bots_on_offer(game)
    if word not in offered:
        raise UsageError(
            f"{quote(name)} cannot play {game.title} here: `against` takes a level or a built-in "
            f"bot, with no options. {suggest(name, offered)}"
        )
    return built_in(word, game)


def other_seats(game: Game, against: Sequence[str]) -> list[Blueprint]:
    """Return a bot for every seat but the agent's. One name fills them all."""
    bots = [bot_named(name, game) for name in against or [usual_bot(game)]]
    spare = game.players - 1
    if len(bots) not in (1, spare):
        raise UsageError(f"Name one bot in `against`, or one for each other seat ({spare}).")
    return bots * spare if len(bots) == 1 else bots


def deal_for_agent(
    workspace: Workspace, player: Blueprint, game: Game, others: Sequence[Blueprint]
) -> StoredGame:
    """Store a rated game with a secret deal, and the agent at a seat drawn by lot.

    A group's game counts in the pool of those who played beside the same partners, so that its
    score is compared with like, and no built-in bot's figure rests on an agent's play.
    """
    seed = secret_seed()
    players = starting_from(draw_first(seed, game.players), [player, *others])
    terms = terms_for(game, partners=others if game.is_cooperative else (), openings=0)
    record = deal_record(game, seed)
    return workspace.store.games.add_single(terms, players, None, record, is_rated=True)
