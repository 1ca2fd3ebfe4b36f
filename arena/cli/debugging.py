"""Replays a failed decision where its author's debugger can reach it."""

import pdb
import traceback

from bots.loading.blueprint import Blueprint
from engine.errors import ArenaError
from tournaments.contest.case import Case


def replay(blueprint: Blueprint, case: Case, steps: bool) -> bool:
    """Returns whether the bot now gets through it."""
    print(f"After {len(case.moves)} moves, in seat {case.seat}, it {case.reason}. Now:", flush=True)
    try:
        with blueprint.at_home():
            method, view = case.rehearse(blueprint.build())
            answer = pdb.runcall(method, view) if steps else method(view)
    except (Exception, SystemExit) as error:
        cause = error.__cause__ if isinstance(error, ArenaError) else None
        if isinstance(error, ArenaError) and cause is None:
            raise
        shown = cause or error  # the author's own traceback is the point
        traceback.print_exception(
            type(shown), shown, shown.__traceback__ and shown.__traceback__.tb_next
        )
        return False
    is_legal = not view.moves or str(answer) in map(str, view.moves)
    print(f"It returns {answer!r}, which is {'fine' if is_legal else 'not a legal move'}.")
    return is_legal
