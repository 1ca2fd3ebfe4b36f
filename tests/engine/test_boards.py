"""Described boards, and the default one, as `print(view)` and the renderers get them."""

import itertools
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Event, Game, Move, State, load_game
from arena.views.move_groups import grouped
from engine.board import Card, Cards, Fact, Grid, PerSeat, Piece, Text, Track
from engine.drawing.board_text import board_lines
from engine.drawing.layout import BoardError, CardRow, Squares, lay_out, targets_in
from engine.drawing.onlookers import lay_out_openly, lay_out_publicly
from engine.guide import Guide
from engine.parts import Parts

NAMES = ["Ada", "Bo"]


class Drops(State):
    """Pieces are dropped into three columns, two deep."""

    def __init__(self, game, made):
        super().__init__(game, 2)
        self.made = list(made)
        self.to_move = len(made) % 2 if len(made) < 6 else -1

    def list_moves(self, choices):
        for column in range(3):
            if self.made.count(column) < 2:
                choices.add(column)

    def apply(self, move):
        self.made.append(move)
        self.to_move = len(self.made) % 2 if len(self.made) < 6 else -1

    def score(self, seat):
        return 0.5

    def redeal(self, seat, seed):
        pass

    def snapshot(self):
        return self.made

    def rows(self):
        stacks = [["XO"[n % 2] for n, at in enumerate(self.made) if at == c] for c in range(3)]
        return tuple("".join([*each, ".", "."][row] for each in stacks) for row in (1, 0))


def board(view):
    return view.game.parts_of(view)


def game_with(fields=lambda state, seat: {"rows": state.rows()}, parts=None, own_guide=None):
    class Dropping(Game):
        name = title = summary = "drops"
        all_moves = tuple(Move(n, "drop", f"drop {n + 1}", f"card {n + 1}") for n in range(3))
        guide = own_guide or Guide()

        def deal(self, seed):
            return Drops(self, [])

        def restore(self, snapshot):
            return Drops(self, snapshot)

        def table(self, state, seat):
            return fields(state, seat)

        def describe(self, *numbers):
            raise NotImplementedError

        def rulebook(self):
            return []

    if parts:
        Dropping.parts = Parts(board=f"{__name__}:board")
        Dropping.parts_of = staticmethod(parts)
    return Dropping({}, None)


def after(game, *moves):
    state = game.deal(0)
    for move in moves:
        state.play(move)
    return state


def drawn(game, *moves):
    view = after(game, *moves).view(len(moves) % 2)
    return board_lines(lay_out(view, NAMES), NAMES)


def texts(blocks):
    return [[move.text for move in moves] for moves in targets_in(blocks)]


def test_rows_of_characters_are_a_grid_with_its_pieces_and_columns():
    view = after(game_with(), "drop 1", "drop 1", "drop 3").view(1)
    assert str(view).splitlines() == [
        "  1  2  3",
        "  O  .  .",
        "  X  .  X",
        "  X Seat 0   O Seat 1",
        "Moves: drop 2; drop 3",
    ]
    assert "<pre>  1  2  3\n  O  .  .\n" in view._repr_html_()
    assert texts(lay_out(view)) == [[], ["drop 2"], ["drop 3"]]


@pytest.mark.parametrize("players", [2, 4])
def test_a_bare_games_moves_are_found_on_their_squares(three_in_a_row_installed, players):
    state = after(load_game("three-in-a-row", players=players), "mark b1", "mark a3")
    (grid,) = lay_out(state.view(state.to_move))
    assert [grid.rows[0][1].seat, grid.rows[2][0].seat] == [0, 1]
    for row, column in itertools.product(range(4), repeat=2):
        spot = grid.rows[row][column]
        wanted = [] if spot.text else [f"mark {grid.name_of(row, column)}"]
        assert [move.text for move in spot.moves] == wanted


@dataclass(frozen=True)
class Lot:
    name: str
    worth: int


@dataclass(frozen=True)
class Bidder:
    coins: int
    has_passed: bool
    lots: tuple


@dataclass(frozen=True)
class Sale:
    round: int
    dealer: int
    lots: tuple


def test_fields_are_laid_out_by_their_shape():
    fields = {
        "sale": Sale(3, 1, (Lot("Vase", 7),)),
        "bidders": (Bidder(5, False, ()), Bidder(2, True, (Lot("Map", 1),))),
        "sketch": " /\\\n/__\\",
    }
    assert drawn(game_with(lambda state, seat: fields)) == [
        "Sale round: 3   Sale dealer: Bo",
        "Sale lots: [Vase: worth 7]",
        "            Ada  Bo",
        "Coins       5    2",
        "Has passed  no   yes",
        "Lots (Ada): none",
        "Lots (Bo): [Map: worth 1]",
        "Sketch",
        " /\\",
        "/__\\",
    ]


def test_two_of_something_are_not_taken_for_a_value_for_each_seat_or_for_a_grid():
    def fields(state, seat):
        return {
            "said": ("check",) * len(state.made),
            "secret": (seat, seat + 5),
            "mine_first": ((1,), (2,)) if seat == 0 else ((2,), (1,)),
            "dice": (3, 4),
            "hand": ("A2", "K3"),
        }

    blocks = lay_out(after(game_with(fields), "drop 1", "drop 2").view(0))
    assert {type(each) for each in blocks} == {Fact, CardRow}


