"""What a model is told. All of it comes from the rules and one seat's view."""

import html
import json
import random
from collections.abc import Sequence

from bots.attachment import Attachment
from engine.errors import UsageError
from engine.game import Game
from engine.naming import read_move
from engine.text_files import decode
from engine.view import Event, View

LONGEST_STRATEGY = 20_000
RECENT_EVENTS = 15
ADVISED = 3
FORM = (
    'Answer with one JSON object and nothing else: {"reason": "a short sentence", "move": "..."}. '
    "The move must be copied exactly from the legal moves."
)


def strategy_in(file: Attachment) -> str:
    try:
        text = decode(file.data).strip()
    except UnicodeDecodeError:
        raise UsageError(f"{file.name} is not plain text. Save it as UTF-8.") from None
    if not 0 < len(text) <= LONGEST_STRATEGY:
        raise UsageError(f"The prompt {file.name} must be 1 to {LONGEST_STRATEGY:,} characters.")
    return text


def instructions(game: Game, strategy: str) -> str:
    parts = [f"You are playing {game.title}. The rules:", "\n".join(game.rules_in_words()), FORM]
    if strategy:
        quoted = html.escape(strategy, quote=False)
        parts.append(f"Play by this strategy, within the rules:\n<strategy>\n{quoted}\n</strategy>")
    return "\n\n".join(parts)


def question(
    view: View, advice: str = "", earlier: Sequence[Event] = (), sums_up: bool = False
) -> str:
    """`earlier` events came before the view's own. With `sums_up`, they read as at a table."""
    guide = view.game.guide
    names = [f"Seat {seat}" for seat in range(view.game.players)]
    seen = [*earlier, *view.events]
    if sums_up:
        events = [line.text for line in guide.story(seen, names)[-RECENT_EVENTS:]]
    else:
        events = [str(event) for event in seen[-RECENT_EVENTS:]]
    moves = [f'- "{move}" {guide.remark(view, move, names)}'.rstrip() for move in guide.offer(view)]
    parts = [
        [f"You are Seat {view.seat}.", *guide.position(view, names)],
        events and ["Lately:", *events],
        [advice],
        [guide.question(view), "Legal moves:", *moves],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def advice(view: View, seed: int) -> str:
    from bots.mcts import MctsBot  # late, since a contest may bar it

    searcher = MctsBot()
    searcher.rng = random.Random(seed)
    liked = [read_move(view.game, view.moves, each.move) for each in searcher.weigh(view)]
    moves = [f'"{move}"' for move in liked[:ADVISED]]
    return f"A search of the game likes these moves, best first: {', '.join(moves)}."


def correction(fault: str, legal: Sequence[str]) -> str:
    return f"That answer cannot be used: {fault}. {FORM} They are: {json.dumps(legal)}"
