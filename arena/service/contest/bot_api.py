"""What a bot works with in a game, from the source of the classes that it meets."""

import ast
import inspect
import pprint
import random
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import get_args, get_type_hints

from arena.starters import python_starter
from bots.base import Bot
from engine.game import Game
from engine.move import Move
from engine.state import State
from engine.view import Event, View

# The rest of `Game` is for those who write games, and the rest of these two for the referee.
OF_A_GAME = ("name", "players", "all_moves", "deal", "parse_move", "result")
NOT_FOR_ENTRIES = (
    *("version", "version_in", "added_options"),
    *("set_clock", "set_messages", "count_down", "pack"),
)
SAMPLE_GAMES = 30
MOST_MOVES = 2000  # of one sample game
EXAMPLES_OF_A_MOVE = 3


@dataclass(frozen=True)
class Member:
    name: str
    signature: str
    """What follows the name: `: int`, or `(view: View) -> Move`."""
    about: str


@dataclass(frozen=True)
class Described:
    name: str
    paragraphs: list[str]
    """One that has several lines is laid out in columns."""
    members: list[Member]


@dataclass(frozen=True)
class BotApi:
    starter: str
    common: list[Described]
    """The classes that every game has."""
    own: list[Described]
    """Those that `view.table` and `view.info(move)` are made of."""
    moves: dict[str, list[str]]
    """Examples of every kind."""
    events: dict[str, Event]
    """An example of each kind that came up in some games at random."""
    table: str
    """An example of `view.table`."""


@lru_cache(maxsize=4)
def bot_api(game: Game) -> BotApi:
    views = list(sample_views(game, 0))
    values = [each.table for each in views]
    values += [view.info(move) for view in views for move in view.moves]
    events: dict[str, Event] = {}
    for seed in range(SAMPLE_GAMES):
        events |= {event.kind: event for event in sample_events(game, seed)}
    moves: dict[str, list[str]] = {}
    for move in game.all_moves:
        moves.setdefault(move.kind, []).append(move.text)
    return BotApi(
        starter=python_starter(game.name),
        common=[
            *map(describe, (Bot, View, Move, Event)),
            describe(State, only=()),  # whose docstring lists them
            describe(Game, only=OF_A_GAME),
        ],
        own=[describe(each) for each in classes_within(map(type, values))],
        moves={kind: spread(texts) for kind, texts in moves.items()},
        events=dict(sorted(events.items())),
        table=pprint.pformat(views[len(views) // 8].table, width=90) if views else "",
    )


def sample_states(game: Game, seed: int) -> Iterator[State]:
    """Yield one state again and again, as it is played at random."""
    chance = random.Random(seed)
    state = game.deal(seed)
    for _ in range(MOST_MOVES):
        yield state
        if state.is_over:
            return
        state.play(chance.choice(state.moves()))


def sample_views(game: Game, seed: int) -> Iterator[View]:
    return (each.view(each.to_move) for each in sample_states(game, seed) if not each.is_over)


def sample_events(game: Game, seed: int) -> tuple[Event, ...]:
    *_, last = sample_states(game, seed)
    return last.events(0)


def spread(texts: list[str]) -> list[str]:
    return texts[:: max(1, len(texts) // EXAMPLES_OF_A_MOVE)][:EXAMPLES_OF_A_MOVE]


def classes_within(hints: Iterable[object]) -> list[type]:
    """Return the dataclasses among some types, each followed by those that its fields name."""
    found: list[type] = []

    def visit(hint: object) -> None:
        inner = get_args(hint)
        if isinstance(hint, type) and is_dataclass(hint) and hint not in (*found, Move, Event):
            found.append(hint)
            inner = tuple(field_types(hint).values())
        for each in inner:
            visit(each)

    for hint in dict.fromkeys(hints):
        visit(hint)
    return found


def field_types(kind: type) -> dict[str, object]:
    if not is_dataclass(kind):
        return {}
    try:
        hints = get_type_hints(kind)
    except NameError:  # it names a type that is imported only for a type checker
        hints = {}
    return {each.name: hints.get(each.name, each.type) for each in fields(kind)}


def describe(kind: type, only: tuple[str, ...] | None = None) -> Described:
    members = {each.name: each for each in written_members(kind)} if only != () else {}
    for name, hint in field_types(kind).items():  # in full, where the source has an alias
        about = members[name].about if name in members else ""
        members[name] = Member(name, f": {type_in_words(hint)}", about)
    if kind in (Bot, View):
        only = tuple(name for name in members if name not in NOT_FOR_ENTRIES)
    names = members if only is None else only
    about = inspect.cleandoc(kind.__doc__ or "")
    if about.startswith(f"{kind.__name__}("):  # which a dataclass is given for want of one
        about = ""
    return Described(
        name=kind.__name__,
        paragraphs=[
            each if "   " in each else " ".join(each.split())
            for each in about.split("\n\n")
            if each
        ],
        members=[members[name] for name in names if not name.startswith("_")],
    )


def written_members(kind: type) -> Iterator[Member]:
    """Python drops the docstring of an attribute, so they are read from the source."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]
    except (OSError, TypeError, SyntaxError):  # another package's game may come without it
        return
    body = definition.body if isinstance(definition, ast.ClassDef) else []
    for node, following in zip_longest(body, body[1:]):
        if isinstance(node, ast.FunctionDef):
            yield Member(node.name, signature_of(node), ast.get_docstring(node) or "")
        elif isinstance(node, ast.AnnAssign):
            text = following.value if isinstance(following, ast.Expr) else None
            about = str(text.value) if isinstance(text, ast.Constant) else ""
            yield Member(ast.unparse(node.target), f": {written_type(node.annotation)}", about)


def signature_of(function: ast.FunctionDef) -> str:
    result = written_type(function.returns)
    if any(ast.unparse(each).endswith("property") for each in function.decorator_list):
        return f": {result}" if result else ""
    arguments = ast.unparse(function.args).partition(", ")[2]  # after self
    return f"({arguments}) -> {result}" if result else f"({arguments})"


def written_type(annotation: ast.expr | None) -> str:
    return re.sub(r"^ClassVar\[(.*)]$", r"\1", ast.unparse(annotation)) if annotation else ""


def type_in_words(hint: object) -> str:
    """Return a type as it would be written, without its modules."""
    if isinstance(hint, type):
        return hint.__name__
    text = re.sub(r"('[^']*')|(?:\w+\.)+(?=\w)", lambda found: found[1] or "", str(hint))
    return re.sub(r"^Optional\[(.*)]$", r"\1 | None", text)
