"""Open Science on paper."""

from collections.abc import Mapping
from dataclasses import replace

from arena.games.open_science.faces import faces_of, priced
from arena.html.tabletop.printing import Back, Kit, PrintedCard, PrintedToken
from engine.game import Chapter
from engine.open_science.game import OpenScience
from engine.open_science.progress import IDEA_KINDS, lacking
from engine.open_science.rulebook import FORCED_MOVES
from engine.open_science.text import TYPE_NAMES, TYPES
from engine.open_science.view import Card
from engine.words import count, listing

ALSO_NEEDS = ""
BACKS = {"tool": Back("Tool", "wrench", "white"), "role": Back("Role", "person", "purple")}
DECK_BACK = Back("Ideas Deck", "bulb", "blue")
LONGEST_LIST = 200  # characters, on a card
LINE = 40  # characters
MOST_LINES = 44  # that fit on the page
TOKENS = PrintedToken("Open", "bulb", "green", 54), PrintedToken("Restricted", "shield", "wine", 45)


def cards(game: OpenScience) -> dict[str, PrintedCard]:
    deck = game.setup.deck
    assert deck is not None
    stock = game.playtest.stock()
    found = {}
    for card in game.cards:
        name = f"{card.id} {card.name}"
        is_idea = card.kind in IDEA_KINDS
        flavour = deck.flavour("idea" if is_idea else card.kind, card.id)
        face = faces_of(game.guide)[card.id]._replace(flavour=flavour)
        if card.kind not in ("event", "role"):
            face = priced(face, str(card.cost))
        if is_idea:  # under the name that other cards use for its type
            kind = TYPE_NAMES[TYPES.index(card.kind)]
            face = face._replace(kind=f"{card.id} {kind}", text=links(card, game.guide.faces))
        if name in stock:
            found[name] = PrintedCard(face, stock[name].copies, BACKS.get(card.kind, DECK_BACK))
    return found


def links(idea: Card, faces: Mapping[str, Card]) -> str:
    """Say what an Idea builds on and leads to, with the ids by which the rules' table goes."""
    needs = listing([f"{faces[each].name} ({each})" for each in idea.requires])
    if len(needs) > LONGEST_LIST:
        needs = listing(idea.requires)
    text = f"Builds on {needs}." if needs else "A Starting Idea."
    leads = listing([each.id for each in faces.values() if idea.id in each.requires])
    return f"{text} Leads to {leads}." if 0 < len(leads) <= LONGEST_LIST else text


def kit(game: OpenScience) -> Kit:
    chapters = [
        replace(each, paragraphs=[text.removesuffix(FORCED_MOVES) for text in each.paragraphs])
        for each in game.rulebook()
        if each.paragraphs
    ]
    return Kit(TOKENS, (), chapters, ways(game))


def ways(game: OpenScience) -> Chapter:
    notes = [
        "To set up, sort the cards by their backs, and give out the Roles. Shuffle the Starting "
        "Ideas, deal from those, and shuffle the rest into the Ideas Deck. Shuffle the Tools, and "
        "turn up the Tool Box. Refill it from the other Tools whenever one is learned from it.",
        "Keep an Event that says \u201cfrom now on\u201d in front of you, and put the others "
        "aside for good. Lay a Tool sideways while it is in your hand. The number on an "
        "Idea or a Tool is what it costs, in points, to research or to learn.",
    ]
    if early := game.box.early_end:
        notes.append(f"After every shuffle, turn the bottom {count(early, 'card')} crosswise.")
    faces = game.guide.faces
    rows = [
        (f"{card.id} {card.name}", ", ".join(lacking(card.id, set(), faces)[:-1]) or "Nothing")
        for card in faces.values()
        if card.kind == "insight"
    ]
    if (
        sum(1 + max(map(len, row)) // LINE for row in rows) > MOST_LINES
    ):  # the cards say it all anyway
        rows = []
    return Chapter("At a real table", notes, ("Insight", "Its Ideas, in an order that works"), rows)
