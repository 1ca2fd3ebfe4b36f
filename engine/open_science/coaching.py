"""What a coach says in Open Science: a lesson for a beginner, and what speaks for a move.

Partners give these reasons aloud, so a reason rests only on what lies on the tables.
"""

from collections.abc import Mapping

from engine.guide import Names
from engine.move import Move
from engine.open_science.cards import OPEN, RESTRICTED, RETRACT
from engine.open_science.progress import lacking, still_needed
from engine.open_science.rules import Study
from engine.open_science.sets import has
from engine.open_science.view import Card, Table
from engine.view import View
from engine.words import count, listing

LONGEST_REASON = 90  # characters, which fit a partner's bubble
LESSONS = {
    "role": "You all win or lose together. First pick a Role: it makes some work cheaper and some "
    "dearer. Any will do for a first game.",
    "search": "Take an Idea that an Insight still lacks.",
    "arrange": "The next player draws the top card. Put the Ideas that the group lacks first.",
    "forget": "Only so many Tools can be active. The one that you put back can be learned again.",
    "flip": "An Event turns one of your Restricted Outputs Open. Which one is up to you.",
    "may flip": "An Event lets you turn one of your Restricted Outputs Open. You do not have to.",
    "teach": "A Tool in your hand does nothing. Taught to a partner, it works for them at once.",
    "meet": "You swap an Idea with a partner. It is a way to pass on one that you cannot research.",
    "offer": "Give away an Idea that you cannot use, or that your partner can research.",
    "retract": "A retraction takes an Output and all that was built on it. Choose one that nothing "
    "rests on.",
}


def lesson(view: View) -> str:
    """Teach the rule that matters most at this decision, in few enough words for a phone.

    None favours Open or Restricted: that is what a workshop's groups are there to find out.
    """
    table: Table = view.table
    if table.step != "action":
        return LESSONS.get(table.step, "")
    kinds = {move.kind for move in view.moves}
    drafts = [each for each in table.me.outputs if each.token == "unpublished"]
    if "publish" in kinds and any(each.kind == "insight" for each in drafts):
        return f"An Insight counts only once it is published. {table.target} of them win the game."
    if "publish" in kinds:
        return "What you research is an Output. Until you publish it, only you can build on it."
    if "research" in kinds and not table.me.outputs:
        return (
            f"Together, publish {count(table.target, 'Insight')} before the deck runs out. Each "
            "row is the way to one. To begin, research an Idea from your hand."
        )
    if "research" in kinds:
        return (
            "You can research an Idea once you have Access to all that it needs. Favour the row "
            "that lacks least. You can ask for a missing Idea."
        )
    return (
        "You have nothing to research now. A Tool helps for the rest of the game. Ponder draws a "
        "card, but each card drawn brings the end nearer."
    )


def fitting(*sentences: str) -> str:
    """Return the first sentence that is short enough, or else the last."""
    return next((each for each in sentences if len(each) <= LONGEST_REASON), sentences[-1])


def reason(study: Study, table: Table, move: Move, faces: Mapping[str, Card], names: Names) -> str:
    """Say what speaks for a move, to the player who makes it. It changes `study`, a sample."""
    card = faces.get(str(move.card))
    if move.kind == "end" and table.points:
        return "Nothing seems worth the points that you have left."
    if move.kind == "search":
        return "A search can find an Idea that an Insight still lacks."
    if move.kind == "arrange":
        return "It lets the useful cards come first."
    if move.kind == "ponder":
        return "A new card may be of use, though it brings the end nearer."
    if card is None:
        return ""
    if move.kind == "learn":
        return f"With {card.name}, {card.text[:1].lower()}{card.text[1:]}"
    if move.kind == "teach":
        return f"{names[int(move.text[-1])]} gets the use of {card.name}."
    if move.kind == "retract":
        return retraction_reason(study, move)
    if move.kind == "research":
        return research_reason(table, card, faces) or spare_reason(study, table, move, faces)
    if move.kind in ("publish", "proxy", "flip"):
        found = publishing_reason(study, table, move, faces)
        return found or spare_reason(study, table, move, faces)
    return ""


def research_reason(table: Table, card: Card, faces: Mapping[str, Card]) -> str:
    if card.kind == "insight":
        return f"{card.name} is an Insight, and counts once it is published."
    for insight, lacks in still_needed(table, faces).items():
        if card.id in lacks:
            leads = f"{card.name} leads to {faces[insight].name}"
            rest = [faces[each].name for each in lacks if each not in (card.id, insight)]
            if not rest:
                return fitting(f"{leads}, and the rest is researched.", f"{leads}.")
            return fitting(
                f"{leads}, which then lacks {listing(rest)}.",
                f"{leads}, which then lacks {count(len(rest), 'Idea')}.",
                f"{leads}.",
            )
    if card.id not in table.me.access:
        return f"You had no Access to {card.name} until you researched it."
    if any(card.id not in player.access for player in table.players):
        return f"Not everyone has Access to {card.name} yet."
    return ""


def publishing_reason(study: Study, table: Table, move: Move, faces: Mapping[str, Card]) -> str:
    """Say what needs the work, and what stood in the way of Open. It recommends neither token."""
    card = faces[str(move.card)]
    if card.kind == "insight" and move.kind != "flip":
        return f"That makes {table.insights + 1} of the {count(table.target, 'Insight')}."
    needed = {each for lacks in still_needed(table, faces).values() for each in lacks}
    waiting = [faces[each].name for each in sorted(needed) if card.id in faces[each].requires]
    if not waiting:
        return ""
    player = study.player
    idea = number_of(study, card)
    ending = "."
    if move.text.endswith("restricted"):
        if not player.may_publish(idea, OPEN):
            ending = ", and you cannot publish it Open."
        elif player.publish_cost(idea, OPEN) > player.publish_cost(idea, RESTRICTED):
            ending = ", and Open would cost you more."
    return fitting(
        f"{listing(waiting)} {'needs' if len(waiting) == 1 else 'need'} {card.name}{ending}",
        f"{waiting[0]} needs {card.name}{ending}",
        f"{card.name} is needed{ending}",
    )


def spare_reason(study: Study, table: Table, move: Move, faces: Mapping[str, Card]) -> str:
    """For work that is not the next step to an Insight."""
    card = faces[str(move.card)]
    for insight in still_needed(table, faces):
        if any(card.id in lacking(insight, each.access, faces) for each in table.players):
            rests = f"{faces[insight].name} rests on {card.name}"
            return fitting(f"{rests}, which not everyone could read.", f"{rests}.")
    player = study.group[study.to_move]
    objective = study.box.roles[player.role].objective
    before = objective and player.count(objective)
    study.make(move.id)
    if objective and player.count(objective) != before:
        return unawaited(card, ", but it bears on your objective")
    threats = [
        effect
        for number, event in enumerate(study.box.events)
        for effect in event.effects
        if effect.kind == RETRACT and not study.past.holds(number)
    ]
    if any(has(effect.ideas, number_of(study, card)) for effect in threats):
        return unawaited(card, ", but a retraction could take it instead of another")
    return unawaited(card, ": it is a use for spare points")


def unawaited(card: Card, why: str) -> str:
    return fitting(f"No Insight waits for {card.name}{why}.", f"No Insight waits for this{why}.")


def retraction_reason(study: Study, move: Move) -> str:
    study.make(move.id)
    lost = sum(event.kind == "lose" for event in study.events())
    return f"It takes {count(lost, 'other Output') if lost else 'nothing else'} with it."


def number_of(study: Study, card: Card) -> int:
    return [idea.id for idea in study.box.ideas].index(card.id)
