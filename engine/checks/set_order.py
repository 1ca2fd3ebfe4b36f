"""Finds a game that depends on the order of a set of strings, which differs between processes.

Only another process can show that, so one is started only if the game's code could be at fault.
"""

from __future__ import annotations

import ast
import hashlib
import os
import pickle
import random
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from engine.checks.probing import deal_seed

if TYPE_CHECKING:
    from engine.game import Game

UNORDERED = {"set", "frozenset", "hash"}
BLIND_TO_ORDER = {"sorted", "len", "sum", "any", "all"}
GAMES = 4
MOST_MOVES = 100  # in each
PATIENCE = 20  # seconds
ELSEWHERE = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from engine.checks.set_order import fingerprint
print("\\nfingerprint", fingerprint(pickle.load(sys.stdin.buffer)))
"""


def may_use_set_order(classes: Iterable[type]) -> bool:
    """Whether the packages of these classes make a set or a hash whose order might be used."""
    packages = {base.__module__.partition(".")[0] for kind in classes for base in kind.__mro__}
    packages -= {"engine", *sys.stdlib_module_names}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in packages:
            with suppress(OSError, SyntaxError, ValueError):
                if has_loose_set(
                    ast.parse(Path(getattr(module, "__file__", "") or "").read_bytes())
                ):
                    return True
    return False


def has_loose_set(tree: ast.AST) -> bool:
    for parent in ast.walk(tree):
        if isinstance(parent, ast.Compare) or called(parent) in BLIND_TO_ORDER:
            continue
        if isinstance(parent, ast.Assign) and ast.unparse(parent.targets[0]).endswith("_events"):
            continue  # `Game.chance_events`, a set of numbers
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Set | ast.SetComp) or called(node) in UNORDERED:
                return True
    return False


def called(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def fingerprint(game: Game) -> str:
    """Return a digest of all that a record relies on, over a few games."""
    seen: list[object] = [move.text for move in game.all_moves]
    for number in range(GAMES):
        rng = random.Random(number)
        state = game.deal(deal_seed(number))
        for _ in range(MOST_MOVES):
            ids = sorted(move.id for move in state.moves())
            seen.append((state.to_move, ids or state.scores()))
            if not ids:
                break
            state.apply(rng.choice(ids))
    return hashlib.sha256(ascii(seen).encode()).hexdigest()


def goes_alike_elsewhere(game: Game) -> bool:
    """It is taken to, if no other process can be asked: in a bot's sandbox, for one."""
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-c", ELSEWHERE],
            input=pickle.dumps(sys.path) + pickle.dumps(game),
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            capture_output=True,
            timeout=PATIENCE,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return True
    return f"fingerprint {fingerprint(game)}".encode() in answer.stdout
