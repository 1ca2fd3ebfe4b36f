"""On Windows, Ctrl-C takes effect only between waits. `interrupt_main` acts so everywhere."""

import _thread
import threading
import time

import pytest

from tournaments.runner.threads import DaemonThreads
from tournaments.store.interrupts import uninterrupted
from tournaments.waiting import wait_for_result


def press_ctrl_c(*delays):
    for delay in delays:
        threading.Timer(delay, _thread.interrupt_main).start()


@pytest.mark.parametrize("way", ["a result", "threads", "the store"])
def test_ctrl_c_ends_a_wait_that_is_not_over(way):
    release, threads = threading.Event(), DaemonThreads(1)
    future = threads.submit(release.wait, 20)
    time.sleep(0.05)  # for it to begin
    wait = {
        "a result": lambda: wait_for_result(future),
        "threads": threads.shutdown,
        "the store": uninterrupted(future.result),
    }[way]
    press_ctrl_c(*([0.2, 0.6] if way == "the store" else [0.2]))  # which outlasts the first
    with pytest.raises(KeyboardInterrupt):
        wait()
    assert not future.done()
    release.set()
    threads.shutdown()
