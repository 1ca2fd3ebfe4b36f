"""Makes Ctrl-C wait a moment. Halfway through SQLAlchemy's work, it can leave a lock held."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import wraps
from typing import ParamSpec, TypeVar

from tournaments.waiting import wait_for

P = ParamSpec("P")
T = TypeVar("T")


def uninterrupted(function: Callable[P, T]) -> Callable[P, T]:
    """Let a call finish before Ctrl-C takes effect, unless Ctrl-C is pressed again.

    Python interrupts only the main thread, so a call from there is made on another.
    """

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        if threading.current_thread() is not threading.main_thread():
            return function(*args, **kwargs)
        future: Future[T] = Future()

        def work() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                future.set_result(function(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=work, daemon=True)
        try:
            thread.start()
            wait_for(future)
        except KeyboardInterrupt:
            if not future.cancel():
                wait_for(future)
            raise
        thread.join()
        return future.result()

    return wrapper
