import codecs
import random

import pytest
import tomli_w

from arena import DeckError, load_game, play_game
from engine.contract import check_contract
from engine.mmoist import deck as mmoist
from engine.open_science import deck as open_science
from tests.engine.decks import MAKERS
from tests.engine.test_contract import PROBES, every_game

DECKS = 15


@every_game
@pytest.mark.parametrize("seed", range(DECKS))
def test_any_accepted_deck_keeps_the_contract_and_can_be_played(tmp_path, name, seed):
    deck, options = MAKERS[name](random.Random(seed))
    path = tmp_path / "deck.toml"
    path.write_text(tomli_w.dumps(deck))
    game = load_game(name, deck=path, **options)
    assert game.rulebook()
    check_contract(game, PROBES[name], range(2), every=40)
    bots = ["mcts:sims=3", "heuristic", "random"] * 2
    assert play_game(game, bots[: game.players], seed).forfeit is None


def test_those_decks_use_every_effect():
    def decks(name):
        return [MAKERS[name](random.Random(seed))[0] for seed in range(DECKS)]

    duels, groups = str(decks("mmoist")), str(decks("open-science"))
    wanted = [*mmoist.HARMS, *mmoist.POWERS, *mmoist.EFFECTS, "cure", "draw", "gain_ap"]
    assert [word for word in wanted if f"'{word}'" not in duels] == []
    assert [word for word in mmoist.TRIGGERS if f"'when': '{word}'" not in duels] == []
    assert [word for word in open_science.KINDS if f"'kind': '{word}'" not in groups] == []
    assert [word for word in open_science.COUNTED if f"'of': '{word}'" not in groups] == []


def shipped(name):
    return load_game(name).default_deck.read_text(encoding="utf-8")


def edited(tmp_path, name, *changes):
    text = shipped(name)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    return path


def faults_of(name, path, **options):
    with pytest.raises(DeckError) as caught:
        load_game(name, deck=path, **options)
    return caught.value.faults


@every_game
@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("name =", "Name =").encode(),
    ],
)
def test_a_deck_reads_the_same_however_it_was_saved(tmp_path, name, save):
    path = tmp_path / "deck.toml"
    path.write_bytes(save(shipped(name)))
    assert load_game(name, deck=path) == load_game(name)


def test_quoted_numbers_and_decomposed_accents_read_like_plain_ones(tmp_path):
    changes = ("hire = 6", 'hire = " 6"'), ('"Workshop"', '"Cafe\u0301"')
    game = load_game(deck=edited(tmp_path, "mmoist", *changes))
    assert game.parse_move("play caf\u00e9").card == "Caf\u00e9"
    assert {card.bp for card in game.cards if "Postdoc" in card.name} == {6}


def test_card_text_follows_the_effects(tmp_path):
    path = edited(tmp_path, "mmoist", ("lose_if = 5", "lose_if = 7, lose_bs = 2"))
    (card,) = [c for c in load_game(deck=path).cards if c.name == "Fabricate results"]
    assert card.text == "The opponent loses 7 IF and 2 BS."


def test_all_of_a_mmoist_decks_faults_are_listed_at_once(tmp_path):
    changes = [
        ('power = "discount"', 'power = "discont"'),
        ("hire = 6", "hire = -6"),
        ("gain_if = 3 }", "gain_fi = 3 }"),
        ('name = "Distract"', 'name = "illness"'),
        ('effect = "halve"', 'effect = "steal"'),
        ("difficulty = 80\n", ""),
    ]
    faults = "\n".join(faults_of("mmoist", edited(tmp_path, "mmoist", *changes)))
    for expected in [
        "mine.toml, field 'chemistry': unknown power 'discont'. Did you mean 'discount'?",
        "mine.toml, staff 'Postdoc': hire must be a whole number from 0 to 1000, not -6.",
        "mine.toml, action 'Conference', effects: unknown key 'gain_fi'. Did you mean 'gain_if'?",
        "mine.toml: two cards are called 'illness'",
        "mine.toml, reaction 'Angry referee': unknown effect 'steal'.",
        "mine.toml, journal 'Science': difficulty is missing.",
    ]:
        assert expected in faults
    assert len(faults.splitlines()) == 6


