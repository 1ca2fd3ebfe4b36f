"""MMOIST, as the rest of the arena meets it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, SupportsIndex

from engine.deck import Deck, UploadedDeck, flavour_apart
from engine.entry import Entry
from engine.game import Chapter, Game
from engine.mmoist import rules, tables, text, view
from engine.mmoist.deck import fill_box
from engine.mmoist.faces import face_of
from engine.mmoist.features import LabFeatures
from engine.mmoist.guide import LabGuide
from engine.mmoist.options import OPTIONS, PRESET_NOTES, PRESETS
from engine.mmoist.playtest import LabPlaytest
from engine.mmoist.rulebook import rulebook
from engine.move import Move
from engine.options import Value
from engine.parts import Parts
from engine.view import Event


class Mmoist(Game):
    name = "mmoist"
    title = "MMOIST"
    summary = "A duel: two labs race to an Impact Factor of 30."
    credit = "MMOIST is by Hack-a-thingie: github.com/Hack-a-thingie/terminalvelociraptor"
    known_options = OPTIONS
    presets = PRESETS
    preset_notes = PRESET_NOTES
    novice = "bots.heuristic.mmoist_novice:Fresher"
    default_deck = Path(__file__).with_name("deck.toml")
    chance_events = frozenset((rules.DRAWS, rules.TURNS_UP, rules.SUBMITS))
    roll_events = frozenset([rules.SUBMITS])
    parts = Parts(
        policy="bots.heuristic.mmoist:LabHead",
        is_fair_on_real_states=True,
        terminal_board="arena.games.mmoist.terminal:board",
        web_board="arena.games.mmoist.web",
        print_kit="arena.games.mmoist.printing",
        starter="arena.games.mmoist:starter.txt",
        data=Path(__file__).with_name("data"),
    )

    def __init__(self, options: Mapping[str, Value], deck: Deck) -> None:
        super().__init__(options, deck)
        self.deck_as_read = Entry.open(deck, self.name)
        self.box = fill_box(self.deck_as_read, options)
        self.all_moves = text.list_moves(self.box)

    @classmethod
    def read_deck(cls, file: Path | UploadedDeck) -> Deck:
        return flavour_apart(super().read_deck(file))

    @cached_property
    def cards(self) -> tuple[view.Card, ...]:
        """Each kind of card in play."""
        return tuple(face_of(card, self.box) for card in self.box.cards)

    @cached_property
    def guide(self) -> LabGuide:
        return LabGuide(self)

    @cached_property
    def features(self) -> LabFeatures:
        return LabFeatures(self.deal(0))

    @cached_property
    def playtest(self) -> LabPlaytest:
        return LabPlaytest(self.box)

    def deal(self, seed: SupportsIndex) -> rules.Duel:
        return rules.deal(self, self.box, seed)

    def restore(self, snapshot: Any) -> rules.Duel:
        return rules.restore(self, self.box, snapshot)

    def from_bytes(self, data: bytes) -> rules.Duel:
        return rules.from_bytes(self, self.box, data)

    def table(self, state: rules.Duel, seat: int) -> view.Table:
        return tables.table_of(state, seat, self.cards)

    def move_info(self, state: rules.Duel, move: Move) -> view.MoveInfo:
        return tables.info_of(state, move.id, self.cards)

    def public_table(self, state: rules.Duel) -> view.Table:
        return tables.public_table_of(state, self.cards)

    def describe(self, kind: int, seat: int, card: int, a: int, b: int) -> Event:
        return text.describe(self.box, kind, seat, card, a, b)

    def rulebook(self) -> list[Chapter]:
        return rulebook(self.box)

    def result(self, state: rules.Duel) -> dict[str, Any]:
        first = state.lab_of(0)
        second = state.lab_of(1)
        return {"impact": [first.impact, second.impact], "turns": first.turns}
