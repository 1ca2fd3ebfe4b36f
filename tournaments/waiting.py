"""Waits that Ctrl-C can end. On Windows, a wait with no time-out cannot be interrupted."""

from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")
STEP = 0.1


def wait_for(future: Future[Any]) -> None:
    while not wait([future], STEP).done:
        pass


def wait_for_result(future: Future[T]) -> T:
    wait_for(future)
    return future.result()


def join(thread: Thread) -> None:
    while thread.is_alive():
        thread.join(STEP)
