"""Equal decks have one identity, and a stored deck keeps the one that it has."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
import tomli_w

from arena import DeckError, UsageError, load_game
from bots.ml.model import deck_hash
from engine.catalog import build_game
from engine.deck import flavour_apart, read_deck
from tests.engine.decks import MAKERS
from tests.engine.test_contract import every_game

WORDS = ("game", "kind", "power", "colour", "when", "effect", "type", "target", "requires", "bp")


def respelt(value, key=""):
    """The same deck as a careless hand would write it."""
    if isinstance(value, dict):
        return {name: respelt(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [respelt(item, key) for item in value]
    if type(value) is int:
        return str(value) if value % 2 else float(value)
    if isinstance(value, str):
        return value.swapcase() if key in WORDS else f" {value} "
    return value


def saved(folder, name, data):
    (folder / name).write_text(tomli_w.dumps(data), encoding="utf-8")
    return folder / name


def shipped(name):
    return load_game(name).setup.deck.data()


@every_game
def test_the_usual_deck_is_itself_however_it_is_written(tmp_path, name):
    data = respelt(shipped(name))
    del data["format"]
    data.get("idea", []).reverse()
    assert load_game(name, deck=saved(tmp_path, "mine.toml", data)) == load_game(name)


@every_game
@pytest.mark.parametrize("seed", range(5))
def test_a_deck_of_ones_own_has_the_identity_of_its_tidy_spelling(tmp_path, name, seed):
    data, options = MAKERS[name](random.Random(seed))
    tidy, odd = saved(tmp_path, "tidy.toml", data), saved(tmp_path, "odd.toml", respelt(data))
    assert load_game(name, deck=odd, **options) == load_game(name, deck=tidy, **options)
    assert load_game(name, deck=tidy, **options).setup.deck == flavour_apart(read_deck(tidy))


def test_a_changed_deck_is_another_deck(tmp_path):
    data = shipped("mmoist")
    data["action"].reverse()  # which changes what a seed deals
    assert load_game(deck=saved(tmp_path, "mine.toml", data)) != load_game()


def test_the_shipped_model_fits_the_usual_deck_respelt(arena):
    deck = saved(arena.folder, "mine.toml", respelt(shipped("mmoist")))
    assert arena.json("match", "ml", "random", "--deck", deck)["forfeit"] is None


def test_a_stored_deck_keeps_its_identity(arena, api):
    deck = saved(arena.folder, "odd.toml", respelt(shipped("mmoist")))
    as_in_0_1_0 = build_game(replace(load_game().setup, deck=read_deck(deck)))
    api.run_tournament(["random", "casual"], game=as_in_0_1_0, deals=1, name="old")
    assert api.extend("old", deals=1).games == 4
    assert arena.sql("SELECT deck FROM pool") == [(read_deck(deck).json,)]
    assert arena.json("leaderboard", "--deck", deck)["games"] == 4


def test_a_model_from_0_1_0_still_fits_the_deck_as_it_was_spelt(arena, api):
    deck = saved(arena.folder, "odd.toml", respelt(shipped("mmoist")))
    arrays = dict(np.load(load_game().parts.data / "models/mmoist.npz"))
    about = json.loads(arrays["about"].tobytes())
    about["rules"]["deck"] = deck_hash(read_deck(deck).json)
    np.savez("old.npz", **arrays | {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)})
    field = ["ml:model=old.npz", "random"]
    with pytest.raises(UsageError, match="trained with deck"):
        api.run_tournament(field, deals=1)
    api.run_tournament(field, deck=deck, deals=1, name="t")
    assert api.extend("t", deals=1).games == 4


@every_game
def test_flavour_changes_no_pool_and_no_prompt_and_is_exported(tmp_path, name):
    data = shipped(name)
    for entries in (each for each in data.values() if isinstance(each, list)):
        entries[0]["flavour"] = " Free\n sandwiches. "
    game = load_game(name, deck=saved(tmp_path, "mine.toml", data))
    assert game == load_game(name)
    assert game.rules_in_words() == load_game(name).rules_in_words()
    game.write_deck(tmp_path / "again.toml")
    again = load_game(name, deck=tmp_path / "again.toml").setup.deck.flavours
    assert again == game.setup.deck.flavours
    assert {line for _, _, line in again} == {"Free sandwiches."}


@pytest.mark.parametrize("flavour", [3, "x" * 121, "\x1b[2J"])
def test_a_flavour_that_cannot_be_printed_is_refused(tmp_path, flavour):
    data = shipped("mmoist")
    data["action"][0]["flavour"] = flavour
    with pytest.raises(DeckError, match="'Workshop': flavour must be text of at most 120"):
        load_game(deck=saved(tmp_path, "mine.toml", data))
