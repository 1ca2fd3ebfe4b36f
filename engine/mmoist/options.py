"""MMOIST's options and presets."""

from engine.options import Option, Value

OPTIONS = (
    Option("ceiling", 12, "BS stop growing by themselves here", least=2),
    Option(
        "card_slots",
        "move",
        "whether BS from cards move the ceiling, or exceed it",
        words=("move", "exceed"),
    ),
    Option(
        "wages",
        "table",
        "wages as on the cards, or the hire cost every turn",
        words=("table", "hire_cost"),
    ),
    Option("field_powers", True, "whether staff give their field's power"),
    Option("journal_scale", 4, "multiplies every journal's difficulty but the last", least=1),
    Option("action_copies", 3, "copies of each action and reaction", least=1, most=100),
    Option("affliction_turns", 0, "turns that illness and distraction last; 0 is for good"),
    Option("hand_limit", 10, "the most cards in a hand", least=5),
    Option("turn_cap", 40, "turns each, after which the higher IF wins", least=1),
    Option("expansion", False, "adds two fields, four kinds of staff and conference perks"),
)

PRESETS: dict[str, dict[str, Value]] = {
    "standard": {},
    "literal": {
        "ceiling": 5,
        "card_slots": "exceed",
        "wages": "hire_cost",
        "field_powers": False,
        "journal_scale": 1,
    },
    "expansion": {"action_copies": 5, "expansion": True},
}

PRESET_NOTES = {
    "standard": "The usual game, and the one in which the levels are rated.",
    "expansion": "Adds two fields, four kinds of staff, and perks from conferences.",
    "literal": "The authors' provisional numbers, under which many cards can never be played.",
}
