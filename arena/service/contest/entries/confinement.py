"""Whether this machine may run other people's entries."""

import sys
from functools import cache

from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox, check_confined
from engine.catalog import load_game


@cache
def confinement_gaps() -> list[str]:
    """Return what this machine cannot stop a bot from doing."""
    with Hosts(Sandbox()) as hosts:
        return hosts.host_for(load_game()).gaps


def check_database_is_hidden(workspace: Workspace, is_allowed: bool) -> None:
    """Raise if the database lies among the libraries, which a confined bot or build can read."""
    path = workspace.store.database.backend.path
    if path and sys.platform == "linux":
        from bots.building.builder import readable_by_builds
        from bots.building.toolchain import find_toolchain
        from bots.isolation.confine import readable_paths

        paths = [*readable_paths(Sandbox()), *readable_by_builds(find_toolchain())]
        readable = set(paths).intersection(path.resolve().parents)
        gaps = [f"read the database until you move it out of {folder}" for folder in readable]
        check_confined(gaps, is_allowed)


def check_takes_entries(workspace: Workspace, is_allowed: bool) -> None:
    """Raise unless a contest's site and ladder may run entries here."""
    check_confined(confinement_gaps(), is_allowed, option="arena contest set --allow-unconfined")
    check_database_is_hidden(workspace, is_allowed)
