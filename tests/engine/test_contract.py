import json
import pickle
import random

import pytest

from arena import Game, IllegalMove, State, load_game
from engine.contract import BrokenContract, Probes, check_contract
from tests.engine.mmoist import positions as mmoist
from tests.engine.open_science import positions as open_science

VARIANTS = [
    ("mmoist", {}),
    ("mmoist", {"preset": "literal"}),
    ("mmoist", {"preset": "expansion"}),
    ("mmoist", {"preset": "expansion", "affliction_turns": 2, "hand_limit": 5, "action_copies": 1}),
    *(("open-science", {"players": players}) for players in range(1, 7)),
    ("open-science", {"preset": "hard", "roles": "deal"}),
    ("open-science", {"preset": "classroom", "hands": "open"}),
    ("open-science", {"distinct_insights": False, "cost_floor": 1}),
]
PROBES = {"mmoist": mmoist.PROBES, "open-science": open_science.PROBES}
every_game = pytest.mark.parametrize("name", PROBES)


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_the_contract_holds(name, options):
    check_contract(load_game(name, **options), PROBES[name], range(3), every=15)


@pytest.mark.parametrize("preset", ["hard", "classroom"])
@pytest.mark.parametrize("players", range(1, 7))
def test_the_contract_holds_for_each_preset_at_each_table(preset, players):
    game = load_game("open-science", preset, players=players, roles="deal")
    check_contract(game, PROBES["open-science"], [players], every=15)


class Leaky(State):
    """A real game whose stand-ins keep the true cards."""

    def __init__(self, game, inner):
        super().__init__(game, game.players)
        self.inner, self.to_move = inner, inner.to_move

    def list_moves(self, choices):
        self.inner.list_moves(choices)

    def apply(self, move):
        self.inner.apply(move)
        self.to_move = self.inner.to_move

    def score(self, seat):
        return self.inner.score(seat)

    def redeal(self, seat, seed):
        pass

    def snapshot(self):
        return self.inner.snapshot()


class LeakyGame(Game):
    name = title = summary = "leaky"

    def __init__(self, real, shows_hands):
        super().__init__({}, None)
        self.real, self.shows_hands = real, shows_hands
        self.all_moves, self.players = real.all_moves, real.players

    def deal(self, seed):
        return Leaky(self, self.real.deal(seed))

    def restore(self, snapshot):
        return Leaky(self, self.real.restore(snapshot))

    def table(self, state, seat):
        return self.real.table(state.inner, 1 if self.shows_hands else seat)

    def describe(self, *report):
        return self.real.describe(*report)

    def rulebook(self):
        return []

    def __reduce__(self):
        return LeakyGame, (self.real, self.shows_hands)


@every_game
@pytest.mark.parametrize("shows_hands", [True, False])
def test_a_planted_leak_is_caught(name, shows_hands):
    real = PROBES[name]
    probes = Probes(
        lambda state: real.cards(state.inner),
        lambda state, seat, rng: real.disguise(state.inner, seat, rng),
    )
    with pytest.raises(BrokenContract, match="shows a hidden card"):
        check_contract(LeakyGame(load_game(name), shows_hands), probes, range(2))


@every_game
def test_a_view_is_an_immutable_value(name):
    state = load_game(name).deal(3)
    view = state.view(0)
    text = view.to_json()
    for field in ("seat", "moves", "table", "events", "time_left", "reserve_left", "anything"):
        with pytest.raises(AttributeError):
            setattr(view, field, None)
    timed = state.view(0)
    timed.set_clock(2.5, 1)
    assert view == timed == pickle.loads(pickle.dumps(view))
    assert len({view, state.view(0), state.view(1)}) == 2
    state.playout(1)
    view.sample(1).playout(1)
    assert view.to_json() == text
    assert json.loads(text)["moves"] == [str(move) for move in view.moves]


@every_game
def test_events_run_from_the_seats_last_move(name):
    state = load_game(name).deal(5)
    while state.to_move == 0:
        mark = state.event_count
        state.play(state.moves()[0])
    assert state.view(0).events == state.events(0, mark)
    assert state.view(1).events == state.events(1)


@every_game
@pytest.mark.parametrize("seed", [-1, 0, 2**64 + 5, 10**40])
def test_any_integer_is_a_seed(name, seed):
    game = load_game(name)
    assert game.deal(seed).playout(seed) == game.deal(seed).playout(seed) > 0
    assert not game.deal(0).view(0).sample(seed).is_over


@pytest.mark.parametrize("move", [None, 3, "", "fly", "submit", object()])
def test_whatever_is_not_a_legal_move_is_refused(move):
    state = load_game("mmoist").deal(1)
    with pytest.raises(IllegalMove):
        state.play(move)


def test_moves_are_read_in_any_case_and_near_misses_are_named():
    game = load_game("mmoist")
    assert str(game.parse_move("  HIRE maths  postdoc ")) == "hire maths Postdoc"
    with pytest.raises(IllegalMove, match="Did you mean 'hire maths Postdoc'"):
        game.parse_move("hire math postdoc")


def test_a_move_from_other_rules_goes_by_its_text_not_its_id():
    move = load_game("mmoist", "expansion").parse_move("play Workshop")
    assert load_game("mmoist").parse_move(move).id != move.id


def test_asking_too_soon_or_of_no_seat_is_an_error():
    state = load_game("mmoist").deal(1)
    with pytest.raises(ValueError, match="until it is over"):
        state.scores()
    with pytest.raises(ValueError, match="no seat 2"):
        state.view(2)


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_a_position_sent_as_bytes_plays_on_alike(name, options):
    game = load_game(name, **options)
    state = game.deal(1)
    rng = random.Random(1)
    for _ in range(200):
        if state.is_over:
            break
        guess = state.stand_in(state.to_move)
        sent = game.from_bytes(guess.to_bytes())
        assert sent.view(state.to_move).table == state.view(state.to_move).table
        for each in (guess, sent):
            each.redeal(state.to_move, 7)
        assert sent.playout(2) == guess.playout(2)
        assert sent.view(0).table == guess.view(0).table
        state.play(rng.choice(state.moves()))
