"""Any deck file gives a game that can be played, or one of our errors."""

import copy
import datetime
import random
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena import DeckError, load_game

fewer_examples = settings(max_examples=settings().max_examples // 4)

GAMES = ["mmoist", "open-science"]
NUMBERS = [-1, 0, 1, 2, 100, 1000, 10_000, 2**63, 10**400, 0.5, 2.0, float("inf"), float("nan")]
toml_values = st.one_of(
    st.sampled_from(NUMBERS),
    st.sampled_from([True, False, "", " 2 ", "bid", [], {}, [{}], [[1]], datetime.date.min]),
    st.text(max_size=6),
)


def places_in(data):
    """Each value at any depth, as its list or table and its key."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places_in(data[key])


def mutate(data, rng, value):
    """Change one place. Half the time, it takes a value that is valid somewhere else."""
    places = list(places_in(data))
    if not places:
        return
    holder, key = rng.choice(places)
    change = rng.choice(["borrow", "borrow", "borrow", "replace", "replace", "drop", "add"])
    if change == "borrow":
        alike = [other[key] for other, name in places if name == key]
        holder[key] = copy.deepcopy(rng.choice(alike))
    elif change == "replace":
        holder[key] = copy.deepcopy(value)
    elif change == "drop":
        del holder[key]
    elif isinstance(holder, list):
        holder.append(copy.deepcopy(holder[key]))
    else:
        other, name = rng.choice(places)
        holder[rng.choice([str(name), key.upper()])] = copy.deepcopy(other[name])


def damage(raw, rng, junk):
    """Put some bytes in place of a few others, or of all the rest."""
    at = rng.randrange(len(raw) + 1)
    return raw[:at] + junk + raw[at + rng.choice([0, 0, 1, 1, 5, len(raw)]) :]


# Hypothesis's own choices favour the start of a file.
rngs = st.integers(0, 2**32).map(random.Random)


@pytest.fixture(scope="module", params=GAMES)
def shipped(request, tmp_path_factory):
    """A game, and the text of its exported deck."""
    game, path = load_game(request.param), tmp_path_factory.mktemp("deck") / "deck.toml"
    game.write_deck(path)
    return game, path.read_text(encoding="utf-8")


def load(name, raw, folder):
    (folder / "deck.toml").write_bytes(raw)
    return load_game(name, deck=folder / "deck.toml")


def check_plays(game, rng):
    state = game.deal(rng.randrange(1000))
    for _ in range(30):
        if state.is_over:
            break
        move = rng.choice(state.moves())
        assert game.parse_move(move.text) is move
        state.play(move)
    assert state.view(0).seat == 0
    assert state.events()
    assert game.rules_in_words()


@pytest.mark.slow
@fewer_examples
@given(rng=rngs, values=st.lists(toml_values, min_size=1, max_size=2))
def test_an_edited_deck_plays_and_exports_as_itself_or_is_refused(shipped, tmp_path, rng, values):
    usual, _ = shipped
    data = usual.setup.deck.data()
    for value in values:
        mutate(data, rng, value)
    try:
        game = load(usual.name, tomli_w.dumps(data).encode(), tmp_path)
    except DeckError:
        return
    check_plays(game, rng)
    again = tmp_path / "again.toml"
    again.unlink(missing_ok=True)
    game.write_deck(again)
    assert load_game(usual.name, deck=again) == game


@fewer_examples
@given(
    rng=rngs,
    junk=st.binary(max_size=4) | st.text("\n\r\"'[]{}=#.,-0 \\", max_size=3).map(str.encode),
)
def test_a_deck_with_damaged_bytes_plays_or_is_refused(shipped, tmp_path, rng, junk):
    usual, text = shipped
    with suppress(DeckError):
        check_plays(load(usual.name, damage(text.encode(), rng, junk), tmp_path), rng)


@fewer_examples
@given(
    key=st.sampled_from(["game", "format", "idea", "staff", "a.b", '""']),
    value=st.text('019xe-:[]"', max_size=8),
)
@example(key="format", value="0x" + "f" * 5000)
@example(key="format", value="9" * 5000)
@example(key="idea", value="[" * 5000)
def test_a_deck_of_one_line_is_refused(tmp_path, key, value):
    for name in GAMES:
        with pytest.raises(DeckError):
            load(name, f"{key} = {value}".encode(), tmp_path)


@pytest.mark.parametrize("name", GAMES)
def test_a_path_that_no_file_could_have_is_refused(name):
    with pytest.raises(DeckError, match="Cannot read"):
        load_game(name, deck="a\0.toml")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_encodings_and_line_ends_make_no_difference(shipped, tmp_path, encoding, line_end):
    usual, text = shipped
    assert load(usual.name, text.replace("\n", line_end).encode(encoding), tmp_path) == usual
