"""A game as it was played: in full, and packed for workers and the store."""

import hashlib
import re
import struct
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from types import MappingProxyType
from typing import Any, NamedTuple

from engine.display import Displayed, Panel, board
from engine.game import Game
from engine.move import Move
from engine.naming import read_moves
from engine.state import State
from engine.talk import Message
from engine.words import count

HIDDEN_REASON = "failed"
"""What someone is told of a forfeit whose reason they may not know."""
RESIGNED = "resigned"
"""The reason of a person who gave up. It is no secret. It ends a duel, or a group's game."""
MOST_NOTE_BYTES = 10_000  # for each seat, in one game
NOTES_CUT = f"Notes end here. Only {MOST_NOTE_BYTES:,} bytes of a bot's notes are kept in a game."
"""It stands in place of the first note that there was no room for."""
SAME_SCORE = 1e-9  # scores that differ by no more were meant to be equal
Marks = Sequence[tuple[int, int]]
"""Each is a move's place in `moves`, and where in a seat's output its own text begins."""
PackedMessages = Sequence[Sequence[Any]]
"""Each is a `Message`'s fields in order, without `wants` unless it is a request."""


@dataclass(frozen=True)
class Forfeit:
    seat: int
    reason: str
    after: int = 0
    """How many moves had been made."""

    def sentence(self, names: Sequence[str]) -> str:
        if self.reason == RESIGNED:
            return f"{names[self.seat]} resigned."
        return f"{names[self.seat]} forfeits: it {self.reason}."


def kind_of_forfeit(reason: str) -> str:
    """Return what reasons share if they differ only in a number, other than that of a line."""
    return re.sub(r"(?<!line )\b\d[\d.,]*", "", reason)


def output_by_move(text: str, marks: Marks) -> dict[int | None, str]:
    """Return a seat's output by the move's place. What comes before any mark is under None."""
    starts = [(None, 0), *marks]
    ends = [*(start for _, start in marks), len(text)]
    parts: dict[int | None, str] = {}
    for (move, start), end in zip(starts, ends, strict=True):
        if text[start:end]:
            parts[move] = parts.get(move, "") + text[start:end]
    return parts


def score_line(names: Sequence[str], scores: Sequence[float]) -> str:
    gap = ": " if any(name[-1:].isdigit() for name in names) else " "
    return ", ".join(
        f"{name}{gap}{round(score, 3):g}" for name, score in zip(names, scores, strict=True)
    )


def distinct_names(labels: Sequence[str]) -> list[str]:
    """Return a name for each seat, numbering the labels that stand more than once."""
    return [
        f"{label} {labels[: seat + 1].count(label)}" if labels.count(label) > 1 else label
        for seat, label in enumerate(labels)
    ]


def pair_results(
    scores: Sequence[float], forfeited: Container[int] = ()
) -> list[tuple[int, int, float]]:
    """Compare each two of a game's rivals: a seat, a later seat, and 1, 0.5 or 0 for the first.

    The higher score wins. A seat that forfeited loses to any that did not, and draws with the rest.
    """
    results = []
    for one, other in combinations(range(len(scores)), 2):
        if one in forfeited or other in forfeited:
            lead = float((other in forfeited) - (one in forfeited))
        else:
            lead = scores[one] - scores[other]
        results.append((one, other, 0.5 if abs(lead) <= SAME_SCORE else float(lead > 0)))
    return results


