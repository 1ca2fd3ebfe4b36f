"""Open Science: The Game, as the rest of the arena meets it."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, SupportsIndex

from engine.deck import Deck, UploadedDeck, flavour_apart
from engine.entry import Entry
from engine.game import Chapter, Game
from engine.move import Move
from engine.open_science import events, rules, tables, text, view
from engine.open_science.deck import fill_box
from engine.open_science.faces import faces_of
from engine.open_science.features import StudyFeatures
from engine.open_science.guide import StudyGuide
from engine.open_science.options import DIFFICULTIES, OPTIONS, PRESET_NOTES, PRESETS, departures
from engine.open_science.playtest import StudyPlaytest
from engine.open_science.rulebook import rulebook
from engine.options import Value
from engine.parts import Parts
from engine.view import Event


class OpenScience(Game):
    name = "open-science"
    title = "Open Science: The Game"
    summary = "Co-operative: 1 to 6 players publish five Insights before the deck runs out."
    credit = (
        "Open Science: The Game is from the eLife Innovation Sprint 2019: "
        "github.com/GeorgiaHCA/OpenScienceGame"
    )
    is_cooperative = True
    known_options = OPTIONS
    presets = PRESETS
    preset_notes = PRESET_NOTES
    difficulties = DIFFICULTIES
    rated_options = MappingProxyType({"roles": "deal"})
    default_deck = Path(__file__).with_name("deck.toml")
    chance_events = frozenset((events.DRAWS_IDEA, events.DRAWS_EVENT, events.SEES, events.REFILLS))
    parts = Parts(
        policy="bots.heuristic.open_science.colleague:Colleague",
        policy_styles={
            "restricted": {"publishes_open": False},
            "always-open": {"weighs_up": False},
        },
        is_fair_on_real_states=True,
        terminal_board="arena.games.open_science.terminal:board",
        web_board="arena.games.open_science.web",
        print_kit="arena.games.open_science.printing",
        workshop="arena.games.open_science.workshop",
        starter="arena.games.open_science:starter.txt",
        data=Path(__file__).with_name("data"),
    )

    def __init__(self, options: Mapping[str, Value], deck: Deck) -> None:
        super().__init__(options, deck)
        self.deck_as_read = Entry.open(deck, self.name)
        self.box = fill_box(self.deck_as_read, options)
        self.players = self.box.players
        self.hides_hands = not self.box.has_open_hands
        self.has_talk = bool(options["talk"])
        self.all_moves = text.list_moves(self.box)
        # A win with a Personal Victory, and every card but the Insights still in the deck
        most_left = int(self.box.cards.size() - self.box.target - self.box.early_end)
        self.score_range = (105 + max(0, most_left)) / 100

    @classmethod
    def read_deck(cls, file: Path | UploadedDeck) -> Deck:
        from engine.open_science.authors import read_folder

        if isinstance(file, Path) and os.path.isdir(file):  # noqa: PTH112  (never raises)
            return flavour_apart(read_folder(file))
        return flavour_apart(super().read_deck(file))

    @cached_property
    def faces(self) -> view.Faces:
        return faces_of(self.box)

    @property
    def cards(self) -> tuple[view.Card, ...]:
        """Each kind of card in play."""
        return (*self.faces.deck, *self.faces.tools, *self.faces.roles)

    @cached_property
    def guide(self) -> StudyGuide:
        return StudyGuide(self)

    @cached_property
    def features(self) -> StudyFeatures:
        return StudyFeatures(self.deal(0))

    @cached_property
    def playtest(self) -> StudyPlaytest:
        return StudyPlaytest(self)

    def deal(self, seed: SupportsIndex) -> rules.Study:
        return rules.deal(self, self.box, seed)

    def restore(self, snapshot: Any) -> rules.Study:
        return rules.restore(self, self.box, snapshot)

    def table(self, state: rules.Study, seat: int) -> view.Table:
        return tables.table_of(state, seat, self.faces)

    def move_info(self, state: rules.Study, move: Move) -> view.MoveInfo:
        return tables.info_of(state, move.id, self.faces)

    def public_table(self, state: rules.Study) -> view.Table:
        return tables.public_table_of(state, self.faces)

    def describe(self, kind: int, seat: int, card: int, a: int, b: int) -> Event:
        return self._described(kind, seat, card, a, b)

    @cached_property
    def _described(self) -> Callable[..., Event]:
        return lru_cache(maxsize=4096)(partial(text.describe, self.faces))

    def rulebook(self) -> list[Chapter]:
        return rulebook(self.box, self.faces, self.has_talk)

    def departures(self) -> list[str]:
        return departures(self.options)

    def result(self, state: rules.Study) -> dict[str, Any]:
        is_won = state.is_won()
        return {
            "group_victory": is_won,
            "team_score": int(state.team_hundredths()) / 100,
            "insights": state.insights,
            "cards_left": state.cards_left(),
            "turns": state.turn,
            "roles": [self.box.roles[player.role].name for player in state.group],
            "personal_victories": [is_won and state.meets_objective(each) for each in state.group],
        }
