"""Serves the site until it is stopped."""

import os
import socket
from threading import Event

from arena.documents.play.site import Addresses
from arena.requests.options import ClusterOptions
from arena.requests.play import ServeRequest
from arena.service.contest.ladder.supervisor import daemon_in_background
from arena.service.contest.settings import note_address
from arena.service.progress import ignore
from arena.service.workspace import Workspace
from arena.web.core.addresses import network_urls, url_of
from arena.web.core.limits import read_limits
from engine.catalog import load_game
from engine.errors import ArenaError, UsageError, quote


def serve(workspace: Workspace, request: ServeRequest) -> None:
    limits = read_limits(request.limits or {})
    on_ready = request.on_ready or ignore
    featured = [load_game(name).name for name in request.game]
    model = None
    if (request.llm, request.max_calls, request.max_cost) != (None, None, None):
        from arena.service.play.model.offer import offered_model

        model = offered_model(workspace, request, limits.visitor_share, limits.address_share)
    with listen(request.host, request.port) as listener:
        workspace.store.database.open()  # so that a bad database is refused at once
        contest = workspace.store.terms.find()
        if contest and request.allow_unconfined and not contest.settings.allow_unconfined:
            error = UsageError("In a contest, `allow_unconfined` is one of the terms.")
            raise error.with_command_advice("Use: arena contest set --allow-unconfined")
        if model:
            model.check_server()
        host, port = listener.getsockname()[:2]
        local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = url_of(local, port)
        network = network_urls(host, port)
        network_url = network[0] if network else None
        has_contest = note_address(workspace, network_url or url)
        players = ClusterOptions(workers=request.workers, cluster=request.cluster)
        with daemon_in_background(workspace, players, network_url or url):
            # The pages take a while to import, and the ladder need not wait for that.
            from arena.service.play.site_seating import table_for_game
            from arena.web.app import create_app
            from arena.web.core.http_server import run_app

            code = request.table and table_for_game(workspace, request.table, model)
            addresses = Addresses(
                local=url,
                network=network,
                ladder=f"{url}/ladder" if has_contest else None,
                table=code and f"{url}/t/{code}",
                llm=model.summary() if model else None,
            )
            app = create_app(
                workspace, limits, network_url, request.allow_unconfined, featured, model
            )
            run_app(app, listener, lambda: on_ready(addresses), request.stop or Event())


def listen(host: str, port: int) -> socket.socket:
    if not host:  # which would mean every address
        raise UsageError("`host` cannot be empty.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "That is not an address of this machine"
        raise ArenaError(
            f"Cannot listen on {quote(host)}, port {port}. {reason}. Give another `host` or `port`."
        ) from None
    # Its connections inherit this. Without it, a frame can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
