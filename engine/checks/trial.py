"""Plays a few games of a plug-in as it is loaded, and refuses it if they could not be replayed.

It goes only by what is seen to go wrong, so it can miss a rare fault but never invents one.
"""

from __future__ import annotations

import marshal
import random
import sys
import traceback
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import thread_time
from typing import TYPE_CHECKING

from engine.checks.leaks import fault_in_deals, fault_in_guesses
from engine.checks.probing import (
    LONGEST_GAME,
    appearance,
    comparable,
    deal_seed,
    is_close_look,
    outline,
)
from engine.checks.set_order import goes_alike_elsewhere, may_use_set_order
from engine.errors import ArenaError, IllegalMove, quote
from engine.move import Move
from engine.outcome import fault_in_scores
from engine.state import NOBODY, State
from engine.view import Event

if TYPE_CHECKING:
    from engine.game import Game, Setup

MOST_GAMES = 12
ENOUGH_SECONDS = 0.05  # of CPU, after which no further game is begun
SECONDS_TO_PLAY = 0.1  # after which a slow game is left unfinished
STATE_METHODS = ("list_moves", "apply", "score", "redeal", "snapshot")
LARGEST_WATCHED = 1000  # items in a variable
ONLY_APPLY = "Only apply may change a state or use up its luck: list_moves and table must not"

VERDICTS: dict[tuple[type[Game], Setup], str | None] = {}
MOST_VERDICTS = 256


class Fault(Exception):
    """Its message follows "The game cannot be used: "."""


class NoReplay(Fault):
    """Its message follows "The game could not be replayed: "."""


@dataclass(frozen=True)
class Played:
    seed: int
    moves: list[Move]
    looks: list[object]
    """Before each move, and after the last."""


def require_sound(game: Game) -> None:
    """Raise `ArenaError` with the first fault found. Each setup is tried once in a process."""
    key = type(game), game.setup
    verdict = VERDICTS.get(key, "")
    if verdict == "":
        verdict = first_fault(game)
        if len(VERDICTS) >= MOST_VERDICTS:  # visitors to a site may bring any number of setups
            VERDICTS.clear()
        VERDICTS[key] = verdict
    if verdict:
        raise ArenaError(verdict)


def first_fault(game: Game) -> str | None:
    try:
        Trial(game).run()
    except NoReplay as fault:
        return f"{game.title} could not be replayed: {fault}."
    except Fault as fault:
        return f"{game.title} cannot be used: {fault}."
    except Exception as error:
        return f"{game.title} failed in a trial game, {account_of(error)}"
    return None


