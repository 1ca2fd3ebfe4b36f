"""The Open Science table: what each Insight still lacks, the partners, and a hand."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from arena.games.open_science.faces import faces_of, priced
from arena.html.tabletop.pieces import Face, button, card, joined, load_macros, menu, recap, tile
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.open_science.game import OpenScience
from engine.open_science.guide import StudyGuide, objective_of
from engine.open_science.progress import holders, lacking, on_tables, worth_asking
from engine.open_science.view import Card, Player, Table
from engine.state import State
from engine.words import capital, listing

BLURB = (
    "You all win or lose together. Research ideas, publish them, and build on each other's work "
    "before the ideas run out."
)
FAN = (("green", "flask"), ("blue", "data"), ("white", "sigma"), ("amber", "bulb"))
TEMPLATE = Path(__file__).with_name("board.html")
ON_THE_BOARD = ("research", "publish", "proxy", "flip", "take", "retract")
WITH_TOOLS = ("learn", "teach", "forget")
QUESTIONS = {
    "action": "Your turn",
    "search": "Pick an Idea on the board, to take from the deck.",
    "flip": "Pick one of your Outputs on the board, to flip to Open.",
    "may flip": "You may pick one of your Outputs on the board, to flip to Open.",
    "retract": "Something must be retracted. Pick it on the board.",
}


class PlayerPanel(NamedTuple):
    """A player's place."""

    name: str
    player: Player
    is_moving: bool
    objective: str
    saying: str
    request: str
    belongings: Markup


def open_table(state: State) -> Table:
    tables: list[Table] = [state.game.table(state, seat) for seat in range(state.game.players)]
    return replace(tables[0], players=tuple(each.me for each in tables), deck_top=())


@lru_cache(maxsize=32)
def ways_to_insights(guide: StudyGuide) -> list[list[tuple[str, str]]]:
    """Return each Insight after all that it rests on, as Ideas with a sign before each."""
    faces = guide.faces
    insights = [each.id for each in faces.values() if each.kind == "insight"]
    ways = []
    for insight in insights:
        way = lacking(insight, set(insights) - {insight}, faces)
        needed = {each for idea in way for each in faces[idea].requires}
        way[-1:-1] = [each for each in insights if each in needed]
        signs = [
            "\u2192" if before in faces[idea].requires else "+" for before, idea in pairwise(way)
        ]
        ways.append(list(zip(["", *signs], way, strict=True)))
    return ways


def board(scene: Scene) -> Markup:
    return Drawing(scene).board()


