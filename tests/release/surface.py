"""What programs can rely on: Python names, commands, flags and JSON keys."""

import dataclasses
import inspect
import json
from pkgutil import resolve_name

from fastapi.routing import iter_route_contexts

import arena
from arena.service.workspace import Workspace
from arena.web.app import create_app
from arena.web.core.limits import Limits
from bots.catalog import BUILT_IN
from engine.catalog import BUILT_IN as GAMES
from tests.arena.cli.test_help import COMMANDS

# Those that the docs give besides `arena`'s own
DOCUMENTED = [
    *("arena.environments:env", "arena.environments:observe"),
    *("arena.environments:gym_env", "arena.environments:batched_env"),
    *("engine.mmoist.view:Card", "engine.mmoist.view:Table"),
    *("engine.contract:Probes", "engine.contract:check_contract"),
    *("engine.state:HIDDEN", "engine.state:NOBODY"),
    *("engine.entry:Entry", "engine.features:Features", "engine.guide:Guide"),
    *("engine.game:Chapter", "engine.move:MoveList", "engine.options:Option"),
    *(f"engine.playtest:{name}" for name in ("Playtest", "Sheet", "CardType", "Draw")),
    "bots.attachment:Attachment",
    *BUILT_IN.values(),
]
# Each is run with --json, in a copy of the release's folder.
READING = [
    *(f"tournament show {name}" for name in ("duel", "group", "cup", "contest", "test", "talk")),
    *("tournament show duel --games", "tournament list", "leaderboard", "bot list", "bot show ada"),
    *("export duel", "export group", "export contest --standings", "export talk --calls"),
    *("export contest --bot ada", "replay 1", "replay games.jsonl", "rate results.csv"),
    "tournament show fair",
]
PLAYING = [
    *("games", "doctor", "rules mmoist --deck mmoist.toml", "match random --seed 1"),
    "match heuristic --game open-science --deck open-science.toml --seed 1",
    "tournament run ml:model=model.npz random --deals 1 --seed 1 --name new",
    "tournament delete new",
    *("review 1 --guesses 10", "report duel --out page.html", "sprt --counts 3,9,20,11,4"),
    *("bot new fresh.py", "bot check ada.py --deals 1 --seed 1 --set turn_cap=2"),
    *(
        "bot submit fresh.py",
        "bot retire fresh",
        "train --games 1 --seed 1 --workers 1 --out m.npz",
    ),
    "balance --game open-science --bot heuristic --bot casual --deals 40 --seed 1",
    "balance --against literal --deals 40 --seed 1",
    *("rules mmoist --print cards.html", "exam ada.py --positions positions.json"),
    "tune casual --param whims=0:1 --games 64 --set turn_cap=2 --seed 1 --workers 1",
    *("contest marks contest --against random", "contest similar"),
    *(
        "contest init --house-bot random",
        "contest show",
        "contest ladder",
        "contest kit --out kit.zip",
    ),
    *("user add lin", "user list", "contest backup copy.db", "bot source ada --out source"),
]


def parameters(name, function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a compiled method may not say
        return
    for place, each in enumerate(found):
        yield f"{name}({place}: {each.name})"


def members(name, thing):
    yield name
    if not callable(thing):
        yield f"{name} = {thing!r}"
        return
    if not inspect.isclass(thing):
        yield from parameters(name, thing)
        return
    if dataclasses.is_dataclass(thing):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
    if issubclass(thing, arena.Bot):
        yield from parameters(name, thing)
    for key in dir(thing):
        if not key.startswith("_") and not hasattr(Exception, key) and not hasattr(tuple, key):
            member = inspect.getattr_static(thing, key)
            # Compiled classes show their attributes and hide their arguments; plain ones don't.
            if not inspect.isgetsetdescriptor(member) or key == "is_over":
                yield f"{name}.{key}"
            if inspect.isfunction(member) and thing.__name__ not in ("State", "Features"):
                yield from parameters(f"{name}.{key}", member)


def public_names():
    exported = [*arena.__all__, "Arena", "Table", "evaluate", "Evaluator", "evaluator_for"]
    exported += ["MmoistView", "OpenScienceView"]
    return [*(f"arena:{each}" for each in exported), *DOCUMENTED]


def homes():
    """Each public class and function under the module that defines it, as a pickle names it."""
    things = [resolve_name(name) for name in public_names()]
    return sorted({f"{each.__module__}:{each.__name__}" for each in things if callable(each)})


def python_names():
    for name in public_names():
        yield from members(name, resolve_name(name))
    for name in GAMES:
        game = arena.load_game(name)
        yield from (f"{name} option {option}" for option in game.options)
        yield from (f"{name} preset {preset}" for preset in game.presets)
        yield from (f"{name} move {move.kind}" for move in game.all_moves)
        steps = arena.play_game(game, ["heuristic"] * game.players, seed=1).steps()
        for view in (state.view(0) for state in steps):
            yield from (f"{name} view {key}" for key in keys(json.loads(view.to_json())))


def flags():
    for name, command in COMMANDS.items():
        yield name
        yield from (
            f"{name} {flag}" for each in command.params for flag in each.opts if "-" in flag
        )


def routes():
    found = set()
    for route in iter_route_contexts(create_app(Workspace(), Limits()).routes):
        original = route.original_route
        if hasattr(original, "routes"):
            found.add(f"GET {original.path}/{{path}}")
        else:
            methods = getattr(original, "methods", {"SOCKET"}) - {"HEAD"}
            found |= {f"{method} {route.path or original.path}" for method in methods}
    return found


def route_keys():
    """The fields of all that the routes under /api/v1 take and give."""
    schemas = create_app(Workspace(), Limits()).openapi()["components"]["schemas"]
    return {f"{name}.{key}" for name, each in schemas.items() for key in each.get("properties", ())}


def keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in ("notes", "crosstable", "cards") or isinstance(
                item, list
            ):  # keyed by data
                yield from keys(item, f"{path}.{key}")
