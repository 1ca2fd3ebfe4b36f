"""`arena serve`"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import app, command
from arena.cli.invocation import Invocation

if TYPE_CHECKING:
    from arena.documents.play.site import Addresses


FILES_WANTED = 4096  # each connection takes one, and macOS allows only 256 unasked


@command(app, "serve", Arena.serve, has_json=False)
def serve(run: Invocation) -> None:
    """Open the site: games in a browser, workshops, and the database's contest.

    Example: arena serve --host 0.0.0.0
    """
    from arena.service.contest.ladder.head_start import SWITCH_SECONDS, head_start

    output.warn_if_slow()
    allow_more_files()
    sys.setswitchinterval(SWITCH_SECONDS)
    with suppress(KeyboardInterrupt), head_start():
        run.arena.serve(announce, **run.options)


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
    if addresses.llm:
        print(addresses.llm)
    if addresses.network:
        print(f"Others on your network open {' or '.join(addresses.network)}, or scan this:")
        qr_code(addresses.network[0]).terminal(
            compact=sys.stdout.encoding.lower().startswith("utf")
        )
    else:
        print("Only this machine can reach it. To let phones in, add: --host 0.0.0.0")
    sys.stdout.flush()
