"""What the shell offers after Tab. It must never fail, and should be quick."""

from contextlib import suppress

import typer


def games() -> list[str]:
    from engine.catalog import game_names

    return game_names()


def presets() -> list[str]:
    from engine.catalog import game_class
    from engine.errors import ArenaError

    found: list[str] = []
    for name in games():
        with suppress(ArenaError):
            found += game_class(name).presets
    return list(dict.fromkeys(found))


def bots() -> list[str]:
    """Return the bots that have names. If none fits, the shell offers files."""
    from bots.catalog import BUILT_IN, PLUGINS
    from engine.plugins import installed

    return [*BUILT_IN, *installed(PLUGINS)]


def tournaments(context: typer.Context) -> list[str]:
    from arena.service.tournaments.results import tournament_names
    from arena.service.workspace import Workspace
    from engine.errors import ArenaError

    with suppress(ArenaError, OSError), Workspace(context.params.get("db")) as workspace:
        return tournament_names(workspace)
    return []
