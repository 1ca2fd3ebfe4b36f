"""Reaches OpenSpiel itself, which is imported only when one of its games is loaded."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from arena import ArenaError, UsageError
from engine.errors import quote, unknown


def pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError as error:
        raise ArenaError(
            "OpenSpiel's games need its library, which is not installed. "
            "Install it with: pip install 'academia-arena[openspiel]'"
        ) from error
    return pyspiel


def load(short_name: str, parameters: Mapping[str, object]) -> Any:
    """Return OpenSpiel's own `Game`."""
    library = pyspiel()
    # Every worker would print the warning that the game's rulebook already gives.
    with without_stderr() if short_name == "quoridor" else nullcontext():
        try:
            return library.load_game(short_name, dict(parameters))
        except library.SpielError as error:
            reason = str(error).splitlines()[0]
            raise UsageError(f"OpenSpiel cannot load {short_name}: {reason}") from None


@contextmanager
def without_stderr() -> Iterator[None]:
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def refusal(short_name: str, served: Iterable[str]) -> ArenaError:
    """Return the error for a name that is not among those served."""
    try:
        types = {each.short_name: each for each in pyspiel().registered_games()}
    except ArenaError:
        types = {}
    if short_name not in types:
        return unknown("game", f"openspiel:{short_name}", [f"openspiel:{each}" for each in served])
    return UsageError(
        f"OpenSpiel's {quote(short_name)} cannot be played here: {obstacle(types[short_name])}. "
        "The guide to OpenSpiel lists those that can."
    )


def obstacle(game_type: Any) -> str:
    if not game_type.default_loadable:
        return "it is made from another game or from a file, and is no game by itself"
    if game_type.dynamics.name != "SEQUENTIAL":
        return "its players move at the same time, and not in turn"
    if game_type.max_num_players == 1:
        return "it is for one player"
    if game_type.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return "one player's gain is not the others' loss, so they cannot be rated as rivals"
    if game_type.information.name != "PERFECT_INFORMATION":
        return "it hides things from players, and there is no safe way to guess at them for a view"
    return "it is newer than the list of games that have been tested"
