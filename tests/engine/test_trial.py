"""What a game's author is told of a slip: as the game is loaded, or by the contract checks."""

import itertools

import pytest

from arena import ArenaError, load_game
from engine.checks.trial import first_fault
from engine.contract import BrokenContract, Probes, check_contract
from tests.command import ROOT

NUMBERS = itertools.count()
SHUFFLE = "random.Random(seed).shuffle(cards)"
ROLL = "random.Random(self.luck + self.turn).randint(1, 6)"
SCORE = "(totals[seat] == max(totals)) / totals.count(max(totals))"
REDEAL = "own = self.cards.pop(seat)"
TABLE = "Table(state.cards[seat], tuple(state.points))"
SNAPSHOT = "[self.cards, self.points, self.turn, self.luck]"
NO_CARDS = {SHUFFLE: "pass", REDEAL: "self.luck = seed; return"}
NO_DICE = {ROLL: "4"}


@pytest.fixture
def wager(install_game):
    """Loads Wager with some of its source replaced."""

    def load(changes):
        source = (ROOT / "tests/games/wager.py").read_text()
        for old, new in changes.items():
            assert old in source
            source = source.replace(old, new)
        name = f"wager_{next(NUMBERS)}"  # since a process keeps its modules and its games
        install_game(name, f"{name}:Wager", source.replace('"wager"', repr(name)))
        load.name = name
        return load_game(name)

    return load


REFUSED = [
    ({SHUFFLE: "random.shuffle(cards)"}, "deal gives different .* global generator of the module"),
    ({SHUFFLE: "random.Random().shuffle(cards)"}, "deal gives different games .* unseeded"),
    ({SHUFFLE: "import numpy; numpy.random.shuffle(cards)"}, "generator of numpy.random"),
    ({"cards = list(DECK)": "cards = DECK"}, r"Every deal shares wager_\d+.DECK"),
    ({ROLL: "random.randint(1, 6)"}, "'roll' went differently .* global generator"),
    ({SHUFFLE: "random.seed(seed)", ROLL: "random.randint(1, 6)"}, "global generator"),
    ({ROLL: "random.Random().randint(1, 6)"}, "went differently .* unseeded"),
    (
        {"self.points = list(points)": "pass", "(State):": "(State):\n    points = [0, 0, 0]"},
        "Every deal shares Round.points",
    ),
    ({"choices.add(0)": "self.luck += 1; choices.add(0)"}, "Looking at a position changes"),
    ({"self.points = list(points)": "self.points = points"}, "a move in a copy .* the original"),
    ({"self.cards = list(cards)": "self.cards = cards"}, "redeal in a copy .* the original"),
    ({SNAPSHOT: "[self.cards, [0, 0, 0], self.turn, self.luck]"}, "does not come back the same"),
    ({SNAPSHOT: "[self.cards, self.points, self.turn, 0]"}, "luck that is still to come"),
    (
        {SNAPSHOT: f"{SNAPSHOT} + [MOVES]", "*snapshot": "*snapshot[:4]"},
        "snapshot holds an object that cannot be sent",
    ),
    ({'"bank", "bank"': '"roll", "Roll "', '"Roll "': '"roll"'}, "both written 'roll'"),
    ({"= MOVES\n": "= MOVES[:1] * 65_537\n"}, "65,537 moves"),
    ({"= MOVES\n": "= list(MOVES)\n"}, "all_moves must be a tuple"),
    ({SCORE: "float(totals[seat] > 0)"}, "scores 1, 1, 1. Rivals' scores must add up to 1"),
    ({SCORE: "[1, 1, -1][seat]"}, "none below 0"),
    ({"self.cards.sort()": "pass"}, "depends on where the hidden cards really lie"),
    ({"Random(seed).shuffle(self.cards)": "shuffle(self.cards)"}, "redeal gives different guesses"),
    ({REDEAL: "return"}, "redeal must replace all"),
    ({"self.luck = seed": "pass"}, "redeal must replace all"),
    ({"def redeal": "def re_deal"}, "Round must implement redeal"),
    ({"def rulebook": "def rules", "title =": "heading ="}, "must define title and rulebook"),
    ({"    players = 3\n": ""}, "states have 3 seats, but the Game's players is 2"),
    ({"super().__init__(game, 3)": "pass"}, "must call super"),
    ({"choices.add(1)": "choices.add(2)"}, "list_moves adds 2"),
    ({"choices.add(0)": "if self.turn == 2: return"}, "seat 2 has no legal move"),
    ({"self.turn % 3 if": "self.turn if"}, "to_move is 3"),
    ({"return Event(": "return ("}, "describe must return an Event"),
    ({"self.turn += 1": "self.turns += 1"}, r"AttributeError in apply \(wager_\d+.py, line 38\)"),
    (
        {"cards = list(DECK)": "cards = [int(card) for card in {str(n) for n in DECK}]"},
        "differently in another process",
    ),
]


