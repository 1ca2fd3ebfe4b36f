"""MMOIST on paper."""

from dataclasses import replace

from arena.games.mmoist.faces import faces_of
from arena.html.tabletop.printing import Back, Kit, PrintedCard, PrintedToken, Track
from engine.game import Chapter
from engine.mmoist import dice
from engine.mmoist.cards import GOAL, STAFF, Box
from engine.mmoist.game import Mmoist
from engine.mmoist.rulebook import NEEDS_A_TARGET

ALSO_NEEDS = "three ordinary dice"
MOST_NAMED = 10  # with more columns than this, the journals' names go in a key
TRACKS = (
    Track("Impact Factor (IF)", GOAL),
    Track("Budget Slots (BS), your ceiling, and Budget Points (BP)", 23),
    Track("Ability Points (AP), and turns taken", 39),
)
TOKENS = (
    PrintedToken("IF", "star", "amber", 2),
    PrintedToken("BS", "bank", "teal", 2),
    PrintedToken("Ceiling", "bank", "white", 2),
    PrintedToken("BP", "bank", "gold", 2),
    PrintedToken("AP", "person", "cyan", 2),
    PrintedToken("Turn", "paper", "white", 1),
    PrintedToken("ILL", "flask", "wine", 12),
    PrintedToken("Distracted", "talk", "magenta", 12),
    PrintedToken("1 BP paid", "bank", "gold", 20),
    PrintedToken("1 AP paid", "person", "cyan", 16),
    PrintedToken("5 BP paid", "bank", "amber", 8),
    PrintedToken("1 turn", "paper", "blue", 20),
)
ON_PAPER = Chapter(
    "At a real table",
    [
        "Shuffle the cards, deal, and roll a die for who goes first. Each player keeps count on a "
        "sheet of tracks. The gold coin on a card is its cost in BP, and the blue hexagon its "
        "cost in AP.",
        "Lay staff face up in front of you. Put what you paid for a reaction on its back, in "
        "tokens, and turn it over as soon as it fits: you may not hold it back.",
        "For anything that lasts some turns, put that many turn tokens on the card. Take one off "
        "at the end of each of its owner's turns that it lasts for.",
        NEEDS_A_TARGET,
    ],
)


def cards(game: Mmoist) -> dict[str, PrintedCard]:
    deck = game.setup.deck
    assert deck is not None
    found = {}
    for card in game.box.cards:
        flavour = deck.flavour("action", card.name) or deck.flavour("reaction", card.name)
        if card.kind == STAFF:
            flavour = deck.flavour("staff", card.rank) or deck.flavour("field", card.field)
        face = faces_of(game)[card.name]
        face = face._replace(flavour=flavour or face.flavour)
        found[card.name] = PrintedCard(face, card.copies, Back(game.title, "paper", "teal"))
    return found


def kit(game: Mmoist) -> Kit:
    # The cards themselves take the place of the rulebook's lists.
    chapters = [replace(each, rows=()) for each in game.rulebook()[:-1] if each.paragraphs]
    return Kit(TOKENS, TRACKS, [*chapters, ON_PAPER], dice_table(game.box))


def dice_table(box: Box) -> Chapter:
    notes = [
        "A manuscript's strength is the AP that it took, plus any from field powers. Find that "
        "row, or the nearest below your strength. Roll three ordinary dice, and read them from "
        "left to right as one number, so that 2, 5 and 1 make 251. The first journal whose "
        "number is at least your roll accepts the paper. If none is, it earns nothing."
    ]
    cranks = dice.cranks(box)
    headings = [f"{each.impact} IF: {each.name}" for each in box.journals]
    if len(headings) + len(cranks) > MOST_NAMED:
        numbered = list(enumerate(box.journals, 1))
        headings = [f"J{number}: {each.impact} IF" for number, each in numbered]
        key = "; ".join(f"J{number} is {each.name}" for number, each in numbered)
        notes.append(f"{key}.")
    columns = ["Strength", *headings]
    if cranks:
        columns += [f"Crank +{amount}" for amount in cranks]
        notes.append(
            "If you have staff who add strength at the first journal, roll against their column "
            "first: at or below its number, that journal accepts. Otherwise roll along the row, "
            "rolling again if you land on the first journal. The last journal refuses you."
        )
    rows = [
        [
            str(strength),
            *dice.highest_rolls(box, strength),
            *(dice.highest_rolls(box, strength, amount)[0] for amount in cranks),
        ]
        for strength in dice.strengths(box)
    ]
    return Chapter("Rolling for a journal", notes, columns, rows)
