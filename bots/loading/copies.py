"""Copies of a bot's instance, which share nothing that a game could change."""

import gc
from collections import Counter, defaultdict
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from types import BuiltinMethodType, CellType, FunctionType, MethodWrapperType, ModuleType
from typing import Any

from bots.base import Bot
from bots.loading.fingerprint import contents_of, is_installed
from engine.game import Game
from engine.move import Move

UNCHANGING = (ModuleType, Game, Move)
ATOMS = frozenset([type(None), bool, int, float, complex, str, bytes, type, Move])
CONTAINERS = frozenset([list, set, dict, defaultdict, Counter])
CACHE = type(lru_cache(len))


def is_constant(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(is_constant, value))
    return type(value) in ATOMS


def is_flat(value: Any) -> bool:
    """Whether a shallow copy is a whole one. For a large table, it is far quicker."""
    if type(value) not in CONTAINERS:
        return False
    if isinstance(value, dict):
        return all(map(is_constant, value.items()))
    return all(map(is_constant, value))


class Forwarder:
    """Calls a function that is copied only after the cache that wraps it."""

    function: Any

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)


class Copier:
    """Copies as `deepcopy` does, and the instance's closures, caches and built-in methods too.

    `deepcopy` alone would leave `self.value = lambda move: self.weights[move]` on the original,
    and likewise `self.value = self.weights.get` and `self.value = cache(self.weigh)`.
    """

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._closures: list[FunctionType] = []
        self._shared: dict[int, Any] = {}
        self._flat: list[Any] = []
        self._caches: list[Any] = []
        methods = []
        seen = set()
        waiting: list[object] = [bot]
        while waiting:
            each = waiting.pop()
            if id(each) in seen or isinstance(each, type):
                continue
            seen.add(id(each))
            if isinstance(each, UNCHANGING):
                self._shared[id(each)] = each
            elif is_flat(each):
                self._flat.append(each)
            elif isinstance(each, BuiltinMethodType | MethodWrapperType):
                methods.append(each)
            elif isinstance(each, CACHE):
                self._caches.append(each)
                waiting.append(each.__wrapped__)
            elif not isinstance(each, FunctionType):
                waiting += gc.get_referents(each)
            elif not is_installed(each.__globals__.get("__name__")):
                self._closures.append(each)
                waiting += [each.__closure__, each.__defaults__, each.__kwdefaults__]
        # Not those of something that the bot does not hold, such as `random.random`.
        self._methods = [each for each in methods if id(each.__self__) in seen]

    def copy(self) -> Bot:
        memo = self._shared | {id(each): each.copy() for each in self._flat}
        cells = {id(cell): cell for each in self._closures for cell in each.__closure__ or ()}
        new_cells = {key: CellType() for key in cells}
        for function in self._closures:
            closure = tuple(new_cells[id(cell)] for cell in function.__closure__ or ())
            twin = FunctionType(function.__code__, function.__globals__, closure=closure)
            vars(twin).update(vars(function))
            memo[id(function)] = twin
        for cache in self._caches:
            memo[id(cache)] = lru_cache(**cache.cache_parameters())(Forwarder())
        for method in self._methods:
            memo[id(method)] = getattr(copy_if_possible(method.__self__, memo), method.__name__)
        bot = deepcopy(self.bot, memo)
        for cache in self._caches:
            wrapped = cache.__wrapped__
            function = wrapped.function if isinstance(wrapped, Forwarder) else wrapped
            memo[id(cache)].__wrapped__.function = copy_if_possible(function, memo)
        for key, cell in cells.items():
            for value in contents_of(cell):
                new_cells[key].cell_contents = copy_if_possible(value, memo)
        for function in self._closures:
            memo[id(function)].__defaults__ = copy_if_possible(function.__defaults__, memo)
            memo[id(function)].__kwdefaults__ = copy_if_possible(function.__kwdefaults__, memo)
        return bot


def copy_if_possible(value: Any, memo: dict[int, Any]) -> Any:
    """A closure may hold a file or a library's session, which is then shared as a global is."""
    known = len(memo)
    with suppress(TypeError):
        return deepcopy(value, memo)
    while len(memo) > known:  # the half-made copies
        memo.popitem()
    return value
