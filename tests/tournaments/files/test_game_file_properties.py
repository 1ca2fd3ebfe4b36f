"""Any file of games gives a replay or one of our errors."""

import copy
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from arena import Arena, ArenaError, load_game
from tests.engine.test_deck_properties import GAMES, NUMBERS, damage, fewer_examples, mutate, rngs

in_one_game = pytest.mark.parametrize("exported", ["mmoist"], indirect=True)

KEYS = ["game", "rules_version", "options", "deal", "moves", "bots", "scores", "forfeits", "notes"]
texts = st.text(max_size=5) | st.text("a\0\n\x1b\ud800\udfff", max_size=3)
json_values = st.one_of(
    st.sampled_from(NUMBERS), texts, st.sampled_from([None, True, "nan", [], {}, [{}], [[1]]])
)


@pytest.fixture(scope="module", params=GAMES)
def exported(request, tmp_path_factory):
    """A short game with a deck of its own, a note and a forfeit."""
    folder, usual = tmp_path_factory.mktemp("games"), load_game(request.param)
    deck = folder / "deck.toml"
    usual.write_deck(deck)
    deck.write_bytes(deck.read_bytes().replace(b'name = "', b'name = "New ', 1))
    with Arena(folder / "arena.db") as api:
        api.match(["heuristic"] * usual.players, game=usual.name, deck=deck, seed=1)
        game = api.replay().to_dict()
    assert "cards" in game
    forfeit = {"seat": 1, "reason": "ran out of time"}
    return game | {
        "moves": game["moves"][:8],
        "result": {},
        "notes": {"0": "A safe start."},
        "forfeit": forfeit,
        "forfeits": [forfeit | {"after": 8}],
    }


def replayed(api, raw, folder):
    (folder / "games.jsonl").write_bytes(raw)
    return api.replay(folder / "games.jsonl")


def check_replays_or_is_refused(api, raw, folder):
    try:
        document = replayed(api, raw, folder)
    except ArenaError:
        return
    game = document.to_dict()
    again = json.dumps(game, allow_nan=False, ensure_ascii=False).encode()
    assert json.loads(document.model_dump_json(exclude_unset=True)) == game
    assert replayed(api, again, folder).to_dict() == game


@pytest.mark.parametrize(("encoding", "indent"), [("utf-8", None), ("utf-8-sig", 2), ("utf-16", 2)])
def test_a_game_replays_as_itself_however_it_is_saved(api, tmp_path, exported, encoding, indent):
    text = json.dumps(exported, indent=indent).replace("\n", "\r\n")
    assert replayed(api, text.encode(encoding), tmp_path).to_dict() == exported


@fewer_examples
@given(key=st.sampled_from([*KEYS, "cards", "deck_hash", "games"]), rng=rngs, value=json_values)
def test_an_edited_game_replays_or_is_refused(api, tmp_path, exported, key, rng, value):
    game = dict(exported)
    part = {key: copy.deepcopy(game.pop(key, None))}
    mutate(part, rng, value)
    check_replays_or_is_refused(api, json.dumps(game | part).encode(), tmp_path)


@in_one_game
@fewer_examples
@given(key=st.sampled_from(["deal", "score", "seat", "after"]), number=st.sampled_from(NUMBERS))
@example(key="deal", number=float("inf"))
@example(key="after", number=float("inf"))
@example(key="score", number=float("nan"))
@example(key="score", number=10**400)
def test_a_game_with_any_number_replays_or_is_refused(api, tmp_path, exported, key, number):
    game = copy.deepcopy(exported)
    if key == "deal":
        game |= {"deal": number, "moves": []}
    elif key == "score":
        game["scores"][0] = number
    else:
        game["forfeits"][0][key] = number
    check_replays_or_is_refused(api, json.dumps(game).encode(), tmp_path)


@in_one_game
@fewer_examples
@given(text=texts)
@example(text="\ud800")
def test_names_notes_and_reasons_may_be_any_text(api, tmp_path, exported, text):
    game = copy.deepcopy(exported)
    game["bots"][0] = game["notes"]["0"] = game["forfeits"][0]["reason"] = text
    document = replayed(api, json.dumps(game).encode(), tmp_path)
    assert json.loads(document.model_dump_json())["moves"] == game["moves"]


@fewer_examples
@given(rng=rngs, junk=st.binary(max_size=4) | st.text('\n"[]{},-09e\\', max_size=3).map(str.encode))
def test_a_game_with_damaged_bytes_replays_or_is_refused(api, tmp_path, exported, rng, junk):
    check_replays_or_is_refused(api, damage(json.dumps(exported).encode(), rng, junk), tmp_path)
