"""One of OpenSpiel's games, with its parameters settled."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar

from arena import Event, Game, Move, State, View
from arena_openspiel import events, library
from arena_openspiel.features import Observations
from arena_openspiel.listing import Listing
from arena_openspiel.listings import LISTINGS
from arena_openspiel.state import CHANCE_PLAYER, NO_LUCK, NamingSpielState, SpielState
from arena_openspiel.tables import Table
from engine.chance import Luck, to_seed
from engine.deck import Deck
from engine.features import Features
from engine.game import Chapter
from engine.guide import Guide, Names
from engine.options import Value, show
from engine.parts import Parts
from engine.state import HIDDEN

PREAMBLE = re.compile(r"(?i)^(chance outcome:? ?(\d+ (?=.))?|player=-1 move=deal |deal:)")
"""What OpenSpiel puts before the name of a card or a roll."""


class SpielGuide(Guide):
    def __init__(self, summary: str) -> None:
        self.summary = summary

    def goal(self) -> str:
        return self.summary

    def label(self, view: View, move: Move, names: Names) -> str:
        return next((each for each in view.moves if each.id == move.id), move).text

    def button_label(self, view: View, move: Move, names: Names) -> str:
        """Its case is kept, since bxc3 and Bxc3 are different moves."""
        return self.label(view, move, names)


class SpielGame(Game):
    short_name: ClassVar[str]
    listing: ClassVar[Listing]
    credit = "From OpenSpiel, by Google DeepMind and its contributors."

    def __init__(self, options: Mapping[str, Value], deck: Deck | None) -> None:
        super().__init__(options, deck)
        listing = self.listing
        self.spiel = library.load(self.short_name, {**listing.fixed, **listing.parameters(options)})
        """OpenSpiel's own `Game`."""
        game_type = self.spiel.get_type()
        self.players = self.spiel.num_players()
        self.has_chance = game_type.chance_mode.name != "DETERMINISTIC"
        self.has_secrets = game_type.information.name != "PERFECT_INFORMATION"
        self.hides_hands = self.has_secrets
        self.secrets = listing.secrets(self.spiel) if listing.secrets else None
        self.names_by_position = listing.names == "by position"
        self.stride: int = self.spiel.num_distinct_actions() if listing.names == "by player" else 0
        """A move's id is OpenSpiel's action, plus this times the seat."""
        self._state_class = NamingSpielState if self.names_by_position else SpielState
        self.all_moves = tuple(Move(at, "move", text) for at, text in enumerate(self._texts()))

    @property
    def chance_events(self) -> frozenset[int]:  # type: ignore[override]
        return frozenset([events.CHANCE, events.DRAW] if self.has_chance else [])

    def _texts(self) -> list[str]:
        """Return a text for each move: its number, if it has no one name that is its alone."""
        actions = range(self.spiel.num_distinct_actions())
        if self.names_by_position:
            return [f"action {action}" for action in actions]
        start = self.spiel.new_initial_state()
        while start.is_chance_node():
            start.apply_action(start.legal_actions()[0])
        seats = range(self.players if self.stride else 1)
        names = [start.action_to_string(seat, each).strip() for seat in seats for each in actions]
        uses = Counter(names)
        return [name if uses[name] == 1 else f"action {at}" for at, name in enumerate(names)]

    def check_replayable(self) -> None:
        """Every listed game's trial is among our tests."""
        self.check_notation()

    def deal(self, seed: int) -> State:
        luck = Luck(to_seed(seed)) if self.has_chance else NO_LUCK
        return self._state_class(self, self.spiel.new_initial_state(), luck)

    def restore(self, snapshot: Any) -> State:
        history, seed, rolls = snapshot
        return self._state_class(self, self.spiel_after(history), Luck(seed), rolls)

    def spiel_after(self, history: Sequence[int]) -> Any:
        """Return OpenSpiel's state after these actions."""
        spiel = self.spiel.new_initial_state()
        for action in history:
            spiel.apply_action(action)
        return spiel

    def score_of(self, returns: Sequence[float], seat: int) -> float:
        """Return a seat's share of 1, from what OpenSpiel gives each seat."""
        if self.listing.has_stakes:
            return (1 + returns[seat] / self._greatest_loss) / self.players
        best = max(returns)
        return (returns[seat] == best) / returns.count(best)

    @cached_property
    def _greatest_loss(self) -> float:
        return -float(self.spiel.min_utility())

    def result(self, state: Any) -> dict[str, Any]:
        return {"returns": state.spiel.returns()}

    def table(self, state: Any, seat: int) -> Table:
        spiel = state.spiel
        if self.secrets is None:
            history = spiel.history()
            return Table(str(spiel).strip("\n"), history[-1] if history else None)
        lines = [self.secrets.picture(spiel, seat).strip("\n").replace("][", "]\n[")]
        for holder, cards in self.secrets.shown(spiel).items():
            names = [self.outcome_name(card, self._start) for card in cards]
            lines.append(f"Seat {holder} shows: {' '.join(names) or 'no more cards'}")
        return Table("\n".join(lines))

    def public_table(self, state: Any) -> Table | None:
        return None if self.has_secrets else self.table(state, 0)

    def outcome_name(self, outcome: int, spiel: Any) -> str:
        return PREAMBLE.sub("", spiel.action_to_string(CHANCE_PLAYER, outcome)).strip("() ")

    def describe(self, kind: int, seat: int, card: int, a: int, b: int) -> Event:
        if kind == events.CHANCE:
            return Event("chance", seat, f"sees the outcome '{events.unpack_name(card, a, b)}'")
        if kind == events.NAMED_MOVE:
            return Event("move", seat, f"plays {events.unpack_name(card, a, b)}")
        if kind == events.MOVE:
            what = "a card face down" if card == HIDDEN else self.all_moves[card].text
            return Event("move", seat, f"plays {what}")
        if card == HIDDEN:
            return Event("draw", seat, "draws a card")
        name = self.outcome_name(card, self._start)
        return Event("draw", seat, f"draws {name}", name)

    @cached_property
    def _start(self) -> Any:
        return self.spiel.new_initial_state()

    def rulebook(self) -> list[Chapter]:
        scoring = "A win scores 1, and a draw is shared."
        if self.listing.has_stakes:
            scoring = (
                f"Breaking even scores {1 / self.players:.3g}, and losing {self._greatest_loss:g} "
                "scores 0. Other results are in proportion."
            )
        paragraphs = [self.summary, self.listing.rules, scoring]
        if self.options:
            in_use = ", ".join(f"{name}={show(value)}" for name, value in self.options.items())
            paragraphs.append(f"It is played here with {in_use}.")
        return [Chapter("The game", [*paragraphs, self.credit])]

    @cached_property
    def guide(self) -> Guide:
        return SpielGuide(self.summary)

    @cached_property
    def features(self) -> Features:
        return Observations(self)


@cache
def class_for(short_name: str) -> type[Game]:
    listing = LISTINGS[short_name]
    fields = {
        "__module__": __name__,
        "name": f"openspiel:{short_name}",
        "short_name": short_name,
        "listing": listing,
        "title": listing.title,
        "summary": listing.summary,
        "known_options": listing.options,
        "parts": Parts(
            policy=listing.policy and f"arena_openspiel.policies:{listing.policy}",
            board=f"arena_openspiel.boards:{listing.board}",
            # A card that is led in bridge turns up the dummy's hand, which features would show.
            is_fair_on_real_states=listing.secrets is None,
        ),
    }
    return type(short_name.title().replace("_", ""), (SpielGame,), fields)
