"""What a model is told. All of it comes from the rules and one seat's view."""

import html
import json
import random
from collections.abc import Sequence

from bots.attachment import Attachment
from bots.llm.quoting import quoted, table_talk
from bots.llm.types import LONGEST_FIELDS, NOTE, SAY, rough_tokens
from engine.errors import UsageError
from engine.game import Game
from engine.naming import read_move
from engine.talk import Message
from engine.text_files import decode
from engine.view import Event, View

LONGEST_STRATEGY = 20_000
RECENT_EVENTS = 15
ADVISED = 3
TALK_BYTES = 5000  # that a full table of talkers adds
NOTE_BYTES = 3 * LONGEST_FIELDS[NOTE]
PURPOSES = {
    SAY: (
        f'"{SAY}" is one line to your partners, of up to {LONGEST_FIELDS[SAY]} characters, and all '
        "that they hear of your answer. Leave it empty unless you have something new to tell them."
    ),
    NOTE: (
        f'"{NOTE}" is your private memory, of up to {LONGEST_FIELDS[NOTE]} characters: write down '
        "your plan, and you will be shown it at your next move. It replaces your last note, unless "
        "it is empty."
    ),
}


def strategy_in(file: Attachment) -> str:
    try:
        text = decode(file.data).strip()
    except UnicodeDecodeError:
        raise UsageError(f"{file.name} is not plain text. Save it as UTF-8.") from None
    if not 0 < len(text) <= LONGEST_STRATEGY:
        raise UsageError(f"The prompt {file.name} must be 1 to {LONGEST_STRATEGY:,} characters.")
    return text


def more_fields(game: Game, has_memory: bool) -> tuple[str, ...]:
    """Return the fields that an answer has after its reason and its move."""
    return (SAY,) * game.has_talk + (NOTE,) * has_memory


def form(more: Sequence[str]) -> str:
    example = {"reason": "a short sentence", "move": "..."} | dict.fromkeys(more, "...")
    sentences = [
        f"Answer with one JSON object and nothing else: {json.dumps(example)}.",
        *(PURPOSES[name] for name in more),
        "The move must be copied exactly from the legal moves.",
    ]
    return " ".join(sentences)


def instructions(game: Game, strategy: str, has_memory: bool = False) -> str:
    rules = "\n".join(game.rules_in_words())
    answer = form(more_fields(game, has_memory))
    parts = [f"You are playing {game.title}. The rules:", rules, answer]
    if strategy:
        text = html.escape(strategy, quote=False)
        parts.append(f"Play by this strategy, within the rules:\n<strategy>\n{text}\n</strategy>")
    return "\n\n".join(parts)


def ordinary_tokens(game: Game) -> int:
    """Return about the size of a game's longest prompt, with a short strategy.

    In the built-in games, the question is up to two thirds as long as the rules.
    """
    rules = len(instructions(game, "").encode())
    return rough_tokens(rules * 5 // 3 + TALK_BYTES * game.has_talk)


def question(
    view: View,
    advice: str = "",
    earlier: Sequence[Event] = (),
    sums_up: bool = False,
    words: str = "",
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
        [words],
        [advice],
        [guide.question(view), "Legal moves:", *moves],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def own_words(seat: int, talk: Sequence[Message], memory: str) -> str:
    """Return what players have written: the table's talk, and the model's note to itself."""
    note = memory and f"Your last note to yourself, in your own words: {quoted(memory, NOTE_BYTES)}"
    return "\n\n".join(filter(None, [table_talk(talk, seat), note]))


def advice(view: View, seed: int) -> str:
    from bots.mcts import MctsBot  # late, since a contest may bar it

    searcher = MctsBot()
    searcher.rng = random.Random(seed)
    liked = [read_move(view.game, view.moves, each.move) for each in searcher.weigh(view)]
    moves = [f'"{move}"' for move in liked[:ADVISED]]
    return f"A search of the game likes these moves, best first: {', '.join(moves)}."


def correction(fault: str, legal: Sequence[str], more: Sequence[str] = ()) -> str:
    return f"That answer cannot be used: {fault}. {form(more)} They are: {json.dumps(legal)}"
