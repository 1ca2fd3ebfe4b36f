"""How fast the balance lab is, and the figures behind the rulings."""

import json
import subprocess

from benchmarks.figures import ARENA, Figure, seconds

BOTS = "--bot", "heuristic", "--bot", "casual"
RULINGS = {
    "mmoist": [
        *("ceiling=5", "card_slots=exceed", "wages=hire_cost", "field_powers=off"),
        *("journal_scale=1", "action_copies=2", "action_copies=4", "affliction_turns=2"),
    ],
    "open-science": ["distinct_insights=off", "cost_floor=1"],
}
WATCHED = ("Staff scientist", "Big Grant II", "Lab explosion", "Illness")


def balance(*words):
    command = [*ARENA, "balance", *words, "--seed", "1", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def figure(found, scale=1):
    margin = max(found["high"] - found["value"], found["value"] - found["low"])
    return f"{scale * found['value']:.1f} ±{scale * margin:.1f}"


def row(game, version):
    good, loose = version["bots"]
    if game == "mmoist":
        played = {each["card"]: each["played"] for each in good["cards"]}
        cells = [figure(good["wins"], 100), figure(good["length"])]
        cells += [figure(version["skill"][0]["edge"], 100)]
        cells += [f"{100 * played[name]['value']:.0f}" for name in WATCHED]
    else:
        cells = [figure(good["wins"], 100), figure(good["margin"]), figure(loose["wins"], 100)]
    return Figure(f"{game}: {version['version']}", " | ".join(cells))


def measure():
    for game, changes in RULINGS.items():
        spent = seconds(lambda game=game: balance("--game", game))
        yield Figure(f"arena balance --game {game}", f"{spent:.1f} s")
        for number, change in enumerate(changes):
            result = balance("--game", game, "--set", change, "--against", "standard", *BOTS)
            yield from (row(game, version) for version in result["versions"][bool(number) :])
