"""Replays a failed decision where its author's debugger can reach it."""

import traceback

from arena.service import checks
from bots.loading.blueprint import Blueprint
from engine.errors import ArenaError
from tournaments.contest.case import Case


def replay(bot: Blueprint, case: Case, in_debugger: bool) -> bool:
    """Return whether the bot now gets through the decision."""
    print(f"After {len(case.moves)} moves, in seat {case.seat}, it {case.reason}. Now:", flush=True)
    try:
        answer, is_legal = checks.repeat_decision(bot, case, in_debugger)
    except ArenaError as error:
        if error.__cause__ is None:
            raise
        print_traceback(error.__cause__)
        return False
    except (Exception, SystemExit) as error:
        print_traceback(error)
        return False
    print(f"It returns {answer!r}, which is {'fine' if is_legal else 'not a legal move'}.")
    return is_legal


def print_traceback(error: BaseException) -> None:
    """Print the author's own traceback, without the frames of ours that led to it."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    if frames and frames.tb_frame.f_code is checks.repeat_decision.__code__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
