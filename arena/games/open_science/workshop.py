"""Open Science in a workshop, where groups compare two sets of publishing rules."""

from collections.abc import Sequence

from markupsafe import Markup

from engine.open_science.debrief import publishing, turns_held_back
from engine.open_science.rules import Study
from engine.open_science.view import Table
from engine.state import State
from engine.view import Event

VARIANTS = {
    "Most can read Restricted work": {"restricted": "shared"},
    "Only its owner can read Restricted work": {"restricted": "owner_only"},
}
COMPARISON = (
    "Compare two sets of publishing rules. In half of the groups, most players can read Restricted "
    "work. In the rest, only its owner can."
)
DEFEAT = "The ideas ran out"
QUESTIONS = (
    "When did you wait for work that someone had done, but that you could not read?",
    "Who could not publish Open, and what did their group do about it?",
)
HELD_BACK = "A turn is held back when an Idea in hand needs Restricted work that one cannot read."


def turns(table: Table) -> int:
    return table.turn


def badge(table: Table) -> Markup:
    """Draw a star for each Insight that wins, lit once it is published."""
    lit = min(table.insights, table.target)
    stars = Markup('<span class="insight-stars" aria-hidden="true"><b>{}</b>{}</span>')
    return stars.format("\u2605" * lit, "\u2606" * (table.target - lit))


def progress(table: Table) -> str:
    return f"{table.insights} of {table.target} Insights \u00b7 {table.deck_size} cards left"


def summary(table: Table, events: Sequence[Event]) -> str:
    return f"{table.insights} of {table.target} Insights. Published {publishing(events)}."


def held_back(steps: Sequence[State]) -> int:
    return turns_held_back([step for step in steps if isinstance(step, Study)]).total()
