"""Compiles the rules and the search with mypyc, or leaves them as Python where it cannot."""

import os
import runpy
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = [
    "engine/chance.py",
    "engine/features.py",
    "engine/frozen.py",
    "engine/packing.py",
    "engine/pile.py",
    "engine/state.py",
    "engine/mmoist/cards.py",
    "engine/mmoist/features.py",
    "engine/mmoist/lab.py",
    "engine/mmoist/rules.py",
    "engine/mmoist/staff.py",
    "engine/mmoist/state.py",
    "engine/mmoist/tables.py",
    "engine/open_science/cards.py",
    "engine/open_science/events.py",
    "engine/open_science/features.py",
    "engine/open_science/player.py",
    "engine/open_science/rules.py",
    "engine/open_science/sets.py",
    "engine/open_science/state.py",
    "engine/open_science/tables.py",
    "bots/heuristic/open_science/colleague.py",
    "bots/heuristic/open_science/objective.py",
    "bots/heuristic/open_science/outlook.py",
    "bots/heuristic/open_science/tools.py",
    "bots/heuristic/policy.py",
    "bots/heuristic/mmoist.py",
    "bots/heuristic/whimsical.py",
    "bots/evaluators.py",
    "bots/forward/playouts.py",
    "bots/isolation/routine.py",
    "bots/isolation/wire.py",
    "bots/picker.py",
    "bots/mcts/endgame.py",
    "bots/mcts/proof_tree.py",
    "bots/mcts/tree.py",
    "bots/ml/game_batch.py",
    "bots/ml/lockstep.py",
    "tournaments/ratings/chances.py",
    "tournaments/referee/scoresheet.py",
]

guard = runpy.run_path("engine/build.py")


class OptionalBuild(build_ext):
    def run(self) -> None:
        # Taken first: a source edited while the compiler runs must not pass for built.
        stamp = guard["stamp_of"](COMPILED)
        target = Path("." if self.inplace else self.build_lib, guard["STAMP"])
        target.unlink(missing_ok=True)
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"Not compiled ({error}): the engine will run as Python.", file=sys.stderr)
        else:
            target.write_text(stamp, encoding="utf-8")


def extensions() -> list[Extension]:
    """Translate to C, unless an installer is only asking for our metadata or our sources."""
    if {"egg_info", "dist_info", "sdist"} & set(sys.argv):
        return []
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    level = os.environ.get("MYPYC_OPT_LEVEL", "3")  # 0 builds far sooner, for tests of installing
    found = mypycify([*options, *COMPILED], opt_level=level, group_name="engine.native")
    if sys.platform != "win32":
        # The checks that mypyc adds make our smallest functions look too large to inline.
        found[0].extra_compile_args = [*found[0].extra_compile_args, "-finline-limit=400"]
    return found


setup(ext_modules=extensions(), cmdclass={"build_ext": OptionalBuild})
