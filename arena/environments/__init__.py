"""Games for reinforcement learning: PettingZoo's interface, and Gymnasium's, singly or batched."""

from importlib.util import find_spec

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ImportError("Environments need an extra: pip install '.[pettingzoo]'")

from arena.environments.batched import BatchedEnv, batched_env
from arena.environments.observations import observe
from arena.environments.single import SingleEnv, gym_env
from arena.environments.turns import Environment, env

__all__ = ["BatchedEnv", "Environment", "SingleEnv", "batched_env", "env", "gym_env", "observe"]