@pytest.mark.parametrize(("changes", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_slip_is_named_when_the_game_is_loaded(wager, changes, cause):
    with pytest.raises(ArenaError, match=cause):
        wager(changes)


OPEN_TABLE = {
    "@dataclass(frozen=True)": "import numpy\n@dataclass(frozen=True, eq=False)",
    TABLE: "Table(state.cards[seat], numpy.array(state.points))",
}


@pytest.mark.parametrize(
    ("changes", "has_chance", "has_secrets"),
    [
        ({}, True, True),
        ({SHUFFLE: "random.seed(seed); random.shuffle(cards)"}, True, True),
        ({SCORE: "0.333"}, True, True),
        ({"cards = list(DECK)": "cards = list(set(DECK))"}, True, True),
        (NO_CARDS, True, False),
        (NO_CARDS | NO_DICE, False, False),
    ],
    ids=["as it is", "seeded globally", "thirds", "a set of numbers", "only dice", "neither"],
)
def test_a_sound_game_loads_and_needs_no_probes(wager, changes, has_chance, has_secrets):
    game = wager(changes)
    assert (game.has_chance, game.has_secrets) == (has_chance, has_secrets)
    check_contract(game, seeds=range(3))


def test_the_order_in_which_a_seat_lists_its_moves_is_no_leak(wager):
    pairs_in_a_dealt_order = {
        "state.cards[seat],": "state.cards[seat] // 2,",
        "self.cards[each] +": "self.cards[each] // 2 +",
        "choices.add(0)": "choices.add(self.cards[self.to_move] % 2)",
        "choices.add(1)": "choices.add(1 - self.cards[self.to_move] % 2)",
    }
    assert wager(pairs_in_a_dealt_order).has_secrets


def test_tables_that_cannot_be_compared_are_no_sign_of_chance_or_secrets(wager):
    game = wager(OPEN_TABLE | NO_CARDS | NO_DICE)
    assert not game.has_chance
    assert not game.has_secrets
    with pytest.raises(BrokenContract, match="cannot be sent as JSON"):
        check_contract(game)


@pytest.mark.parametrize("when", ["self.turn > 290", "self.luck % 97 == 5"])
def test_chance_is_found_though_it_is_late_or_rare(wager, when):
    turns = {"TURNS = 6": "TURNS = 300"} if "turn" in when else {}
    assert wager(NO_CARDS | turns | {ROLL: f"{ROLL} if {when} else 4"}).has_chance


SEALED = NO_DICE | {
    SHUFFLE: "seed = 0",
    REDEAL: "return",
    TABLE: "Table(state.turn, ())",
    "self.announce(move,": "self.announce(0,",
}
# No two deals look alike, so nothing can be proved as the game is loaded.
LARGE_DECK = {"range(10, 16)": "range(10, 3000)"}
LEAKS = [
    (SEALED, "is not shown which move"),
    (LARGE_DECK | {REDEAL: "self.luck = seed; return"}, "sample shows a hidden card"),
    ({TABLE: "Table(state.cards[seat], tuple(state.cards))"}, "table shows a hidden card"),
]


@pytest.mark.parametrize(("changes", "fault"), LEAKS, ids=["moves", "hands", "table"])
def test_the_contract_finds_a_leak_with_no_probes(wager, changes, fault):
    game = wager(changes)
    assert game.has_secrets
    with pytest.raises(BrokenContract, match=fault):
        check_contract(game, seeds=range(3), every=1)


@pytest.mark.parametrize("players", [2, 3])
def test_a_game_with_nothing_hidden_keeps_the_contract(three_in_a_row_installed, players):
    game = load_game("three-in-a-row", players=players, size=3)
    check_contract(game, seeds=range(4))
    check_contract(game, Probes(lambda state: [], lambda state, seat, rng: None), range(4))


def test_a_setup_is_tried_once(wager):
    game = wager({"cards = list(DECK)": "cards = list(DECK); Wager.has_dealt = True"})
    del type(game).has_dealt
    assert not hasattr(load_game(game.name), "has_dealt")


def test_the_command_refuses_in_a_sentence(arena, wager):
    with pytest.raises(ArenaError):
        wager({ROLL: "random.randint(1, 6)"})
    assert "Wager could not be replayed" in arena.refuses(
        "tournament", "run", "--game", wager.name, status=1
    )


@pytest.mark.release
@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_the_built_in_games_would_pass(name):
    assert first_fault(load_game(name)) is None