WORDS = st.sampled_from(["rows", "hand", "hands", "card", "board", "seat", "name", "other"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
LARGE = st.sampled_from(["x" * 30_000, ("ab",) * 40, tuple(range(900)), ((0, (1,)),) * 70])
VALUES = st.recursive(
    LEAVES | LARGE,
    lambda inner: (
        st.lists(inner, max_size=3).map(tuple) | st.dictionaries(WORDS, inner, max_size=2)
    ),
    max_leaves=6,
)


@given(st.dictionaries(WORDS, VALUES, max_size=3))
def test_any_table_can_be_drawn_and_no_terminal_obeys_it(fields):
    lines = drawn(game_with(lambda state, seat: fields))
    assert not any("\x1b" in line or "\n" in line for line in lines)


def test_a_description_is_drawn_with_only_the_legal_moves():
    def parts(view):
        return [
            Track("Points", (1, 9), 4),
            Track("Fame", (5, 12)),
            Grid(
                [[Piece("K", 1), None], ["X", 7]],
                pieces="XO",
                last=(1, 0),
                moves={(0, 1): ["drop 1", "DROP 2"]},
                row_names="21",
                column_names="ab",
            ),
            Cards("Hand", ["card 3", Card("Spare", "Does nothing"), None], seat=0),
            PerSeat("Lives", (2, 3)),
        ]

    game = game_with(parts=parts)
    assert drawn(game, "drop 1", "drop 1") == [
        "Points",
        "  Ada =====............... 1 of 4",
        "  Bo  ==================== 9 of 4",
        "Fame",
        "  Ada =====............... 5",
        "  Bo  ============........ 12",
        "   a   b",
        " 2 OK  .",
        " 1(X)  7",
        "   X Ada   O Bo",
        "Hand (Ada): [card 3] [Spare: Does nothing] [?]",
        "       Ada  Bo",
        "Lives  2    3",
    ]
    view = after(game, "drop 1", "drop 1").view(0)
    assert texts(lay_out(view)) == [[], ["drop 2"], [], [], ["drop 3"], [], []]


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        (Grid(["..", ".."], moves={(0, 0): "drop 9"}), "'drop 9' is not a move"),
        (Grid(["..", "..."]), "ragged: row 0 has 2 squares, and row 1 has 3"),
        (Grid(itertools.repeat("..")), "too long: the most is 30"),
        (Grid(["." * 10**6]), "too long: the most is 30"),
        (Grid([]), "no squares"),
        (Grid("X.O"), "Give a list of rows"),
        (Grid([".."], last=(1, 0)), r"\(1, 0\) is not a \(row, column\)"),
        (Grid([".."], column_names="abc"), "2 columns, and 3 names"),
        (Grid([[Piece("X", 2)]]), "no seat 2"),
        (Grid([".."], moves=lambda row, column: 1 / column), "ZeroDivisionError"),
        (Cards("Hand", range(10**9)), "the most is 200"),
        (Track("Points", (1, 2), 0), "a length above 0"),
        (PerSeat("Lives", (1, 2, 3)), "each of 2 seats, and has 3"),
        (Text("x" * 10**6), "the most is 20,000"),
        ("rows", "'rows' is not a Grid"),
    ],
)
def test_a_faulty_description_is_explained(part, fault):
    with pytest.raises(BoardError, match=f"The board of drops .* cannot be drawn.*{fault}"):
        drawn(game_with(parts=lambda view: [part]))


def test_a_guides_own_position_is_kept():
    class Wordy(Guide):
        def position(self, view, names):
            return [f"{names[0]} is ahead.", *super().position(view, names)[:1]]

    assert drawn(game_with(own_guide=Wordy())) == ["Ada is ahead.", "  1  2  3"]


def test_a_replay_shows_every_hand_and_a_spectator_none_even_if_they_are_alike():
    def fields(state, seat):
        return {"rows": state.rows(), "hand": (f"card {seat * len(state.made)}",)}

    game = game_with(fields)
    alike, apart = (
        [state.view(0), state.view(1)] for state in (after(game), after(game, "drop 1"))
    )
    for views in alike, apart:
        assert [type(each) for each in lay_out_publicly(views, NAMES)] == [Squares]
        assert not any(texts(lay_out_publicly(views, NAMES)))
    shown = board_lines(lay_out_openly(apart, NAMES), NAMES)
    assert shown[-2:] == ["Hand (Ada): [card 0]", "Hand (Bo): [card 1]"]


@pytest.mark.parametrize(
    ("labels", "first"),
    [
        ([f"bid {n}" for n in range(1, 301)], "bid 1 to 40"),
        ([f"mark {c}{r}" for r in range(1, 9) for c in "abcdefgh"], "mark a"),
        ([f"play {c}{r}" for r in range(1, 20) for c in "abcdefghijklmnopqrs"], "play a to e"),
        (["same"] * 30, "same"),
    ],
)
def test_hundreds_of_moves_are_three_short_lists_away(labels, first):
    def leaves(moves, depth):
        if len(moves) <= 9:
            return list(moves)
        groups = grouped(moves, 9)
        assert 1 < len(groups) <= 9
        assert depth < 3
        return [each for group in groups for each in leaves(group.members, depth + 1)]

    moves = [(label, n) for n, label in enumerate(labels)]
    assert grouped(moves, 9)[0].label == first
    assert sorted(leaves(moves, 0)) == sorted(moves)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("passes", "You pass."),
        ("tries a door", "You try a door."),
        ("rolls a 1 and loses", "Ada (you) rolls a 1 and loses."),
    ],
)
def test_any_games_story_addresses_its_reader(text, told):
    assert Guide().story([Event("move", 0, text)], NAMES, you=0)[0].text == told
