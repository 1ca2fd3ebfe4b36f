"""The commands for a bot's author and a deck's designer."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from threading import Event, current_thread, main_thread

import typer

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import app, bot, command
from arena.cli.invocation import Invocation, on_ctrl_c
from arena.requests.lab import DebugRequest
from engine.errors import UsageError


@command(bot, "new", Arena.new_bot, has_db=False)
def new(run: Invocation) -> None:
    """Write a first bot: in Python, or a search bot in JavaScript, C++, Rust or Java.

    Example: arena bot new my_bot.py --game open-science
    """
    starter = run.call(Arena.new_bot)
    run.show(starter, f"Wrote {starter.main}. Next: {run.suggest('bot', 'check', starter.path)}")


@command(bot, "check", Arena.check)
def check(run: Invocation) -> None:
    """Play a bot as a contest would, and report on it.

    Example: arena bot check my_bot.py
    """
    from arena.terminal.lab.check import checkup

    found = run.call(Arena.check)
    run.show(found, checkup)
    if found.failure:
        if not run.as_json:
            print("\nTo meet this decision again, in-process (add --pdb to step):")
            print(f"  {found.failure.replay}")
        raise typer.Exit(1)


@command(bot, "debug", Arena.debug)
def debug(run: Invocation) -> None:
    """Meet a failed decision again. A file of your own runs unconfined.

    With --json it runs in its sandbox, on the game's clock.

    Example: arena bot debug my_bot.py arena-case-1x2y.json --pdb
    """
    from arena.service.lab.debug import find_decision, report_on

    request = run.request(DebugRequest)
    if run.as_json and request.pdb:
        raise UsageError("Give --json or `pdb`, not both.")
    decision = find_decision(run.workspace, request, is_isolated=run.as_json)
    if run.as_json:
        with redirect_stdout(sys.stderr):  # a plugin's bot prints in this process
            found = report_on(decision)
        output.show_json(found)
        gets_through = found.fault is None
    else:
        from arena.terminal.lab.debug import replay

        gets_through = replay(decision, request.pdb)
    if not gets_through:
        raise typer.Exit(1)


@command(app, "exam", Arena.exam)
def exam(run: Invocation) -> None:
    """Score a bot's choices in fixed positions.

    Example: arena exam eager.py --against heuristic
    """
    from arena.terminal.lab.exam import exam_dashboard

    found = run.call(Arena.exam)
    if found.stop_reason:
        output.notify(found.stop_reason)
    run.show(found, exam_dashboard)


@command(app, "tune", Arena.tune)
def tune(run: Invocation) -> None:
    """Search a bot's numeric options, and test the best on fresh deals.

    Example: arena tune casual --param whims=0:1 --games 2000
    """
    from arena.terminal.lab.tuning import tuning_dashboard

    output.warn_if_slow()
    with on_ctrl_c("The same command goes on from here."):
        found = run.call(Arena.tune)
    run.show(found, tuning_dashboard)
    if not run.as_json:
        verdict = "Enter it as" if found.is_gain else "That is no clear gain. The best guess was"
        output.say(f"{verdict} {found.spec}")


@command(app, "train", Arena.train, has_db=False)
def train(run: Invocation) -> None:
    """Learn a game by self-play, for the ml and champion bots.

    Example: arena train --preset literal --minutes 2 --out literal.npz
    """
    from arena.terminal.lab.training import TrainingMeter, curve

    out = run.options["out"]
    output.warn_if_slow()
    meter = TrainingMeter(output.console(stderr=True))
    try:
        with meter:
            trained = run.call(Arena.train, on_progress=meter.follow)
    except KeyboardInterrupt:
        kept = f"{out} holds the best model so far. The same command goes on from it."
        output.tell_stopped(kept if out.exists() else "No model was ready yet.")
        raise typer.Exit(130) from None
    run.show(trained, curve)
    if not run.as_json:
        output.say(f"Wrote {out}. Enter it as ml:model={out}")


@command(app, "balance", Arena.balance)
def balance(run: Invocation) -> None:
    """Play-test a game's cards and numbers, thousands of times.

    Example: arena balance --deck mine.toml --against standard
    """
    from arena.service.lab.balance import NothingToShow
    from arena.terminal.lab.balance import dashboard

    output.warn_if_slow()
    try:
        with stopping_on_ctrl_c() as stop:  # the deals so far are still worth showing
            found = run.call(Arena.balance, stop=stop)
    except NothingToShow:
        raise typer.Exit(130) from None
    run.show(found, dashboard)
    if "out" in run.options:
        output.tell(f"Wrote {run.options['out']}.")
    if stop.is_set():
        raise typer.Exit(130)


@contextmanager
def stopping_on_ctrl_c() -> Iterator[Event]:
    """Give an event that the first Ctrl-C sets. A second one interrupts as usual."""
    stop = Event()
    if current_thread() is not main_thread():
        yield stop
        return
    usual = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for each, handler in usual.items():
            signal.signal(each, handler)

    def on_signal(*signalled: object) -> None:
        restore()
        stop.set()

    for each in usual:
        signal.signal(each, on_signal)
    try:
        yield stop
    finally:
        restore()
