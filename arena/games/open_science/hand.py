"""The cards that an Open Science player chooses among: in hand, or offered by a step."""

from collections.abc import Sequence

from markupsafe import Markup

from arena.games.open_science.faces import faces_of, priced
from arena.games.open_science.seats import listed
from arena.html.tabletop.pieces import Piece, button, card, hand, joined
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.move import Move
from engine.open_science.guide import StudyGuide
from engine.open_science.view import Card, MoveInfo, Table
from engine.words import capital, count

CHOSEN_AS_CARDS = ("become", "flip", "retract", "forget", "teach", "order")  # kinds of move
MOST_ROLES = 9  # that are laid out; the rest are a tap away
MOST_CHOICES = 6
LABELS = {
    "research": "Research",
    "offer": "Give it away",
    "become": "Take this Role",
    "flip": "Flip it to Open",
    "forget": "Put it back in hand",
    "learn": "Learn",
}


class Cards:
    def __init__(self, scene: Scene, guide: StudyGuide, offers: Offers) -> None:
        self.scene = scene
        self.guide = guide
        self.offers = offers
        self.table: Table = scene.table
        self.faces = faces_of(guide)

    def option(self, move: Move) -> BoardOption:
        """Return a move's button, which stands beside its card and so need not name it."""
        view = self.offers.view
        assert view is not None
        info: MoveInfo = view.info(move)
        label = LABELS.get(move.kind, "")
        remark = ""
        if self.table.step == "action":
            remark = count(info.points, "point") if info.points else "Free"
        if move.kind == "publish":
            label = "Publish Open" if info.token == "open" else "Restricted"
            if info.token != "open" and len(self.offers.on(str(move.card), "publish")) == 1:
                label = "Publish Restricted"
        elif move.kind == "teach" and info.seat is not None:
            label = f"Teach {self.scene.names[info.seat]}"
        elif move.kind == "order":
            label = "Put it first"
            remark = f"then {info.order[1].name}" if info.order[1:] else ""
        elif move.kind == "retract" and info.seat is not None:
            is_mine = info.seat == self.scene.seat
            label = "Retract yours" if is_mine else f"Retract {self.scene.names[info.seat]}\u2019s"
            remark = self.guide.remark(view, move, self.scene.names)
        return self.offers.place_as(move, label, remark)

    def hand(self) -> Markup:
        """Return the unpublished Outputs and the Ideas: the viewer's, or a replay's mover's."""
        scene = self.scene
        seat = self.table.active if scene.is_replay else scene.seat
        if seat is None:
            return Markup()
        player = self.table.players[seat]
        drafts = [each.id for each in player.outputs if each.token == "unpublished"]
        use = "offer" if self.table.step == "offer" else "research"
        held = [
            *((self.guide.faces[idea], "publish") for idea in drafts),
            *((each, use) for each in player.hand),
        ]
        drawn = []
        wants_first = self.table.step == "action" and not scene.is_puzzle
        for shown, kind in held:
            piece = self.piece(shown, kind)
            if wants_first and piece.options:
                piece = piece._replace(is_first=True)
                wants_first = False
            look = "draft" if kind == "publish" else ""
            drawn.append(card(piece, f"{look} off" if piece.is_against else look))
        return hand(drawn, f"{scene.names[seat]}\u2019s hand" if scene.is_replay else "Hand")

    def piece(self, shown: Card, kind: str) -> Piece:
        view = self.offers.view
        face = self.faces[shown.id]
        moves = self.offers.on(shown.id, kind)
        note = "Researched, and not yet published" if kind == "publish" else ""
        if view is None or self.table.step != "action":
            return Piece(shown.id, face, tuple(map(self.option, moves)), note)
        if not moves:
            hindrance = self.guide.hindrance(view, shown)
            return Piece(shown.id, face, (), capital(hindrance.removeprefix("it ")), True)
        if kind == "publish":
            note = "Open is for all to use. Restricted may not be."
        least = min([view.info(move).points for move in moves])
        face = priced(face, str(least))
        if kind == "research" and least < shown.cost:
            face = face._replace(work_look="cheap")
        return Piece(shown.id, face, tuple(map(self.option, moves)), note)

    def choices(self) -> Markup:
        """Return the cards among which a step asks for a choice, unless they are in hand."""
        view = self.offers.view
        if view is None or self.table.step == "action":
            return Markup()
        by_card: dict[str, list[Move]] = {}
        for move in self.offers.moves:
            if move.kind == "order":
                by_card.setdefault(view.info(move).order[0].id, []).append(move)
            elif move.kind in CHOSEN_AS_CARDS:
                by_card.setdefault(str(move.card), []).append(move)
        shown = list(by_card)[: MOST_ROLES if self.table.step == "role" else MOST_CHOICES]
        usual = self.offers.default
        first = usual.card if usual and usual.card in shown else next(iter(shown), None)
        return joined(
            [
                card(
                    Piece(
                        key,
                        self.faces[key],
                        tuple(map(self.option, by_card[key])),
                        is_first=key == first and not self.scene.is_puzzle,
                    )
                )
                for key in shown
            ]
        )

    def tools(self) -> tuple[Markup, bool]:
        """Return the viewer's Tools and the Tool Box, and whether any of them can be used now."""
        table = self.table
        shelves: list[tuple[str, Sequence[Card]]] = [("In the Tool Box", table.tool_box)]
        if self.scene.seat is not None:
            shelves[:0] = [("Active", table.me.tools), ("In your hand", table.me.tools_in_hand)]
        lines = []
        can_use = False
        for status, tools in shelves:
            for tool in tools:
                is_free = table.step == "action" and status != "Active"
                moves = self.offers.on(tool.id, "learn", "teach") if is_free else []
                can_use = can_use or bool(moves)
                buttons = joined([button(self.option(move)) for move in moves])
                lines.append(listed(self.faces[tool.id], status, True, buttons))
        return joined(lines), can_use
