"""Makes up decks that use the whole vocabulary of effects, however unwisely."""

from engine.mmoist import deck as mmoist
from engine.open_science import deck as open_science


def some(rng, **fields):
    return {key: value for key, value in fields.items() if rng.random() < 0.5}


def mmoist_deck(rng):
    def small():
        return rng.choice([0, 0, 1, 1, 2, 3, 5, 9])

    def action(number):
        kind = rng.choice(list(mmoist.ACTIONS))
        card = {"name": f"Action {number}", "kind": kind, "bp": small(), "ap": small()}
        effects = {"gain_if": small()} | some(rng, gain_bs=small(), gain_bp=small())
        effects |= some(rng, gain_ap=small(), draw=small(), staff="cure")
        if kind == "attack":
            harm = rng.choice(list(mmoist.HARMS))
            effects |= some(rng, staff=harm, lose_if=small(), lose_bs=small())
        perk = {"bp": small(), "ap": small(), "turns": small()}
        return (
            card
            | {"effects": effects}
            | some(rng, perk=perk, needs_staff=small(), flavour="Quite so.")
        )

    def reaction(number):
        when = rng.choice(list(mmoist.TRIGGERS))
        effect = rng.choice(mmoist.EFFECTS_BY_TRIGGER[when])
        bp = "bid" if when == "hire" and rng.random() < 0.5 else small()
        card = {"name": f"Trap {number}", "when": when, "effect": effect, "bp": bp}
        return card | {"ap": rng.choice([0, 1])} | some(rng, copies=small())

    fields = [
        {"name": f"field {n}", "power": rng.choice(list(mmoist.POWERS)), "amount": 1 + small()}
        for n in range(rng.randint(1, 4))
    ]
    staff = [
        {"name": f"Rank {n}", "per_field": rng.randint(5, 7)}
        | {key: small() for key in ("hire", "first_ap", "ap", "wage")}
        | some(rng, student=True, protected=True, stays=small(), draw_for=small())
        for n in range(rng.randint(2, 4))
    ]
    journals = [
        {"name": f"Journal {n}", "impact": 1 + small(), "difficulty": 1 + small()}
        for n in range(rng.randint(1, 3))
    ]
    deck = {
        "field": fields,
        "staff": staff,
        "action": [action(number) for number in range(rng.randint(0, 6))],
        "reaction": [reaction(number) for number in range(rng.randint(0, 6))],
        "journal": journals,
    }
    return deck, {"expansion": True, "affliction_turns": small(), "turn_cap": 12}


def open_science_deck(rng):
    def effects(is_held):
        made = []
        for _ in range(rng.randint(0, 3)):
            name, kind = rng.choice(list(open_science.KINDS.items()))
            if is_held and "game" not in kind.durations:
                continue
            made.append({"kind": name})
            if kind.has_target:
                made[-1]["target"] = rng.choice(list(open_science.TARGETS))
            if kind.amounts:
                made[-1]["amount"] = rng.randint(max(kind.amounts[0], -2), min(kind.amounts[1], 3))
            if not is_held:
                made[-1]["duration"] = rng.choice(kind.durations)
        return made

    def cards(letter, count):
        return [{"id": f"{letter}{n}", "name": f"Card {letter}{n}"} for n in range(count)]

    ideas = cards("X", rng.randint(8, 60))
    for number, idea in enumerate(ideas):
        needs = rng.sample(ideas[:number], rng.randint(0, 2)) if number >= 6 else []
        idea["type"] = "insight" if number in (0, 6, 7) else rng.choice(list(open_science.TYPES))
        idea["requires"] = [each["id"] for each in needs]
        idea |= {"copies": rng.randint(2, 3), "cost": rng.choice([0, 1, 1, 1, 2, 4])}
    players = rng.randint(1, 6)
    deck = {
        "idea": ideas,
        "event": [
            card | {"copies": rng.randint(0, 3), "effects": effects(False)}
            for card in cards("E", rng.randint(0, 25))
        ],
        "tool": [
            card
            | {"copies": rng.randint(0, 3), "cost": rng.randint(1, 2), "effects": effects(True)}
            for card in cards("T", rng.randint(0, 8))
        ],
        "role": [
            card
            | {"skills": effects(True), "limitations": effects(True)}
            | some(
                rng,
                objective={
                    "goal": rng.choice(list(open_science.GOALS)),
                    "of": rng.choice(list(open_science.COUNTED)),
                },
            )
            for card in cards("R", players + rng.randint(0, 2))
        ],
    }
    options = some(
        rng,
        roles="deal",
        hands="open",
        distinct_insights=False,
        restricted="owner_only",
        cost_floor=1,
    )
    return deck, options | {"players": players, "target": rng.randint(1, 3)}


MAKERS = {"mmoist": mmoist_deck, "open-science": open_science_deck}