def test_all_of_an_open_science_decks_faults_are_listed_at_once(tmp_path):
    changes = [
        ("requires = []", 'requires = ["I1"]'),
        ('requires = ["M2"]', 'requires = ["M5"]'),
        ('kind = "exchange"', 'kind = "exchang"'),
        ('kind = "unbar"', 'kind = "retract"'),
        ('kind = "can_look", amount = 1', 'kind = "can_look", amount = 0'),
        ("copies = 2", "copies = 2000"),
        ('goal = "some"', 'goal = "some", colour = 1'),
    ]
    path = edited(tmp_path, "open-science", *changes)
    faults = "\n".join(faults_of("open-science", path, target=8))
    for expected in [
        "its requirements are circular: ",
        "idea 'D2': its requirement 'M5' is no Idea in the deck.",
        "event 'E8', effects 1: unknown kind 'exchang'. Did you mean 'exchange'?",
        "tool 'T10', effects 1: unknown kind 'retract'.",
        "tool 'T12', effects 1: amount must be a whole number from 1 to 9, not 0.",
        "idea 'A1': copies must be a whole number from 0 to 10, not 2000.",
        "role 'R7', objective: unknown key 'colour'.",
        "too few cards to win",
    ]:
        assert expected in faults
    assert len(faults.splitlines()) == 8


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mmoist", b"", "no staff"),
        ("open-science", b"", "too few cards to deal"),
        ("open-science", b'game = "mmoist"', "is a deck for 'mmoist'"),
        ("mmoist", b"format = 2", "format must be 1"),
        ("mmoist", b"staff = 3", "list of tables"),
        ("mmoist", b"[[staff", "not valid TOML"),
        ("mmoist", b"name = 'caf\xe9'", "not UTF-8"),
        ("mmoist", b"#" * 300_000, "larger than the limit"),
        ("mmoist", b"x = " + b"[" * 50_000, "nested deeper"),
        ("mmoist", b"x" + b".x" * 50_000 + b" = 1", "nested deeper"),
        ("mmoist", b"x = " + b"9" * 50_000, "not valid TOML"),
        ("mmoist", b'[[staff]]\nname = "a\\u001b[2J"', "printable"),
        ("open-science", b"[[idea]]\n" * 61, "1 to 60 idea entries"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_is_no_deck_names_the_cause(tmp_path, name, content, cause):
    path = tmp_path / "deck.toml"
    path.write_bytes(content)
    assert cause in "\n".join(faults_of(name, path))


@every_game
def test_a_mangled_deck_is_refused_or_played_but_never_crashes(tmp_path, name):
    rng, path, outcomes = random.Random(0), tmp_path / "deck.toml", set()
    odd = [-1, 0, 1.5, 10**18, float("nan"), True, "", "x", [], [1], ["M1"], {}, {"a": []}, [{}]]
    original = load_game(name).setup.deck
    for seed in range(100):
        deck = original.data()
        holder, key = deck, rng.choice(list(deck))
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(odd)
        path.write_text(tomli_w.dumps(deck))
        try:
            outcomes.add(load_game(name, deck=path).deal(seed).playout(seed) > 0)
        except DeckError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@every_game
def test_an_exported_deck_can_be_edited_and_outlives_its_file(arena, name):
    arena("rules", name, "--export-deck", "mine.toml")
    path = arena.folder / "mine.toml"
    assert load_game(name, deck=path) == load_game(name)
    path.write_text(path.read_text().replace("Workshop", "[b]Retreat"))
    assert "already exists" in arena.refuses("rules", name, "--export-deck", "mine.toml")
    assert "[b]Retreat" in arena("rules", name, "--deck", path, env={"COLUMNS": "200"}).stdout
    field = ["heuristic", "random", "--game", name, "--deck", path, "--seed", 1, "--name", "t"]
    arena.run(*field, "--deals", 4, "--db", "whole.db")
    arena.run(*field, "--deals", 2)
    path.unlink()
    assert arena.json("tournament", "extend", "t", "--deals", 2)["deck"] == "mine.toml"
    assert arena.export("t") == arena.export("t", "--db", "whole.db")
    assert "Cannot read" in arena.refuses("match", "--game", name, "--deck", path, status=1)