def fingerprint(*essence: object) -> int:
    """Return a number for some plain values, which is the same on any machine and fits a column."""
    digest = hashlib.blake2b(repr(essence).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def play_opening_move(state: State, move: Move) -> None:
    """Make a move that nobody chose, so that the seat's next view still has all its events."""
    if any(move.id == each.id for each in state.moves()):
        state.apply(move.id)
    else:
        state.play(move)  # which says why it is not legal


@dataclass(frozen=True)
class Record(Displayed):
    """The rules, the deal and the moves: enough to play a game again. Print it for the outcome.

    `scores` has one for each seat once the game has ended, and `result` the game's own details.
    `notes` are the bots' remarks, by a move's place in `moves`. `outputs` is what they printed,
    and `messages` what was said at the table.
    """

    game: Game
    seed: int
    """What was given to `game.deal`."""
    moves: tuple[Move, ...]
    scores: tuple[float, ...]
    """One for each seat, forfeits allowed for; none while the game goes on."""
    forfeits: tuple[Forfeit, ...] = ()
    result: Mapping[str, Any] = field(default_factory=dict)
    """How the game came out, in its own terms, if it was played to the end."""
    notes: Mapping[int, str] = field(default_factory=dict, compare=False)
    """What bots remarked, by the move's place in `moves`."""
    seconds: tuple[float, ...] = field(default=(), compare=False)
    """The CPU time that each seat took."""
    decisions: tuple[int, ...] = field(default=(), compare=False)
    """How many moves each seat's bot was asked for."""
    outputs: Mapping[int, str] = field(default_factory=dict, compare=False)
    """What isolated bots printed, by seat."""
    usage: Mapping[int, Mapping[str, float]] = field(default_factory=dict, compare=False)
    """The calls, tokens, cost and failings of each seat that asked a language model."""
    output_marks: Mapping[int, Marks] = field(default_factory=dict, compare=False)
    """By seat. Games that release 0.2.0 stored have none."""
    openings: int = 0
    """How many of the first `moves` were drawn at random, and so are nobody's choice."""
    messages: tuple[Message, ...] = field(default=(), compare=False)
    """What was said at the table, in order."""

    def __post_init__(self) -> None:
        if self.game.names_by_position:
            object.__setattr__(self, "moves", read_moves(self.game, self.seed, self.moves))

    @property
    def fingerprint(self) -> int | None:
        """Equal for games that went alike. None in a game of chance."""
        if self.game.has_chance:
            return None
        moves = [move.text for move in self.moves]
        scores = [float(score) for score in self.scores]
        return fingerprint(moves, scores, [forfeit.seat for forfeit in self.forfeits])

    def printed(self, seat: int) -> dict[int, str]:
        """Return what a seat printed while it chose each move, by the move's place in `moves`.

        The place after the last move has what it printed in `finish`, or in a move that it failed.
        """
        parts = output_by_move(self.outputs.get(seat, ""), self.output_marks.get(seat, ()))
        return {move: text for move, text in parts.items() if move is not None}

    @property
    def forfeit(self) -> Forfeit | None:
        return self.forfeits[0] if self.forfeits else None

    @property
    def notes_cut_at(self) -> list[int]:
        """The place of the move at which each seat that ran out of room for notes did so."""
        return [move for move, note in self.notes.items() if note == NOTES_CUT]

    def _panels(self) -> list[Panel]:
        names = [f"Seat {seat}" for seat in range(self.game.players)]
        title = f"{self.game.title}, deal {self.seed}, after {count(len(self.moves), 'move')}"
        scores = [(name, f"{score:g}") for name, score in zip(names, self.scores, strict=False)]
        forfeits = [Panel(forfeit.sentence(names)) for forfeit in self.forfeits]
        position = board(self.game.guide.position(self.replay().view(0), names))
        return [Panel(title, scores), *forfeits, *position]

    def steps(self) -> list[State]:
        """Return the state before each move, and after the last."""
        steps = [self.game.deal(self.seed)]
        for number in range(len(self.moves)):
            steps.append(steps[-1].clone())
            self.make_move(steps[-1], number)
        return steps

    def replay(self, moves: int | None = None) -> State:
        """Return the state after the first `moves` moves, or after them all."""
        state = self.game.deal(self.seed)
        for number in range(len(self.moves))[:moves]:
            self.make_move(state, number)
        return state

    def make_move(self, state: State, number: int) -> None:
        """Make the move with this place in `moves`, just as the referee did."""
        if number < self.openings:
            play_opening_move(state, self.moves[number])
        else:
            state.play(self.moves[number])


class GameSummary(NamedTuple):
    """What standings are made from."""

    deal: int
    seats: Sequence[int]
    """Who sat where, as `Tournament.bot` numbers them."""
    scores: Sequence[float]
    forfeits: Sequence[tuple[int, str, int]]
    """Each as its seat, its reason, and how many moves had been made."""
    result: dict[str, Any]
    seconds: Sequence[float]
    decisions: Sequence[int]
    usage: Mapping[str, Mapping[str, float]] = MappingProxyType({})
    """By seat, as text, since it passes through JSON."""
    luck: float | None = None
    """What chance gave a duel's first seat, or each seat of a group. None until it is measured."""
    openings: int = 0
    """As a `Record` has it."""
    lucks: Sequence[Sequence[float]] | None = None
    """For each of three or more rivals: what chance added to its score, and to its mean result."""
    fingerprint: int | None = None
    """Equal for games that went alike. None in a game of chance, where none repeats another."""

    def pair_results(self) -> list[tuple[int, int, float]]:
        return pair_results(self.scores, [seat for seat, _, _ in self.forfeits])

    def all_forfeits(self) -> list[Forfeit]:
        return [Forfeit(*each) for each in self.forfeits]

    def forfeit_at(self, seats: Container[int]) -> Forfeit | None:
        """Return the first forfeit by one of these seats."""
        for seat, reason, after in self.forfeits:
            if seat in seats:
                return Forfeit(seat, reason, after)
        return None

    def seats_of(self, bot: int | None) -> list[int]:
        return [seat for seat, each in enumerate(self.seats) if each == bot]


class PackedGame(NamedTuple):
    """A game as workers return it and the store keeps it: small, and of plain values."""

    round: int
    slot: int
    summary: GameSummary
    moves: bytes
    """Each move's id, in two bytes."""
    notes: dict[int, str]
    outputs: dict[int, str]
    output_marks: Mapping[int, Marks] = MappingProxyType({})
    messages: PackedMessages | None = None
    """None if nothing was said. Read them with `unpack_messages`."""


class BareGame(NamedTuple):
    """Just enough of a stored game to play it again."""

    id: int
    deal: int
    moves: bytes


def pack(
    record: Record,
    seats: Sequence[int],
    round_number: int = 0,
    slot: int = 0,
    luck: float | None = None,
    lucks: Sequence[Sequence[float]] | None = None,
) -> PackedGame:
    summary = GameSummary(
        deal=record.seed,
        seats=seats,
        scores=record.scores,
        forfeits=[(forfeit.seat, forfeit.reason, forfeit.after) for forfeit in record.forfeits],
        result=dict(record.result),
        seconds=[round(seconds, 6) for seconds in record.seconds],
        decisions=record.decisions,
        usage={str(seat): usage for seat, usage in record.usage.items()},
        luck=luck,
        openings=record.openings,
        lucks=lucks,
        fingerprint=record.fingerprint,
    )
    moves = pack_moves(record.moves)
    printed = dict(record.outputs), dict(record.output_marks)
    said = pack_messages(record.messages)
    return PackedGame(round_number, slot, summary, moves, dict(record.notes), *printed, said)


def pack_messages(messages: Sequence[Message]) -> PackedMessages | None:
    if not messages:
        return None
    return [
        [each.seat, each.text, each.after] + ([] if each.wants is None else [each.wants])
        for each in messages
    ]


def unpack_messages(packed: PackedMessages | None) -> tuple[Message, ...]:
    return tuple(Message(*each) for each in packed) if packed else ()


def pack_moves(moves: Sequence[Move]) -> bytes:
    return struct.pack(f"<{len(moves)}H", *[move.id for move in moves])


def move_ids(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 2}H", packed)
