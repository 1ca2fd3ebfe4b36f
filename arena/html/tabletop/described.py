"""The table of a game with no web board of its own, drawn from `engine.drawing.layout`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from arena.html.tabletop.faces import seat_faces
from arena.html.tabletop.pieces import Face, macros, recap, worth_telling
from arena.html.tabletop.scene import BoardOption, Offers, Scene, ids_of
from arena.views.move_groups import Labelled, grouped
from engine.board import Fact, PerSeat, Text, Track
from engine.drawing.default_board import in_words
from engine.drawing.layout import (
    Block,
    BoardError,
    CardRow,
    Spot,
    Squares,
    lay_out,
    lay_out_table,
    pieces_in,
    targets_in,
)
from engine.drawing.onlookers import lay_out_openly, lay_out_publicly
from engine.game import Game
from engine.guide import Guide, Line, whose
from engine.move import Move
from engine.state import State
from engine.view import View

BLURB = ""
LOOKS = 6  # colours, and shapes
MOST_IN_BAR = 9  # buttons
MOST_IN_SHEET = 40
MOST_GROUPS = 20  # in a sheet
ON_PLATES = 2  # values under each player's name; more go in a table
LONGEST_ON_A_PLATE = 22  # characters of such a value and its title
LONGEST_MARK = 2  # characters that fit on a round piece
A_LONG_SENTENCE = re.compile(r"^(?=.{45}).*\b[a-z]{3,},? [a-z]{2,}\b")
KINDS = {
    Squares: "grid",
    CardRow: "cards",
    Track: "track",
    PerSeat: "seats",
    Fact: "facts",
    Text: "text",
}


class Views(NamedTuple):
    """Stands for the table of someone with no seat."""

    views: Sequence[View]
    is_open: bool


class Folder(NamedTuple):
    """A button that opens a sheet of others."""

    label: str
    size: int
    entries: Sequence["BoardOption | Folder"]


def open_table(state: State) -> Views:
    return Views([state.view(seat) for seat in range(state.players)], is_open=True)


def card_faces(game: Game) -> dict[str, Face]:
    return {}


def shown_card(game: Game, line: Line) -> Markup:
    return Markup()


def board(scene: Scene) -> Markup:
    html: Markup = macros("described.html").board(Drawing(scene))
    return html


def blocks_of(scene: Scene) -> list[Block]:
    if scene.view:
        names = [scene.name(seat) for seat in range(len(scene.names))]
        has_own_words = type(scene.game.guide).position is not Guide.position
        return lay_out(
            scene.view, scene.names if has_own_words else names, None if scene.is_deciding else ()
        )
    if isinstance(scene.table, Views):
        lay = lay_out_openly if scene.table.is_open else lay_out_publicly
        return lay(scene.table.views, scene.names)
    return [] if scene.table is None else lay_out_table(scene.game, scene.table, scene.names)


class Drawing:
    """All that the template asks of a scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.fault = ""
        try:
            self.blocks = blocks_of(scene)
        except BoardError as error:  # the game goes on, by its buttons
            self.blocks = []
            self.fault = str(error)
        self.faces = seat_faces(scene.names, scene.seat)
        self.pieces = pieces_in(self.blocks)
        self.has_grid = any(isinstance(each, Squares) for each in self.blocks)
        self.recap = recap(worth_telling(scene), scene.game.guide)
        self.plated = self.values_on_plates()
        self.places = Counter(move.id for moves in targets_in(self.blocks) for move in moves)
        self.offers = Offers(scene)
        self.options = {move.id: self.offers.place([move]) for move in self.offers.moves}

    @property
    def headline(self) -> str:
        scene = self.scene
        if self.offers.view:
            return scene.game.guide.brisk_question(self.offers.view)
        return "The game is over" if scene.mover is None else f"{scene.name(scene.mover)} to move"

    # Seats

    def look(self, seat: int) -> str:
        """The viewer is always gold."""
        colour = (seat - (self.scene.seat or 0)) % len(self.scene.names)
        return f"side-{colour % LOOKS} shape-{seat % LOOKS}"

    def mark(self, seat: int) -> str:
        return self.letters(self.pieces[seat]) if seat < len(self.pieces) else ""

    def letters(self, text: str) -> str:
        """Return what is written on a round piece. A number that only says whose it is is not."""
        is_code = text in self.pieces and text.lstrip("-").isdigit()
        return "" if is_code or len(text) > LONGEST_MARK else text

    def values_on_plates(self) -> list[PerSeat]:
        tracks = [
            PerSeat(each.title, [in_words(place) for place in each.places])
            for each in self.blocks
            if isinstance(each, Track)
        ]
        rows = [each for each in self.blocks if isinstance(each, PerSeat)]
        are_short = all(
            len(f"{each.title}{value}") <= LONGEST_ON_A_PLATE
            for each in rows
            for value in each.values
        )
        return [*tracks, *rows] if are_short and len(rows) <= ON_PLATES else tracks

    # Parts

    def sections(self) -> list[tuple[str, list[Any]]]:
        """Return the parts by kind. Small parts of one kind that follow each other go together."""
        found: list[tuple[str, list[Any]]] = []
        for block in self.blocks:
            kind = KINDS[type(block)]
            if any(block is each for each in self.plated):
                continue
            if found and found[-1][0] == kind and kind in ("facts", "seats", "cards"):
                found[-1][1].append(block)
            else:
                found.append((kind, [block]))
        return found

    def row_title(self, row: CardRow) -> str:
        if row.seat is None:
            return row.title
        owner = whose(row.seat, self.scene.names, self.scene.seat)
        return f"{owner} {row.title.removeprefix('Your ')}"

    def is_wordy(self, grid: Squares) -> bool:
        texts = {spot.text for row in grid.rows for spot in row}.difference(grid.pieces)
        return any(len(text) > LONGEST_MARK for text in texts)

    def spoken(self, grid: Squares, row: int, column: int) -> str:
        spot = grid.rows[row][column]
        words = [
            grid.name_of(row, column),
            spot.text or ("empty" if spot.seat is None else ""),
            "" if spot.seat is None else self.scene.name(spot.seat),
            "the last move" if spot.is_last else "",
        ]
        return ", ".join(filter(None, words))

    def is_prose(self, part: Text) -> bool:
        """Whether its lines are sentences, which may be wrapped, and no picture."""
        return any(map(A_LONG_SENTENCE.search, part.text.split("\n")))

    def card_colour(self, card: Spot) -> str:
        """Cards whose names begin alike are coloured alike."""
        colours = "blue", "red", "green", "purple", "amber", "teal", "magenta"
        return colours[sum(card.text.partition(" ")[0].encode(errors="replace")) % len(colours)]

    # Moves

    def ids(self, moves: Sequence[Move]) -> str:
        return ids_of(moves)

    def direct(self, moves: Sequence[Move]) -> BoardOption | None:
        """Return the move that one tap on a square makes: its only one, which is nowhere else."""
        if len(moves) != 1 or self.places[moves[0].id] > 1:
            return None
        options = self.options.get(moves[0].id, ())
        return options[0] if len(options) == 1 else None

    def placed(self) -> list[BoardOption]:
        """Return the buttons of the moves on the board, which are shown once a tap picks them."""
        return [each for move in self.places for each in self.options.get(move, ())]

    def buttons(self) -> list[BoardOption | Folder]:
        loose = [move for move in self.offers.moves if move.id not in self.places]
        entries = self.entries(loose, MOST_IN_BAR, MOST_IN_BAR)
        if self.places:
            moves = self.offers.moves
            entries.append(Folder("All moves", len(moves), self.entries(moves)))
        return entries

    def entries(
        self, moves: Sequence[Move], most: int = MOST_IN_SHEET, groups: int = MOST_GROUPS
    ) -> list[BoardOption | Folder]:
        if len(moves) <= most:
            return [each for move in moves for each in self.options[move.id]]
        labelled: list[Labelled] = [(self.options[move.id][0].label, move) for move in moves]
        found: list[BoardOption | Folder] = []
        for label, members in grouped(labelled, groups):
            inside = self.entries([move for _, move in members])
            found += inside if len(members) == 1 else [Folder(label, len(members), inside)]
        return found
