"""Open Science's cards as a bot reads them, with their effects in a deck file's words."""

from engine.open_science import cards, view
from engine.open_science.deck import COUNTED, DURATIONS, GOALS, KINDS, TARGETS
from engine.open_science.sets import has
from engine.open_science.text import TYPE_NAMES, TYPES, card_text
from engine.words import listing, sentences, word_for


def faces_of(box: cards.Box) -> view.Faces:
    ideas = []
    for idea in box.ideas:
        needs = tuple(each.id for n, each in enumerate(box.ideas) if has(idea.requires, n))
        text = sentences([TYPE_NAMES[idea.type], f"needs {listing(needs)}" if needs else ""])
        ideas.append(view.Card(idea.id, idea.name, TYPES[idea.type], idea.cost, needs, text))
    events = tuple(face_of(card, "event") for card in box.events)
    return view.Faces(
        deck=(*ideas, *events),
        events=events,
        tools=tuple(face_of(card, "tool") for card in box.tools),
        roles=tuple(face_of(card, "role") for card in box.roles),
        outputs=tuple(view.Output(c.id, c.kind, token) for c in ideas for token in view.TOKENS),
    )


def face_of(card: cards.Card, kind: str) -> view.Card:
    objective = None
    if aim := card.objective:
        words = word_for(aim.goal, GOALS), word_for(aim.of, COUNTED), word_for(aim.target, TARGETS)
        objective = view.Objective(*words)
    effects = tuple(map(effect_of, card.effects))
    return view.Card(card.id, card.name, kind, card.cost, (), card_text(card), effects, objective)


def effect_of(effect: cards.Effect) -> view.Effect:
    kind = word_for(effect.kind, {word: kind.code for word, kind in KINDS.items()})
    duration = word_for(effect.duration, DURATIONS | {"held": cards.HELD})
    amount = effect.amount if KINDS[kind].amounts else 1
    return view.Effect(kind, amount, word_for(effect.target, TARGETS), duration)