def account_of(error: Exception) -> str:
    """Say what was raised, and at which line of the game's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = Path(__file__).parent.parent
    theirs = [
        frame
        for frame in frames
        if Path(frame.filename).is_absolute()
        and not Path(frame.filename).is_relative_to(ours)
        and not Path(frame.filename).is_relative_to(Path(random.__file__).parent / "random.py")
    ]
    place = ""
    if theirs:
        last = theirs[-1]
        place = f" in {last.name} ({Path(last.filename).name}, line {last.lineno})"
    return f"with {type(error).__name__}{place}: {str(error).rstrip('.')}."


def look(state: State, step: int) -> object:
    return appearance(state) if state.is_over or is_close_look(step) else outline(state)


class Trial:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.classes: list[type] = [type(game)]
        self.shared_before = dict(self.shared())
        self.generators_before = dict(global_generators())

    def run(self) -> None:
        began = thread_time()
        self.check_methods(self.game.deal(0))
        games: list[Played] = []
        while len(games) < MOST_GAMES and (not games or thread_time() - began < ENOUGH_SECONDS):
            played = self.play(deal_seed(len(games)))
            self.check_replay(played)
            self.check_copies(played)
            games.append(played)
        for played in games[:2]:
            self.check_guesses(played)
        if fault := fault_in_deals(self.game, deals=24, most_pairs=6):
            raise Fault(fault)
        if may_use_set_order(self.classes) and not goes_alike_elsewhere(self.game):
            raise NoReplay(
                "the same seed and moves go differently in another process. Python orders a set of "
                "strings, and gives hash() of a string, differently in each. Sort a set before you "
                "use its order"
            )

    def check_methods(self, state: object) -> None:
        if not isinstance(state, State):
            raise Fault(f"its deal must return a State, and returned {quote(state)}")
        kind = type(state)
        self.classes.append(kind)
        self.shared_before = dict(self.shared()) | self.shared_before
        missing = [name for name in STATE_METHODS if getattr(kind, name) is getattr(State, name)]
        if missing:
            hint = ". With no chance and nothing hidden, redeal can be just: pass"
            raise Fault(
                f"its class {kind.__name__} must implement {' and '.join(missing)}"
                + hint * ("redeal" in missing)
            )
        if not hasattr(state, "_choices"):
            raise Fault(f"{kind.__name__}.__init__ must call super().__init__(game, game.players)")
        if state.players != self.game.players:
            raise Fault(
                f"its states have {state.players} seats, but the Game's players is "
                f"{self.game.players}. Make them agree"
            )

    def play(self, seed: int) -> Played:
        rng = random.Random(seed)
        deadline = thread_time() + SECONDS_TO_PLAY
        state = self.game.deal(seed)
        self.check_position(state, [])
        played = Played(seed, [], [look(state, 0)])
        while not state.is_over and len(played.moves) < LONGEST_GAME and thread_time() < deadline:
            played.moves.append(rng.choice(state.moves()))
            state.play(played.moves[-1])
            self.check_position(state, played.moves)
            played.looks.append(look(state, len(played.moves)))
        for eyes in (1 << seat for seat in range(state.players)):
            for report in set(state.reports(eyes)):
                if not isinstance(self.game.describe(*report), Event):
                    raise Fault(f"its describe must return an Event, for the kind {report[0]} too")
        return played

    def check_position(self, state: State, moves: list[Move]) -> None:
        when = f"after {quote(moves[-1].text)}" if moves else "at the start"
        if state.is_over:
            if fault := fault_in_scores(state.scores(), self.game):
                raise Fault(fault)
            return
        if not 0 <= state.to_move < state.players:
            raise Fault(
                f"{when}, to_move is {state.to_move}. It must be a seat from 0 to "
                f"{state.players - 1}, or NOBODY ({NOBODY})"
            )
        choices = state.choices()
        if choices.size == 0:
            raise Fault(
                f"{when}, seat {state.to_move} has no legal move. Set to_move to NOBODY at the "
                "end, and give a seat that cannot act a move that passes"
            )
        for place in range(choices.size):
            if not 0 <= choices.ids[place] < len(self.game.all_moves):
                raise Fault(f"list_moves adds {choices.ids[place]}, which is no id in all_moves")

    def check_replay(self, played: Played) -> None:
        """Replay a game while another goes on beside it, and then with nobody looking."""
        state = self.game.deal(played.seed)
        if look(state, 0) != played.looks[0]:
            raise NoReplay(f"its deal gives different games for one seed. {self.cause()}")
        beside = self.game.deal(played.seed + 1)
        for step, move in enumerate(played.moves):
            if moves := beside.moves():
                beside.play(moves[step % len(moves)])
            if not follows(state, move) or look(state, step + 1) != played.looks[step + 1]:
                raise NoReplay(
                    f"with the same seed and moves, {quote(move.text)} went differently the second "
                    f"time. {self.cause()}"
                )
        state = self.game.deal(played.seed)
        is_legal = all(follows(state, move) for move in played.moves)
        if not is_legal or look(state, len(played.moves)) != played.looks[-1]:
            raise NoReplay(f"it goes differently when nobody looks at it. {ONLY_APPLY}")

    def check_copies(self, played: Played) -> None:
        """Go through a game from copy to copy, as searches and isolated bots do."""
        state = self.game.deal(played.seed)
        has_own_copy = type(state).copy is not State.copy
        for step, move in enumerate(played.moves):
            if not is_close_look(step):
                if not follows(state, move):
                    raise lost_future(move, "snapshot and restore")
                continue
            is_own = has_own_copy and step % 2 == 1
            means = "copy" if is_own else "snapshot and restore"
            before = comparable(state.snapshot())
            twin = state.copy() if is_own else self.game.restore(state.snapshot())
            if not isinstance(twin, State) or appearance(twin) != played.looks[step]:
                raise NoReplay(
                    f"a position does not come back the same from its {means}. The snapshot must "
                    "hold all of a state, and to_move must be set again from it"
                )
            self.check_sending(state, played.looks[step])
            twin.play(move)
            if comparable(state.snapshot()) != before:
                raise shared_with_copy("a move", means)
            if look(twin, step + 1) != played.looks[step + 1]:
                raise lost_future(move, means)
            state = twin

    def check_sending(self, state: State, expected: object) -> None:
        if type(state).to_bytes is State.to_bytes:
            try:
                marshal.dumps(state.snapshot(), 2)
            except ValueError:
                raise NoReplay(
                    "its snapshot holds an object that cannot be sent to a bot's process. Use only "
                    "lists, numbers and strings, and for a random.Random, its getstate()"
                ) from None
        if appearance(self.game.from_bytes(state.to_bytes())) != expected:
            raise NoReplay(
                "a position does not come back the same once its snapshot is sent as bytes. Use "
                "only plain lists, numbers and strings, and none of NumPy's"
            )

    def check_guesses(self, played: Played) -> None:
        state = self.game.deal(played.seed)
        last = len(played.moves) - 1
        for step, move in enumerate(played.moves):
            if step in (0, 1, last // 2):
                before = comparable(state.snapshot())
                state.view(state.to_move)
                if comparable(state.snapshot()) != before:
                    raise shared_with_copy("redeal", "snapshot and restore")
                if fault := fault_in_guesses(state, state.to_move):
                    raise Fault(fault)
            state.play(move)

    def cause(self) -> str:
        """Name what a game has been using, other than its seed and its state."""
        for name, now in self.shared():
            if self.shared_before.get(name, now) != now:
                return f"Every deal shares {name}, and changes it. Give each state a copy"
        remedy = "Take all chance from the seed, as random.Random(seed) does"
        for name, now in global_generators():
            if self.generators_before.get(name) != now:
                return f"It uses the global generator of {name}. {remedy}"
        state = self.game.deal(0)
        before = comparable(state.snapshot())
        appearance(state)
        if comparable(state.snapshot()) != before:
            return f"Looking at a position changes it. {ONLY_APPLY}"
        return f"It has unseeded randomness, or state that deals share. {remedy}"

    def shared(self) -> Iterator[tuple[str, object]]:
        """Yield the name and the value of each variable that outlives a deal, and could change."""
        homes = {"the Game's ": vars(self.game)}
        for kind in self.classes:
            for base in kind.__mro__:
                homes[f"{base.__name__}."] = dict(vars(base))
                homes[f"{base.__module__}."] = getattr(
                    sys.modules.get(base.__module__), "__dict__", {}
                )
        for home, variables in homes.items():
            for name, value in list(variables.items()):
                if home.startswith(("engine.", "builtins.", "abc.")) or name.startswith("__"):
                    continue
                if isinstance(value, random.Random):
                    yield home + name, value.getstate()
                elif isinstance(value, list | dict | set | deque) and len(value) < LARGEST_WATCHED:
                    yield home + name, comparable(value, depth=3)


def global_generators() -> Iterator[tuple[str, object]]:
    yield "the module random", random.getstate()
    if numpy_random := sys.modules.get("numpy.random"):
        yield "numpy.random", comparable(numpy_random.get_state())


def follows(state: State, move: Move) -> bool:
    """Make a move, if it is legal."""
    try:
        state.play(move)
    except IllegalMove:
        return False
    return True


def lost_future(move: Move, means: str) -> NoReplay:
    return NoReplay(
        f"{quote(move.text)} goes differently in a position that has been through its {means}. The "
        "snapshot must hold all of a state, with what is hidden and the luck that is still to come"
    )


def shared_with_copy(change: str, means: str) -> NoReplay:
    return NoReplay(
        f"{change} in a copy of a position changes the original, since its {means} leave them "
        "sharing a list. Copy each list, and each list within one"
    )
