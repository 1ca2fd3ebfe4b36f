"""Runs the site's app on a socket."""

import signal
import socket
from collections.abc import Callable
from threading import Event
from types import FrameType

import uvicorn
from fastapi import FastAPI

STOP_SECONDS = 3  # for requests in progress


class Server(uvicorn.Server):
    """Says when it serves, and stops on an event as well as on a signal."""

    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], object], stop: Event) -> None:
        super().__init__(config)
        self._on_ready = on_ready
        self._stop = stop

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn raises the signal again at the end, and SIGTERM would leave the database open."""
        super().handle_exit(signal.SIGINT, frame)

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._stop.is_set()

    async def main_loop(self) -> None:
        self._on_ready()
        await super().main_loop()
        assert isinstance(self.config.app, FastAPI)
        self.config.app.state.site.release_waiters()


def run_app(
    app: FastAPI, listener: socket.socket, on_ready: Callable[[], object], stop: Event
) -> None:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=app.state.limits.message_bytes,
        ws_per_message_deflate=False,  # it would take 300 kB for each connection
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    Server(config, on_ready, stop).run([listener])
