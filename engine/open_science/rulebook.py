"""The rules of Open Science in a player's words, with the numbers and cards in use."""

from engine.game import Chapter
from engine.open_science import cards
from engine.open_science.cards import Box
from engine.open_science.text import TYPE_NAMES, effect_text, objective_text
from engine.open_science.view import Faces
from engine.talk import LONGEST_LINE
from engine.words import count, sentences

FORCED_MOVES = "A decision with only one choice is made for you."
TABLE_TALK = Chapter(
    "Table talk",
    [
        f"With each move, a player may say one line of up to {LONGEST_LINE} characters, which "
        "everyone hears. Say what you hold, need or plan. Nothing that is said binds anyone."
    ],
)


def rulebook(box: Box, faces: Faces, has_talk: bool) -> list[Chapter]:
    talk = [TABLE_TALK] if has_talk else []
    return [the_aim(box), a_turn(box), access(box), retraction(), *talk, *card_chapters(box, faces)]


def the_aim(box: Box) -> Chapter:
    insights = count(box.target, "different Insight" if box.needs_distinct_insights else "Insight")
    early = ""
    if box.early_end:
        early = (
            f"The ideas run out early: nobody draws or searches once the deck is down to "
            f"{count(box.early_end, 'card')}, and those do not count as cards left. "
        )
    return Chapter(
        "The aim",
        [
            f"You play together. The group wins as soon as it has {insights} published, and "
            f"loses when a player cannot make the draw that starts their turn. {early}"
            "After a win, each player who meets their Role's objective has a Personal Victory too. "
            'For "the most" you need at least one, and a tie will do.',
            f"Each of the {count(box.players, 'player')} "
            f"{'is dealt' if box.deals_roles else 'picks'} a Role, then gets {cards.OPENING_HAND} "
            "Starting Ideas: those that need nothing. The other Ideas and the Events make the "
            f"deck. {cards.TOOL_BOX} Tools lie face up in the Tool Box. Ideas in hand are "
            f"{'on show' if box.has_open_hands else 'secret'}; Tools in hand are on show.",
            "A seat scores 1 for a win, 0.01 for each card left in the deck and 0.05 for a "
            "Personal Victory. After a loss it scores 0.1 for each published Insight.",
        ],
    )


def a_turn(box: Box) -> Chapter:
    free = "never below 1" if box.cost_floor else "down to 0: a free Action needs no points"
    draws = (
        "When a card has you draw more, finish each Event before the next draw, and stop if the "
        "deck runs out."
    )
    return Chapter(
        "A turn",
        [
            f"Draw a card; an Event takes effect at once. Then spend up to {cards.POINTS_A_TURN} "
            "points on Actions, in any order. An Action costs 1 unless a card says otherwise. Your "
            f"Role, active Tools and kept Events change costs, {free}. Points cannot be saved. "
            + FORCED_MOVES,
            *([draws] if box.has_effect(cards.DRAW) else []),
        ],
        ("Action", "What it does"),
        [
            ("Ponder", "Draw another card."),
            (
                "Research",
                "Put an Idea from your hand on your table, as an Output. You need Access to all "
                "that it requires.",
            ),
            ("Publish", "Put an Open or a Restricted token on one of your unpublished Outputs."),
            (
                "Learn",
                f"Make a Tool from your hand or the Tool Box active. With more than "
                f"{cards.TOOL_LIMIT}, put another back in your hand, where it does nothing.",
            ),
            (
                "Teach",
                "Give another player one of your Tools, active at once. If they are over their "
                "limit, they put any one in their hand.",
            ),
            (
                "Others",
                "Some cards let you Look, Arrange, Search (take an Idea, then shuffle) or publish "
                "by Proxy. What you see of the deck holds until it is shuffled or arranged.",
            ),
        ],
    )


def access(box: Box) -> Chapter:
    shared = (
        "Open or Restricted" if box.shares_restricted else "Open (Restricted ones are not shared)"
    )
    choice = "Publishing Restricted earns nothing, but some players may not publish Open."
    aims = [role.objective.of for role in box.roles if role.objective]
    if cards.RESTRICTED_OUTPUTS in aims or any(
        map(box.has_effect, (cards.OPEN_COST, cards.NO_RESTRICTED))
    ):
        choice = (
            "Cards may forbid, reward or charge for one way of publishing. A Proxy pays what Open "
            "costs them, and a flip is always free. If you may publish neither way, you cannot "
            "publish it."
        )
    return Chapter(
        "Access",
        [
            f"You have Access to your own Outputs, and to everyone's that are published {shared}. "
            "A player who is barred from Restricted work loses Access even to their own. " + choice
        ],
    )


def retraction() -> Chapter:
    return Chapter(
        "Retraction",
        [
            "Whoever draws the Event picks a published Output of that type from any table. It goes "
            "back into the deck. Unless another copy of it is still published, so does every "
            "Output that requires it, published or not, and so on down the chain. Then shuffle."
        ],
    )


def card_chapters(box: Box, faces: Faces) -> list[Chapter]:
    ideas = [
        (face.id, face.name, TYPE_NAMES[idea.type], str(idea.copies), str(idea.cost), needs)
        for idea, face in zip(box.ideas, faces.deck, strict=False)
        for needs in [", ".join(face.requires) or "-"]
    ]
    events = [
        (face.id, face.name, str(card.copies), face.text)
        for card, face in zip(box.events, faces.events, strict=True)
    ]
    tools = [
        (face.id, face.name, str(card.copies), str(card.cost), face.text)
        for card, face in zip(box.tools, faces.tools, strict=True)
    ]
    roles = [
        (
            role.id,
            role.name,
            sentences([effect_text(effect) for effect in role.effects[: role.skills]]),
            sentences([effect_text(effect) for effect in role.effects[role.skills :]]),
            sentences([objective_text(role.objective) if role.objective else "none"]),
        )
        for role in box.roles
    ]
    return [
        Chapter("Ideas", (), ("Id", "Name", "Type", "Copies", "Cost", "Requires"), ideas),
        Chapter("Events", (), ("Id", "Name", "Copies", "Effect"), events),
        Chapter("Tools", (), ("Id", "Name", "Copies", "Cost", "While active"), tools),
        Chapter("Roles", (), ("Id", "Name", "Skill", "Limitation", "Objective"), roles),
    ]