class Drawing:
    def __init__(self, scene: Scene) -> None:
        guide = scene.game.guide
        assert isinstance(guide, StudyGuide)
        self.scene = scene
        self.guide = guide
        self.faces = guide.faces
        self.printed = faces_of(guide)
        self.table: Table = scene.table
        self.me = None if scene.seat is None else self.table.me
        self.offers = Offers(scene)
        self.researched = on_tables(self.table)
        may_ask = self.me is not None and scene.mover is not None
        askable = worth_asking(self.table, self.faces) if may_ask else []
        self.askable = {each.id for each in askable}
        self._tiles: dict[str, Markup] = {}

    def board(self) -> Markup:
        scene = self.scene
        table = self.table
        rows = list(self.rows()) if table.turn else []
        hand = list(self.hand())
        panels = [self.panel(seat, player) for seat, player in enumerate(table.players)]
        tool_box = [self.shelved(each, "in the Tool Box", *WITH_TOOLS) for each in table.tool_box]
        html: Markup = load_macros(TEMPLATE).board(
            scene,
            whole_deck=self.guide.box.cards.size() - int(scene.game.options["early_end"]),
            headline=self.headline(),
            rows=rows,
            mine=None if scene.seat is None else panels.pop(scene.seat),
            partners=panels,
            hand=joined(hand),
            tool_box=joined(tool_box),
            next_cards=joined([self.shelved(each, "") for each in table.deck_top]),
            actions=joined(list(self.actions())),
            recap=recap(scene),
        )
        return html

    def headline(self) -> str:
        scene = self.scene
        if scene.mover is None:
            return "The game is over"
        if scene.is_deciding and scene.view:
            return QUESTIONS.get(self.table.step) or self.guide.question(scene.view)
        return f"{scene.names[scene.mover]} is to move"

    # The ways to the Insights

    def rows(self) -> Iterator[list[tuple[str, Markup]]]:
        """Yield the way to each Insight as tiles, and then any other Idea that matters now."""
        for way in ways_to_insights(self.guide):
            yield [(sign, self.tile(idea)) for sign, idea in way]
        spare = [
            idea
            for idea in self.guide.ideas
            if idea not in self._tiles and (idea in self.researched or self.offers.on(idea, "take"))
        ]
        if spare:
            yield [("", self.tile(idea)) for idea in spare]

    def tile(self, idea: str) -> Markup:
        if idea not in self._tiles:
            shown = self.faces[idea]
            scene = self.scene
            status, look = self.standing(shown)
            options = self.offers.place(self.offers.on(idea, *ON_THE_BOARD))
            if options:
                look += " playable"
            if scene.seat is not None and scene.requests.get(scene.seat) == idea:
                options += (BoardOption("Stop asking for it", "", "", "ask"),)
            elif idea in self.askable:
                options += (
                    BoardOption("Ask the table for it", "Bots will favour it.", idea, "ask"),
                )
            if idea in scene.requests.values():
                status = f"asked for \u00b7 {status}"
                look = f"{look} asked"
            self._tiles[idea] = self.draw_tile(shown, status, look, options)
        return self._tiles[idea]

    def draw_tile(
        self, shown: Card, status: str, look: str, options: tuple[BoardOption, ...]
    ) -> Markup:
        face = self.printed[shown.id]
        if shown.kind == "insight":  # as in the count of those that are published
            face = face._replace(icon="star")
        return tile(face, status, look, options)

    def standing(self, idea: Card) -> tuple[str, str]:
        """Return how far an Idea has come, in words and as a class."""
        names = ["you" if n == self.scene.seat else name for n, name in enumerate(self.scene.names)]
        held_by = holders(self.table.players, idea)
        in_hands = [names[seat] for seat in held_by.pop("hand", [])]
        owners = {token: names[seats[-1]] for token, seats in held_by.items()}
        is_shut = self.me is not None and idea.id not in self.me.access
        is_held = self.me is not None and idea in self.me.hand
        if idea.kind == "insight" and owners.keys() & {"open", "restricted"}:
            return "published, closed to you" if is_shut else "published", "won"
        if owners and not (is_shut and is_held):
            token = next(each for each in ("open", "restricted", "unpublished") if each in owners)
            if token == "restricted" and is_shut:
                return "Restricted \u00b7 closed to you", "restricted shut"
            return f"{capital(token)} \u00b7 {owners[token]}", token
        words = []
        if is_held or in_hands:
            words.append("in your hand" if is_held else f"{listing(in_hands)} has it")
        if idea.kind == "insight":
            lacks = lacking(idea.id, self.researched, self.faces)[:-1]
            words.append(f"lacks {', '.join(lacks)}" if lacks else "lacks nothing else")
        return " \u00b7 ".join(words) or "not seen yet", "held" if is_held else "unseen"

    # The players

    def panel(self, seat: int, player: Player) -> PlayerPanel:
        scene = self.scene
        is_mine = seat == self.scene.seat
        own = WITH_TOOLS if is_mine else ()
        belongings = [
            *([self.shelved(player.role, "Role")] if player.role else []),
            *(self.shelved(each, "active", *own[2:]) for each in player.tools),
            *(self.shelved(each, "in hand", *own[:2]) for each in player.tools_in_hand),
            *(self.shelved(each, "Event") for each in player.kept_events),
            *(self.shelved(each, "in hand") for each in player.hand if not is_mine),
        ]
        return PlayerPanel(
            scene.name(seat),
            player,
            seat == scene.mover,
            objective_of(player.role) if player.role else "",
            scene.sayings.get(seat, ""),
            scene.requests.get(seat, ""),
            joined(belongings),
        )

    def shelved(self, shown: Card, status: str, *kinds: str) -> Markup:
        options = self.offers.place(self.offers.on(shown.id, *kinds))
        look = f"tag {shown.kind} playable" if options else f"tag {shown.kind}"
        return self.draw_tile(shown, status, look, options)

    def hand(self) -> Iterator[Markup]:
        """Yield the Roles on offer; or else the seat's unpublished Outputs, and its Ideas."""
        offers = self.offers
        for move in offers.moves:
            if move.kind == "become":
                yield card(self.printed[str(move.card)], offers.place_bare([move]))
        if self.me is None:
            return
        for output in self.me.outputs:
            if output.token == "unpublished":
                yield self.card(self.faces[output.id], "publish")
        for held in self.me.hand:
            yield self.card(held, "offer" if self.table.step == "offer" else "research")

    def card(self, shown: Card, kind: str) -> Markup:
        view = self.offers.view
        face = self.printed[shown.id]
        moves = self.offers.on(shown.id, kind)
        note = ""
        if kind == "publish":
            face = face._replace(kind=f"{face.kind}, unpublished", colour="gold")
        if view and moves:
            note = {"offer": "Give it away"}.get(kind, kind.capitalize())
            if kind != "offer":
                costs = {view.info(move).points for move in moves}
                face = priced(face, f"{min(costs)}{'+' if len(costs) > 1 else ''}")
            if kind == "publish" and len(moves) == 1:
                note += f" {moves[0].text.split()[-1].capitalize()}"
        elif view and self.table.step == "action":
            note = capital(self.guide.hindrance(view, shown).removeprefix("it "))
        return card(face, self.offers.place(moves), note)

    def actions(self) -> Iterator[Markup]:
        offers = self.offers
        rest = offers.rest()
        tools = offers.place([move for move in offers.moves if move.kind in WITH_TOOLS])
        if self.table.step != "action":
            yield from map(button, tools)
        elif tools:
            yield menu("Learn or teach a Tool", tools)
        has_work = any(move.kind in ("research", "publish") for move in offers.moves)
        for move in (each for each in rest if each.kind not in WITH_TOOLS):
            for option in offers.place([move]):
                is_usual = move.kind == "end" and not (has_work or offers.is_puzzle)
                yield button(
                    option._replace(is_default=is_usual, is_explained=move.kind == "order")
                )


def card_faces(game: OpenScience) -> dict[str, Face]:
    return faces_of(game.guide)
