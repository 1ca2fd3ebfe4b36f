"""`arena serve`"""

import sys
from contextlib import suppress
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from arena.documents.play.site import Addresses

FILES_WANTED = 4096  # each connection takes one, and macOS allows only 256 unasked


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets your network in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="With 0, any that is free.")] = 8000,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="Move a game from the terminal to a table, such as `last`."
        ),
    ] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    allow_unconfined: options.AllowUnconfined = False,
    db: options.Db = None,
) -> None:
    """Open the site: games in a browser, workshops, and the database's contest.

    Example: arena serve --host 0.0.0.0
    """
    from arena.cli import output
    from arena.service.contest.ladder.daemon import SWITCH_SECONDS
    from arena.service.workspace import Workspace
    from arena.web import server

    output.warn_if_slow()
    request = server.ServeRequest.of(
        host=host,
        port=port,
        table=table,
        workers=workers,
        cluster=cluster,
        allow_unconfined=allow_unconfined,
    )
    allow_more_files()
    sys.setswitchinterval(SWITCH_SECONDS)
    with Workspace(db) as workspace, suppress(KeyboardInterrupt):
        server.serve(workspace, request, announce, Event())


def allow_more_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < FILES_WANTED:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (FILES_WANTED, hard))


def announce(addresses: "Addresses") -> None:
    from arena.web.core.addresses import qr_code

    print(f"Open {addresses.local} to play. Ctrl-C stops the site, and every game is kept.")
    if addresses.table:
        print(f"Your game is at {addresses.table}")
    if addresses.ladder:
        print(f"The contest's ladder is at {addresses.ladder}")
    if addresses.network:
        print(f"Others on your network open {' or '.join(addresses.network)}, or scan this:")
        qr_code(addresses.network[0]).terminal(
            compact=sys.stdout.encoding.lower().startswith("utf")
        )
    else:
        print("Only this machine can reach it. To let phones in, add: --host 0.0.0.0")
    sys.stdout.flush()
