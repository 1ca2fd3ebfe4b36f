"""A game in a file, as `arena export` and `arena match --json` write it and replays read it."""

import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from bots.time_control import TimeControl
from engine.catalog import build_game, load_game
from engine.deck import Deck
from engine.errors import ArenaError, NotFound, UsageError, quote_path
from engine.game import Game, Setup
from engine.naming import read_moves
from engine.text_files import open_text
from engine.words import encodable
from tournaments.files.messages import read_messages
from tournaments.record import HIDDEN_REASON, Forfeit, Record

LONGEST_DOCUMENT = 64 * 1024 * 1024
FORFEITED = "forfeited"
HIDDEN_REASONS = (HIDDEN_REASON, "forfeited")  # the second is in files from 0.1.0 and 0.2.0


def deck_fields(setup: Setup) -> dict[str, Any]:
    """Return the hash and the cards of a deck of one's own, or nothing for the usual deck."""
    try:
        is_usual = setup.deck is None or setup.deck == load_game(setup.name).setup.deck
    except ArenaError:
        is_usual = False
    if is_usual or setup.deck is None:
        return {}
    digest = hashlib.sha256(setup.deck.json.encode()).hexdigest()[:16]
    return {"deck_hash": digest, "cards": json.loads(setup.deck.json)}


def documents_in(path: Path) -> Iterator[Any]:
    with open_text(path) as file:
        lines = (line for line in iter(lambda: file.readline(LONGEST_DOCUMENT), "") if line.strip())
        first = next(lines, "")
        try:
            found = json.loads(first)
        except ValueError:  # one document over many lines
            found = json.loads(first + file.read(LONGEST_DOCUMENT))
        yield from chain(found.get("games", [found]), map(json.loads, lines))


class GameInFile(NamedTuple):
    id: str | None
    record: Record
    labels: list[str]
    bot_seeds: dict[int, int]
    """By seat, for the bot whose export it is."""
    clock: TimeControl | None


def read_game_file(path: Path, wanted: str) -> GameInFile:
    """Return the game with an id, the `last`, or the last that the file's bot `forfeited`."""
    chosen = None
    decks = {}
    with blamed_on(path):
        for each in documents_in(path):
            if "cards" in each:
                decks[each.get("deck_hash")] = each["cards"]
            is_forfeited = wanted == FORFEITED and any(
                forfeit["reason"] not in HIDDEN_REASONS for forfeit in each["forfeits"]
            )
            if is_forfeited or wanted.casefold() in ("last", str(each.get("id"))):
                chosen = each
    if chosen is None:
        which = "game that its bot forfeited" if wanted == FORFEITED else f"game {wanted}"
        raise NotFound(f"{path.name} has no {which}.")
    with blamed_on(path):
        return game_from(chosen, decks.get(chosen.get("deck_hash")))


def game_from(fields: dict[str, Any], cards: Any) -> GameInFile:
    """Read one game's document. `cards` are those of its deck, if that is not the usual one."""
    if fields["deal"] is None:
        raise UsageError("Its deals are secret until the contest is closed.")
    if cards is None and "deck_hash" in fields:
        raise UsageError("Its deck is in the first game of its export. Copy that line in too.")
    record = record_of(fields, game_of(fields, cards))
    labels = [encodable(str(label)) or "?" for label in fields["bots"]]
    if len(labels) != record.game.players:
        raise ValueError
    seeds = {int(seat): int(seed) for seat, seed in fields.get("bot_seeds", {}).items()}
    move_time = float(fields.get("move_time") or 0)
    reserve = float(fields.get("reserve") or 0)
    has_clock = 0 < move_time < math.inf and 0 <= reserve < math.inf
    clock = TimeControl(move_time, reserve) if has_clock else None
    number = str(int(fields["id"])) if isinstance(fields.get("id"), int) else None
    return GameInFile(number, record, labels, seeds, clock)


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise ArenaError(f"{path.name} cannot be replayed. {error}") from None
    except ArenaError:
        raise
    except OSError as error:
        raise ArenaError(f"Cannot read {quote_path(path)}: {error.strerror}.") from None
    except (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError):
        advice = "Write one with: arena export NAME --format jsonl"
        refusal = ArenaError(f"{path.name} is not a file of games.")
        raise refusal.with_command_advice(advice) from None


def game_of(fields: dict[str, Any], cards: Any) -> Game:
    usual = load_game(fields["game"]).setup
    deck = usual.deck if cards is None else Deck(json.dumps(cards), "the file's deck")
    options = tuple(sorted(fields["options"].items()))
    return build_game(Setup(usual.name, fields["rules_version"], options, deck))


def record_of(fields: dict[str, Any], game: Game) -> Record:
    deal = int(fields["deal"])
    moves = read_moves(game, deal, fields["moves"])
    seats = range(game.players)
    forfeits = tuple(
        Forfeit(
            seats[each["seat"]], encodable(str(each["reason"])), int(each.get("after", len(moves)))
        )
        for each in fields["forfeits"]
    )
    notes = {int(number): encodable(str(note)) for number, note in fields.get("notes", {}).items()}
    scores = tuple(float(fields["scores"][seat]) for seat in seats)
    if not all(map(math.isfinite, scores)):
        raise UsageError("Its scores must be finite numbers.")
    outputs: dict[int, str] = {}
    marks: dict[int, list[tuple[int, int]]] = {}
    for each in fields.get("printed", ()):
        seat = seats[each["seat"]]
        before = outputs.get(seat, "")
        if each["move"] is not None:
            marks.setdefault(seat, []).append((int(each["move"]), len(before)))
        outputs[seat] = before + encodable(str(each["text"]))
    openings = range(len(moves) + 1).index(fields.get("openings", 0))
    record = Record(
        game,
        deal,
        moves,
        scores,
        forfeits,
        {},
        notes,
        outputs=outputs,
        output_marks=marks,
        openings=openings,
        messages=read_messages(fields.get("messages"), game.players, len(moves)),
    )
    end = record.replay()
    if not (end.is_over or forfeits):
        raise UsageError("Its moves do not finish the game.")
    return replace(record, result=game.result(end) if end.is_over else {})
