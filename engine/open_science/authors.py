"""Reads the four JSON files in which the game's authors keep their cards, as one of our decks.

Their signs and words are not consistent, so each is mapped by where it stands. They print only an
effect's description: where that gives another number than a field does, the description wins.
"""

import json
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.deck import Deck, fold_keys, read_text, too_deep
from engine.entry import Entry, unknown_keys_last
from engine.errors import DeckError, DeckWarning, quote
from engine.move import spelling
from engine.open_science.cards import LOOK_DEPTH
from engine.open_science.deck import KINDS, id_order
from engine.open_science.descriptions import WORDS, Reading, lasting, printed_amount, readings_of

Fields = dict[str, Any]

TYPES = {
    "Experimental Method": "method",
    "Data Set": "data",
    "Analytical Method": "analysis",
    "Insight": "insight",
}
UNTYPED = ("Ideas", "Research Outputs", "Restricted Access Research Outputs", "Tool", "Tools")
TARGETS = {**{f"{name}s": type for name, type in TYPES.items()}, **dict.fromkeys(UNTYPED, "any")}


LEFT_OVER_COST = 2


READINGS = {
    "tool": {
        "Research": Reading("research_cost"),
        "Publish": Reading("publish_cost"),
        "Action": Reading("points"),
        "Access": Reading("unbar"),
        "Search": Reading("can_search", "cost"),
        "Forsight": Reading("can_look", "cost"),
    },
    "skills": {
        "Research": Reading("research_cost", sign=-1),
        "Teach": Reading("teach_cost", sign=-1),
        "Search": Reading("can_search", "cost"),
        # These two cards' `cost` is left over from an older text, so it is not read.
        "Forsight": Reading("can_arrange", "", default=1),
        "Proxy Publish": Reading("can_proxy", "", default=1),
        "Tools": Reading("tool_limit"),
    },
    "limitations": {
        "Research": Reading("research_cost", default=1),
        "Publish": Reading("no_open"),
        "Access": Reading("bar"),
    },
    "event": {
        "Research": Reading("research_cost", sign=-1),
        "Research Bonus": Reading("research_cost", sign=-1),
        "Action Restriction": Reading("points", sign=-1),
        "Action Bonus": Reading("research_points"),
        "Access Restriction": Reading("bar"),
        "Publish Restriction": Reading("no_open", sign=-1),
        "Access Flip": Reading("flip"),
        "Teach": Reading("teach"),
        "Exchange Ideas": Reading("exchange"),
        "Retraction": Reading("retract"),
        "Invalidate": Reading("lose_unpublished"),
        "Skip Turn": Reading("end_turn"),
        "Role Swap": Reading("change_role"),
        "Forsight": Reading("look", default=3),
    },
}

# Their fields cannot tell these apart, so they go by the Role's id.
OBJECTIVES = {
    "R1": {"goal": "most", "of": "tools_in_hand"},
    "R2": {"goal": "most", "of": "published"},
    "R3": {"goal": "most", "of": "published", "target": "insight"},
    "R4": {"goal": "none", "of": "tools"},
    "R5": {"goal": "most", "of": "open"},
    "R6": {"goal": "none_anywhere", "of": "unpublished"},
    "R7": {"goal": "some", "of": "outputs", "target": "insight"},
    "R8": {"goal": "most", "of": "outputs"},
    "R9": {"goal": "most", "of": "outputs", "target": "method"},
}
GOAL_WORDS = {
    "most": {"most"},
    "none": {"no"},
    "none_anywhere": {"no"},
    "some": {"least", "1", "one"},
}


def read_folder(folder: Path) -> Deck:
    readers: dict[str, Callable[[Entry, str], Fields]] = {
        "idea": read_idea,
        "event": read_event,
        "tool": read_tool,
        "role": read_role,
    }
    paths = {path.name.casefold(): path for path in folder.iterdir()}
    data: Fields = {"game": "open-science", "format": 1}
    files = {}
    unreadable = list[str]()
    faults = list[str]()
    for kind, reader in readers.items():
        path = paths.get(f"{kind}s.json", folder / f"{kind}s.json")
        files[kind] = path.name
        data[kind] = []
        try:
            found = read_cards(path)
        except DeckError as error:
            unreadable += error.faults
            continue
        for id in sorted(found, key=id_order):
            entry = Entry(found[id], f"{path.name}, {kind} {quote(id)}", faults)
            entry.ignore("type", "icon", "description")
            card = {"id": id, **passed_on(entry, "name", "flavour"), **reader(entry, id)}
            data[kind].append(card)
            entry.note_unknown_keys()
    if unreadable:
        raise DeckError(*unreadable, *unknown_keys_last(faults))
    return Deck.of(data, folder.resolve().name, tuple(files.items()), tuple(faults))


def read_cards(path: Path) -> dict[str, Fields]:
    def no_repeats(pairs: list[tuple[str, Any]]) -> Fields:
        fields: Fields = {}
        for key, value in pairs:
            if key.strip() in fields:
                raise DeckError(f"{path.name} has {quote(key.strip())} twice in one object.")
            fields[key.strip()] = value
        return fields

    text = read_text(path)
    try:
        found = json.loads(text, object_pairs_hook=no_repeats)
    except RecursionError:
        raise too_deep(path.name) from None
    except DeckError:
        raise
    except ValueError as error:
        raise DeckError(f"{path.name} is not valid JSON: {error}.") from None
    if not (isinstance(found, dict) and all(isinstance(card, dict) for card in found.values())):
        raise DeckError(f"{path.name} must be one object, with a card's object under each id.")
    return {id: fold_keys(card, path.name, depth=1) for id, card in found.items()}


def passed_on(entry: Entry, *keys: str) -> Fields:
    """Fields that mean the same in our decks, where they are checked."""
    return {key: entry.fields[key] for key in keys if entry.has(key)}


