"""What a release pins: its games' words, commands, flags, routes, JSON keys and seeded games."""

import hashlib
import json
import shutil

import typer
from fastapi.routing import iter_route_contexts

from arena import cli, load_game, play_game
from arena.service.workspace import Workspace
from arena.web.app import create_app
from arena.web.core.limits import Limits
from engine.catalog import BUILT_IN as GAMES
from tests.command import ROOT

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
SEEDED_RUNS = [
    "--deals 1",
    "eager.py heuristic casual mcts:sims=5 --deals 3 --preset expansion",
    "heuristic casual random eager.py mcts:sims=2 --deals 2 --format swiss",
    "heuristic casual ml --deals 3 --game open-science --partner casual --partner random",
    "heuristic casual --deals 3 --game open-science --seating mixed",
]


def digest_of_run(arena, line):
    """Run a tournament from a fixed seed, and return a hash of its deals, moves and scores."""
    shutil.copy(ROOT / "examples/eager.py", arena.folder)
    name = arena.run(*line.split(), "--seed", 1)["name"]
    games = [[g[key] for key in ("deal", "bots", "moves", "scores")] for g in arena.export(name)]
    return hashlib.sha256(json.dumps(games).encode()).hexdigest()


def game_words():
    """Yield each game's options, presets, kinds of move and the keys of its views."""
    for name in GAMES:
        game = load_game(name)
        yield from (f"{name} option {option}" for option in game.options)
        yield from (f"{name} preset {preset}" for preset in game.presets)
        yield from (f"{name} move {move.kind}" for move in game.all_moves)
        steps = play_game(game, ["heuristic"] * game.players, seed=1).steps()
        for view in (state.view(0) for state in steps):
            yield from (f"{name} view {key}" for key in keys(json.loads(view.to_json())))


def flags(command=None, name="arena"):
    command = command or typer.main.get_command(cli.app)
    yield name
    yield from (f"{name} {flag}" for each in command.params for flag in each.opts if "-" in flag)
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{name} {word}")


def routes():
    """Return every route of the site, pages included."""
    found = set()
    for route in iter_route_contexts(create_app(Workspace(), Limits()).routes):
        original = route.original_route
        if hasattr(original, "routes"):
            found.add(f"GET {original.path}/{{path}}")
        else:
            methods = getattr(original, "methods", {"SOCKET"}) - {"HEAD"}
            found |= {f"{method} {route.path or original.path}" for method in methods}
    return found


def schema_keys(schema, definitions, path=""):
    """Yield the path of each key in a JSON schema, spelt as `keys` spells it."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", ()):
        yield from schema_keys(choice, definitions, path)
    if "items" in schema:
        yield from schema_keys(schema["items"], definitions, f"{path}[]")
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from schema_keys(inner, definitions, f"{path}.{key}")


def api_routes():
    """Return each route under /api/v1, with the keys that it takes and gives."""
    described = create_app(Workspace(), Limits()).openapi()
    definitions = described["components"]["schemas"]
    found = {}
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            bodies = [("takes ", route.get("requestBody", {}))]
            bodies += [("gives ", body) for code, body in route["responses"].items() if code < "3"]
            found[f"{method.upper()} {path}"] = sorted(
                key
                for verb, body in bodies
                for content in body.get("content", {}).values()
                for key in schema_keys(content["schema"], definitions, verb)
            )
    return found


def keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            is_keyed_by_data = key in ("notes", "crosstable", "cards") and isinstance(item, dict)
            if not is_keyed_by_data:
                yield from keys(item, f"{path}.{key}")
