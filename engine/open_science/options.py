"""Open Science's options and presets."""

from collections.abc import Mapping

from engine.options import Option, Value
from engine.talk import TALK
from engine.words import count

MOST_PLAYERS = 6

OPTIONS = (
    Option("players", 3, "seats at the table", least=1, most=MOST_PLAYERS),
    Option("roles", "choose", "whether Roles are picked, or dealt", words=("choose", "deal")),
    Option("hands", "hidden", "whether Ideas in hand are on show", words=("hidden", "open")),
    Option("target", 5, "published Insights that win the game", least=1, most=9),
    Option("distinct_insights", True, "whether only one copy of an Insight can be published"),
    Option("cost_floor", 0, "the least that an Action can cost", most=1),
    Option(
        "restricted",
        "shared",
        "who has Access to Restricted work without a Tool",
        words=("shared", "owner_only"),
    ),
    Option(
        "early_end",
        0,
        "cards still in the deck when the ideas run out",
        most=500,
        is_stored_at_default=False,
    ),
    TALK,
)

PRESETS: dict[str, dict[str, Value]] = {
    "standard": {},
    "hard": {"target": 7},
    "classroom": {"restricted": "owner_only"},
    "steady": {"early_end": 14},
    "tight": {"early_end": 16},
    "tense": {"early_end": 20},
    "desperate": {"early_end": 24},
    "heroic": {"early_end": 27},
}

DIFFICULTIES = {
    "steady": "Pilot study",
    "tight": "Thesis",
    "tense": "Grant renewal",
    "desperate": "Race to publish",
    "heroic": "Moonshot",
}

# The chances are those that `python -m benchmarks.levels difficulties` measures.
PRESET_NOTES = {
    "steady": "The deck is 14 cards short, and three of the usual bots win about 9 games in 10.",
    "tight": "The deck is 16 cards short, and three of the usual bots win about 4 games in 5.",
    "tense": "The deck is 20 cards short, and three of the usual bots win just over half the time.",
    "desperate": "The deck is 24 cards short, and three of the usual bots win about 1 game in 4.",
    "heroic": "The deck is 27 cards short, and three of the usual bots win about 1 game in 10.",
    "standard": "The authors' rules, with the whole deck, which good players almost never lose.",
    "hard": "The whole deck, but it takes seven Insights to win.",
    "classroom": "Restricted work is for its owner alone, which shows best what Open is worth.",
}


def departures(options: Mapping[str, Value]) -> list[str]:
    """The options in use that contradict what the game's authors wrote."""
    found = []
    if options["target"] != 5:
        found.append(f"it takes {options['target']} published Insights to win, not 5")
    if options["restricted"] == "owner_only":
        found.append("only its owner has Access to a Restricted Output, as in an early draft")
    if options["early_end"]:
        found.append(f"the ideas run out {count(int(options['early_end']), 'card')} early")
    if options["roles"] == "deal":
        found.append("Roles are dealt at random, not picked")
    return found
