"""The cards' drawings and flavour lines, and decks that name a drawing."""

import re
from xml.etree import ElementTree

import pytest
import tomli_w

from arena import DeckError, load_game
from arena.html.tabletop.art import PEOPLE, read_drawings
from arena.html.tabletop.faces import card_faces
from engine.catalog import build_game
from engine.mmoist.deck import DRAWINGS as MMOIST_DRAWINGS
from engine.open_science.deck import DRAWINGS as OPEN_SCIENCE_DRAWINGS
from tournaments.ratings.levels import TITLES

NAMES = {"mmoist": MMOIST_DRAWINGS, "open-science": OPEN_SCIENCE_DRAWINGS}
SECTIONS = [
    *(("mmoist", section) for section in ("staff", "action", "reaction")),
    *(("open-science", section) for section in ("idea", "event", "tool", "role")),
]


def drawings_of(name):
    return read_drawings(load_game(name).parts.web_board)


def edited(folder, name, section, /, **fields):
    """A game whose deck's first card in a section has these fields."""
    data = load_game(name).setup.deck.data()
    data[section][0] |= fields
    (folder / "mine.toml").write_text(tomli_w.dumps(data), encoding="utf-8")
    return load_game(name, deck=folder / "mine.toml")


def face_called(game, title):
    return next(face for face in card_faces(game).values() if face.title == title)


def test_each_shipped_mmoist_card_has_a_drawing_and_a_line_of_its_own():
    game = build_game(load_game(preset="expansion").setup)
    faces = {face.title: face for face in card_faces(game).values()}.values()
    assert len(faces) == 26
    assert len({face.art for face in faces} & set(MMOIST_DRAWINGS)) == 26
    assert len({face.flavour for face in faces if face.flavour}) == 26


def test_each_role_has_its_own_drawing_and_ideas_go_by_name():
    faces = card_faces(load_game("open-science"))
    assert len({face.art for face in faces.values() if face.kind == "Role"} - {"role"}) == 9
    assert {face.art for face in faces.values()} == set(OPEN_SCIENCE_DRAWINGS) - {"role"}
    assert faces["D4"].title == "Microscopy Images"
    assert faces["D4"].text == "Builds on Drug Delivery Assay."


def test_no_two_drawings_share_a_name_or_a_picture():
    files = [read_drawings(None), *map(drawings_of, NAMES)]
    assert {*TITLES, *PEOPLE, "you", "trophy", "defeat"} == set(files[0])
    symbols = [ElementTree.fromstring(svg) for file in files for svg in file.values()]
    assert len({symbol.get("id") for symbol in symbols}) == len(symbols)
    assert len({b"".join(map(ElementTree.tostring, symbol)) for symbol in symbols}) == len(symbols)


@pytest.mark.parametrize("name", NAMES)
def test_a_deck_may_name_every_drawing_and_its_comments_list_them(name):
    assert set(NAMES[name]) == set(drawings_of(name))
    comments = load_game(name).default_deck.read_text("utf-8")
    listed = re.search(r"The drawings are:\n((?:#.*\n)+)", comments)[1]
    assert set(re.findall(r"\w+", listed)) == set(NAMES[name])


@pytest.mark.parametrize(
    ("name", "section", "art"),
    [
        ("mmoist", "staff", "staff"),
        ("mmoist", "action", "talk"),
        ("mmoist", "reaction", "reaction"),
        ("open-science", "idea", "analysis"),
        ("open-science", "role", "role"),
    ],
)
def test_a_new_card_has_the_drawing_of_its_kind(tmp_path, name, section, art):
    face = face_called(edited(tmp_path, name, section, name="Mine"), "Mine")
    assert (face.art, face.flavour) == (art, "")


def test_a_card_that_keeps_its_name_keeps_its_drawing(tmp_path):
    face = face_called(edited(tmp_path, "mmoist", "action", name="WORKSHOP", bp=7), "WORKSHOP")
    assert (face.art, face.flavour) == ("workshop", "There were sandwiches.")


@pytest.mark.parametrize(("name", "section"), SECTIONS)
def test_a_card_may_name_a_drawing_which_is_exported_and_printed(api, tmp_path, name, section):
    art = "magnet" if name == "mmoist" else "robot"
    game = edited(tmp_path, name, section, name=" My  own ", art=f" {art.title()}")
    game.write_deck(tmp_path / "again.toml")
    assert load_game(name, deck=tmp_path / "again.toml") == game
    api.print_deck(tmp_path / "cards.html", game=name, deck=tmp_path / "again.toml")
    page = (tmp_path / "cards.html").read_text("utf-8")
    assert re.search(r'"title">My own<.*?#art-(\w+)', page, re.DOTALL)[1] == art
    assert f'<symbol id="art-{art}"' in page


@pytest.mark.parametrize("art", ["magent", "robot", "", "cat.png", 3, True, ["magnet"]])
def test_a_wrong_drawing_is_refused_with_the_right_ones(tmp_path, art):
    with pytest.raises(DeckError, match=r"'Workshop': art must be the name of a drawing .*magnet"):
        edited(tmp_path, "mmoist", "action", art=art)
