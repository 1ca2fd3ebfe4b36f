"""Replays a failed decision where its author's debugger can reach it."""

import traceback

from arena.service.lab import debug
from arena.service.lab.debug import Decision
from engine.errors import ArenaError, quote
from engine.words import count, duration, printable


def replay(decision: Decision, in_debugger: bool) -> bool:
    """Return whether the bot now gets through the decision."""
    case = decision.case
    place = f"After {count(len(case.moves), 'move')}, in seat {case.seat}"
    is_same = decision.player in (None, decision.bot.label)
    player = "it" if is_same else decision.player
    now = "Now:" if is_same else f"{quote(decision.bot.label)} takes that seat. Now:"
    print(printable(f"{place}, {player} {case.reason}. {now}"), flush=True)
    if decision.sandbox:
        return replay_isolated(decision)
    try:
        answer, is_legal, seconds = debug.repeat_decision(decision, in_debugger)
    except ArenaError as error:
        if error.__cause__ is None:
            raise
        print_traceback(error.__cause__)
        return False
    except (Exception, SystemExit) as error:
        print_traceback(error)
        return False
    print(f"It returns {answer!r}, which is {'fine' if is_legal else 'not a legal move'}.")
    if in_debugger or case.clock is None:
        return is_legal
    print(f"That took {duration(seconds)} here, and the limit is {case.clock}.")
    return is_legal and seconds <= case.clock.longest_move


def replay_isolated(decision: Decision) -> bool:
    found = debug.retry_isolated(decision)
    for line in found.output.splitlines():
        print(printable(f"  {line}"))
    if found.fault:
        print(printable(f"In its sandbox, it {found.fault}."))
        return False
    did = f"plays {found.move}, in {duration(found.seconds)}" if found.move else "gets through"
    held = f" It holds {found.memory / 2**20:,.0f} MB." if found.memory else ""
    print(printable(f"In its sandbox, it {did}.{held}"))
    return True


def print_traceback(error: BaseException) -> None:
    """Print the author's own traceback, without the frames of ours that led to it."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    if frames and frames.tb_frame.f_code is debug.repeat_decision.__code__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
