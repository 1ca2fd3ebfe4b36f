"""The rules of MMOIST in a player's words, with the numbers and cards in use."""

from engine.game import Chapter
from engine.mmoist import cards
from engine.mmoist.cards import Box
from engine.mmoist.text import KINDS, card_text, cost_text, power_text, traits
from engine.words import count, listing, sentences

NEEDS_A_TARGET = "An attack on staff can be played only if there is someone whom it would affect."


def rulebook(box: Box) -> list[Chapter]:
    return [*how_to_play(box), *staff_chapters(box), *card_chapters(box), journals(box)]


def how_to_play(box: Box) -> list[Chapter]:
    size = sum(card.copies for card in box.cards)
    slots = "move your ceiling with them" if box.ceiling_moves else "can exceed your ceiling"
    return [
        Chapter(
            "The aim",
            [
                f"You each run a lab. The first to an Impact Factor (IF) of {cards.GOAL} wins, and "
                f"a lab with no Budget Slots loses. After {count(box.turn_cap, 'turn')} each, the "
                "higher IF wins, and equal IF is a draw.",
                "Budget Slots (BS) are your income. Budget Points (BP) are this turn's money, and "
                "Ability Points (AP) this turn's work. Neither carries over to another turn.",
                f"You share a deck of {size} cards, and start with {cards.OPENING_HAND} each. The "
                "first player has 1 BS, the second 2. Hands and face-down reactions are secret; "
                "the discards become a new deck when it runs out.",
            ],
        ),
        Chapter(
            "A turn",
            [
                f"1. Budget. Gain 1 BS if you are below your ceiling, which starts at "
                f"{box.ceiling}, then take BP equal to your BS. BS from cards and powers {slots}, "
                "and pay out from your next turn.",
                "2. Payroll. Fire any staff you like, and at least enough to afford the rest. Pay "
                "their wages, and take their AP.",
                f"3. Draw a card. With more than {box.hand_limit}, discard down to that.",
                "4. Play as many cards as you can pay for, until you are done. Or rethink instead: "
                "discard any number of cards, then draw one fewer.",
                f"5. Manuscript. With at least 1 AP left, you may pay {cards.SUBMISSION_FEE} BP to "
                "submit a paper. It takes all your AP, and ends your turn.",
            ],
        ),
    ]


def staff_chapters(box: Box) -> list[Chapter]:
    staff = [card for card in box.cards if card.kind == cards.STAFF]
    ranks = {card.rank: card for card in staff}
    fields = {card.field: card for card in staff}
    turns = box.affliction_turns
    lasts = f"for {count(turns, 'turn')} of yours" if turns else "for good"
    return [
        Chapter(
            "Staff",
            [
                "A hire works at once and owes no wage that turn. Ill staff give no AP and no "
                "power; distracted staff give half their AP, rounded down. Either lasts "
                f"{lasts}, and they still draw wages and count as staff."
            ],
            ("Staff", "Hire", "AP now", "AP later", "Wage", "Per field", "Notes"),
            [
                [
                    rank,
                    *map(str, (card.bp, card.first_ap, card.later_ap, card.wage, card.copies)),
                    sentences(traits(card)),
                ]
                for rank, card in ranks.items()
            ],
        ),
        Chapter(
            "Fields",
            (),
            ("Field", "The power of each member of staff"),
            [[name, sentences([power_text(card, box) or "none"])] for name, card in fields.items()],
        ),
    ]


def card_chapters(box: Box) -> list[Chapter]:
    actions = [card for card in box.cards if card.kind not in (cards.STAFF, cards.REACTION)]
    reactions = [card for card in box.cards if card.kind == cards.REACTION]
    notes = ["Pay, and the card takes effect unless a reaction stops it. IF never falls below 0."]
    if any(card.draw for card in actions):
        notes.append(
            f"Cards can draw at most {cards.MOST_DRAWS} cards in a turn, copies included. "
            "The limit on your hand applies only after the draw in step 3."
        )
    if any(card.gain_ap for card in actions):
        notes.append("BP and AP from a copied card are lost, since it is not your turn.")
    if any(card.harm and card_gains(card) for card in actions):
        notes.append(f"{NEEDS_A_TARGET} That holds even if it would gain you something.")
    if any(card.cures for card in actions):
        notes.append(
            "Staff who recover have their powers at once, and full AP at the next payroll."
        )
    bids = listing([str(bid) for bid in box.bids], "or")
    return [
        Chapter(
            "Actions",
            notes,
            ("Card", "Kind", "Copies", "Cost", "Effect"),
            [
                [
                    card.name,
                    KINDS[card.kind],
                    str(card.copies),
                    cost_text(card),
                    card_text(card, box),
                ]
                for card in actions
            ],
        ),
        Chapter(
            "Reactions",
            [
                f"Pay in full and lay one face down, up to {cards.MOST_REACTIONS} at a time. Your "
                "opponent sees only the price. It fires by itself and is discarded; if several "
                "fit, only the oldest fires. What it stops is not refunded, and stolen staff give "
                f'no "when hired" power. A bid is {bids} BP, paid when the card is set.'
            ],
            ("Card", "Copies", "Cost", "Effect"),
            [
                [card.name, str(card.copies), cost_text(card), card_text(card, box)]
                for card in reactions
            ],
        ),
    ]


def card_gains(card: cards.Card) -> bool:
    return any((card.gain_if, card.gain_bs, card.gain_bp, card.gain_ap, card.draw, card.perk_turns))


def journals(box: Box) -> Chapter:
    strengths = (1, 5, 10, 20)
    odds = [box.odds(strength, 0) for strength in strengths]
    return Chapter(
        "Journals",
        [
            "A manuscript's strength is the AP that it took, plus any from field powers. Each "
            "journal in turn rolls from 1 to its difficulty, and the first roll at or below the "
            "strength accepts it. The last columns show where papers of some strengths end up."
        ],
        ("Journal", "IF", "Difficulty", *(f"At {strength}" for strength in strengths)),
        [
            [journal.name, str(journal.impact), str(journal.difficulty)]
            + [f"{chances[place]:.1%}" for chances in odds]
            for place, journal in enumerate(box.journals)
        ],
    )