def read_idea(entry: Entry, id: str) -> Fields:
    card = passed_on(entry, "copies", "cost")
    card["type"] = TYPES.get(entry.word("subtype", TYPES), "method")
    requires = []
    for part in entry.parts("requirements"):
        part.ignore("type", "subtype")
        requires.append(part.name("id"))
    return card | {"requires": sorted(filter(None, requires), key=id_order)}


def read_event(entry: Entry, id: str) -> Fields:
    refuse_requirements(entry)
    is_global = entry.switch("global")
    effects = read_effects(entry, "effects", "event")
    # The bonus is noted before the turn ends, as on our own card.
    effects.sort(key=lambda effect: effect["kind"] == "end_turn")
    skips = any(effect["kind"] == "end_turn" for effect in effects)
    for effect in effects:
        if effect["kind"] == "research_points" and skips:
            effect.update(kind="points", duration="next_turn")
        elif effect["kind"] == "flip" and is_global:
            effect["kind"] = "each_may_flip"
        elif effect["kind"] == "retract":
            if not is_global:
                warn(entry, "a Retraction always reaches every table, though global is not true.")
        elif is_global:
            entry.fault("global can be true only for a Retraction or an Access Flip.")
    return passed_on(entry, "copies") | {"effects": effects}


def read_tool(entry: Entry, id: str) -> Fields:
    refuse_requirements(entry)
    effects = read_effects(entry, "effects", "tool")
    return passed_on(entry, "copies", "cost") | {"effects": effects}


def read_role(entry: Entry, id: str) -> Fields:
    card: Fields = {key: read_effects(entry, key, key) for key in ("skills", "limitations")}
    entry.number("copies", 1, least=1, most=1)
    if entry.get("objectives", []):
        if id.upper() in OBJECTIVES:
            card["objective"] = OBJECTIVES[id.upper()]
            if is_edited(entry.fields["objectives"], card["objective"]):
                warn(entry, "its objective goes by its id, so the edit to it is not read.")
        else:
            entry.fault(
                "objectives can be read only for R1 to R9. Leave them out, convert the deck with "
                "`export_deck`, and add the objective there."
            )
    return card


def is_edited(objectives: object, ours: Fields) -> bool:
    """Whether theirs name another type, another number, or another kind of goal."""
    text = json.dumps(objectives).casefold()
    said = set(
        re.findall(rf"\b(?:[0-9]+|{'|'.join(WORDS)}|most|fewest|least|no|restricted)\b", text)
    )
    return bool(types_in(text) - {ours.get("target")} or said - GOAL_WORDS[ours["goal"]])


def refuse_requirements(entry: Entry) -> None:
    if entry.get("requirements", []):
        entry.fault("requirements must be empty: only Ideas have them.")


def read_effects(entry: Entry, key: str, standing: str) -> list[Fields]:
    effects = []
    for part in entry.parts(key):
        part.ignore("magnitude", "cost", "description")
        type = part.word("type", READINGS[standing])
        target = TARGETS.get(part.word("target", TARGETS, "Ideas"), "any")
        if not type:
            continue
        readings = readings_of(READINGS[standing][type], described(part), part.has("magnitude"))
        if not readings:
            part.fault(
                f"its description is of no {quote(type)} effect that can be read. Reword it; or "
                "leave it out, convert the deck with `export_deck`, and add the effect there."
            )
        for reading in readings:
            changes_points = standing == "event" and reading.kind.endswith("points")
            effects.append(
                read_effect(
                    part, lasting(reading, described(part)) if changes_points else reading, target
                )
            )
    return effects


def read_effect(part: Entry, reading: Reading, target: str) -> Fields:
    effect: Fields = {"kind": reading.kind}
    check_description(part, reading.kind, target)
    if reading.duration:
        effect["duration"] = reading.duration
    if target != "any":
        effect["target"] = target
    if KINDS[reading.kind].amounts is not None:
        effect["amount"] = read_amount(part, reading)
    elif reading.kind == "lose_unpublished":
        part.word("magnitude", ["All"], "All")
    return effect


def read_amount(part: Entry, reading: Reading) -> int:
    printed = printed_amount(described(part), reading.kind)
    if not reading.field:
        if part.fields.get("cost", LEFT_OVER_COST) not in (LEFT_OVER_COST, printed):
            warn(part, "its cost is not read. Give the number of Actions in its description.")
        return reading.default or 0 if printed is None else printed
    faults = len(part.faults)
    amount = reading.sign * part.number(reading.field, reading.default, least=-9, most=9)
    if printed is None or printed == amount:
        return amount
    if len(part.faults) == faults and part.has(reading.field):
        warn(part, f"its description disagrees with its {reading.field}, and wins. Edit both.")
    return printed


def described(part: Entry) -> str:
    return spelling(str(part.fields.get("description", "")))


def types_in(text: str) -> set[str]:
    return {type for name, type in TYPES.items() if name.casefold() in text.casefold()}


def check_description(part: Entry, kind: str, target: str) -> None:
    """Point out a description that promises what the effect will not do."""
    text = described(part)
    if types_in(text) and target not in types_in(text):
        warn(part, "its description names another type than its target, which is what counts.")
    depth = printed_amount(text, "look")
    if kind in ("can_look", "can_arrange") and depth not in (None, LOOK_DEPTH):
        warn(part, "it always covers the top 3 cards, whatever its description says.")
    if kind == "lose_unpublished" and printed_amount(text, "retract") is not None:
        warn(part, "it always returns all such Outputs, whatever its description says.")


def warn(entry: Entry, sentence: str) -> None:
    warnings.warn(f"{entry.place}: {sentence}", DeckWarning, stacklevel=1)
