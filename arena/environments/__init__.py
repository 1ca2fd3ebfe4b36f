"""Games for reinforcement learning: PettingZoo's interface, and Gymnasium's, singly or batched.

Only `observe` works without those libraries, so that a trained bot plays where they are absent.
"""

from typing import TYPE_CHECKING

from arena.environments.observations import observe

__all__ = ["BatchedEnv", "Environment", "SingleEnv", "batched_env", "env", "gym_env", "observe"]

try:
    from arena.environments.batched import BatchedEnv, batched_env
    from arena.environments.single import SingleEnv, gym_env
    from arena.environments.turns import Environment, env
except ImportError as error:  # it is raised again for whoever wants one of them
    FAILURE = error
    if error.name in ("gymnasium", "pettingzoo") and not hasattr(error, "__notes__"):
        FAILURE = ImportError("Environments need an extra: pip install '.[pettingzoo]'")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            raise FAILURE
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
