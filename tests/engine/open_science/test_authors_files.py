"""Decks in the form in which the game's authors keep theirs."""

import json
import os
from pathlib import Path

import pytest

from arena import DeckError, load_game, play_game
from engine.errors import DeckWarning

THEIRS = Path(os.environ.get("ARENA_AUTHORS_CARDS", "data/open-science-cards"))


@pytest.mark.authors_cards
@pytest.mark.skipif(not THEIRS.is_dir(), reason="the authors' card files are not here")
@pytest.mark.filterwarnings("error")
def test_the_authors_own_files_play_the_same_games_as_our_deck():
    theirs, ours = load_game("open-science", deck=THEIRS), load_game("open-science")
    assert theirs.cards == ours.cards
    for seed in range(20):
        table = ["heuristic", "random", "heuristic"]
        assert play_game(theirs, table, seed) == play_game(ours, table, seed)


def idea(kind, *needs, **fields):
    requirements = [{"type": "Access", "id": id} for id in needs]
    card = {"type": "Idea", "subType": kind, "name": "An idea", "description": None}
    return card | {"copies": 2, "cost": 1, "requirements": requirements} | fields


def effect(kind, description="", **fields):
    return {"type": kind, "description": description} | fields


@pytest.fixture
def files():
    """A small deck of our own in their form, with each of its quirks."""
    holiday = [effect("Skip Turn"), effect("Action Bonus", magnitude=2)]
    return {
        "ideas": {
            "I1": idea("Insight", "D1", cost=2),
            "M1": idea("Experimental Method", copies=4),
            "D1": idea("Data Set", requirements=[{"subType": "Access", "id": "M1"}]),
        },
        "events": {
            "E1": {
                "name": "Cuts",
                "effects": [effect("Research", magnitude=-1, target="Data Sets")],
            },
            "E2": {"name": "Holiday", "copies": 3, "effects": holiday},
            "E3": {"name": "Grant", "effects": [effect("Action Bonus", magnitude=1)]},
            "E4": {"name": "Thaw", "global": True, "effects": [effect("Access Flip", magnitude=1)]},
        },
        "tools": {
            "T1": {"name": "Robot", "cost": 2, "effects": [effect("Research", magnitude=-1)]}
        },
        "roles": {
            "R3": {
                "name": "Dean",
                "skills": [effect("Forsight", "Use an Action to peek", cost=2)],
                "limitations": [effect("Research", target="Insights")],
                "objectives": [{"type": "Publish"}],
            }
        },
    }


def load(folder, files):
    for name, cards in files.items():
        (folder / f"{name.title()}.json").write_text(json.dumps(cards), encoding="utf-8-sig")
    return load_game("open-science", deck=folder, players=1, target=1)


def test_signs_and_words_are_read_by_where_they_stand(tmp_path, files):
    game = load(tmp_path, files)
    assert {card.id: (card.cost, card.text) for card in game.cards} == {
        "M1": (1, "Experimental Method."),
        "D1": (1, "Data Set. Needs M1."),
        "I1": (2, "Insight. Needs D1."),
        "E1": (0, "From now on, researching Data Sets costs you 1 more."),
        "E2": (0, "You have +2 points on your next turn. Your turn ends."),
        "E3": (0, "You have 1 extra point for Research this turn."),
        "E4": (0, "Each player may flip 1 of their Restricted Outputs to Open."),
        "T1": (2, "Researching Ideas costs you 1 less."),
        "R3": (
            0,
            "For 1 point, you may look at the top 3 cards and arrange them. Researching Insights "
            "costs you 1 more. Objective: have the most published Insights.",
        ),
    }
    assert game.box.cards.size() == 14


def test_a_folder_converts_to_one_of_our_decks(tmp_path, files):
    game = load(tmp_path, files)
    game.write_deck(tmp_path / "deck.toml")
    assert load_game("open-science", deck=tmp_path / "deck.toml", players=1, target=1) == game


def test_a_description_that_disagrees_with_its_field_wins_and_is_pointed_out(tmp_path, files):
    files["tools"]["T1"]["effects"][0]["description"] = "It takes 2 less Actions"
    with pytest.warns(DeckWarning, match="Tools.json, tool 'T1'"):
        game = load(tmp_path, files)
    assert game.faces.tools[0].text == "Researching Ideas costs you 2 less."


def test_faults_are_listed_at_once_with_file_card_and_field(tmp_path, files):
    files["ideas"]["M1"] |= {"requirements": [{"id": "I1"}]}
    files["ideas"]["A1"] = idea("Analytical Methd", "Z9", copies="two")
    files["events"]["E1"]["effects"][0]["type"] = "Earthquake"
    files["tools"]["T1"]["costs"] = 1
    files["roles"]["R10"] = files["roles"]["R3"] | {"name": "Provost"}
    with pytest.raises(DeckError) as caught:
        load(tmp_path, files)
    for expected in [
        "Ideas.json, idea 'A1': unknown subtype 'Analytical Methd'. Did you mean",
        "Ideas.json, idea 'A1': copies must be a whole number",
        "Ideas.json, idea 'A1': its requirement 'Z9' is no Idea",
        "its requirements are circular",
        "Ideas.json: too few cards to deal",
        "Events.json, event 'E1', effects 1: unknown type 'Earthquake'",
        "Tools.json, tool 'T1': unknown key 'costs'. Did you mean 'cost'?",
        "Roles.json, role 'R10': objectives can be read only for R1 to R9",
    ]:
        assert expected in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"T1": {}, "T1": {}}', "'T1' twice"),
        ('{"T1": {}, " T1": {}}', "'T1' twice"),
        ("[]", "one object"),
        ('{"T1": {},}', "not valid JSON"),
        ("[" * 100_000, "nested deeper"),
        (None, "Cannot read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_named(tmp_path, files, content, cause):
    del files["tools"]
    if content:
        (tmp_path / "tools.json").write_text(content)
    with pytest.raises(DeckError, match=cause) as caught:
        load(tmp_path, files)
    assert "tools.json" in str(caught.value)


@pytest.mark.parametrize(
    ("changed", "text"),
    [
        (
            effect("Action Bonus", "2 extra Actions on your next turn", magnitude=2),
            "your next turn",
        ),
        (effect("Forsight", "See the top five cards"), "top 5 cards"),
        (effect("Forsight", magnitude=4), "top 4 cards"),
    ],
)
def test_an_edit_to_an_event_takes_effect(tmp_path, files, changed, text):
    files["events"]["E1"]["effects"] = [changed]
    assert text in load(tmp_path, files).faces.events[0].text


@pytest.mark.parametrize(
    ("file", "id", "key", "changed"),
    [
        ("tools", "T1", "effects", effect("Publish", "Insights: 1 less", magnitude=-1)),
        ("tools", "T1", "effects", effect("Forsight", "See the top 5 cards", cost=1)),
        ("events", "E1", "effects", effect("Invalidate", "Return 1 Output")),
        ("roles", "R3", "skills", effect("Forsight", "Use an Action to peek", cost=3)),
        ("roles", "R3", "objectives", effect("Publish", target="Data Sets")),
        ("roles", "R3", "objectives", effect("Publish", "End with the fewest Insights")),
        ("roles", "R3", "objectives", effect("Publish", "The most Insights, and at least 2")),
        ("roles", "R3", "objectives", effect("Publish", "The most Restricted Insights")),
        ("events", "E1", "effects", effect("Retraction", magnitude=1, target="Insights")),
    ],
)
def test_an_edit_that_cannot_take_effect_is_pointed_out(tmp_path, files, file, id, key, changed):
    files[file][id][key] = [changed]
    with pytest.warns(DeckWarning, match=id):
        load(tmp_path, files)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("key", "changed", "text"),
    [
        (
            "limitations",
            effect(
                "Publish",
                "Publishing Data Sets needs 1 more Action.",
                target="Data Sets",
                magnitude=1,
            ),
            "Publishing Data Sets costs you 1 more.",
        ),
        ("limitations", effect("Publish", magnitude=2), "Publishing Outputs costs you 2 more."),
        (
            "limitations",
            effect("Publish", "Open Access takes 1 more Action"),
            "Open costs you 1 more.",
        ),
        ("limitations", effect("Publish", "Does not Publish Open Access"), "publish Outputs Open."),
        ("limitations", effect("Publish", "Can only Publish Open Access"), "Outputs Restricted."),
        ("limitations", effect("Publish", "Cannot Publish"), "Open. You cannot publish Outputs Re"),
        ("tools", effect("Publish", "Open Access takes 1 less Action"), "Open costs you 1 less."),
        ("events", effect("Publish Restriction", magnitude=-1), "cannot publish Outputs Open."),
        ("events", effect("Publish Restriction", "It takes 2 more Actions"), "costs you 2 more."),
        ("events", effect("Publish Restriction", "No longer Restricted"), "Outputs Restricted."),
        (
            "events",
            effect("Action Bonus", "An extra Action this turn", magnitude=1),
            "+1 point this",
        ),
        ("events", effect("Action Restriction", "1 less this turn", magnitude=1), "-1 point this"),
        ("limitations", effect("Research", "Cannot Research at all"), None),
        ("limitations", effect("Research", "Publishing takes 1 more Action"), None),
        ("limitations", effect("Access", "Restricted work costs 1 more Action"), None),
        ("limitations", effect("Publish", "Restricted Access takes 1 more Action"), None),
        ("tools", effect("Action", "Draw 1 extra card per turn", magnitude=1), None),
        (
            "events",
            effect("Publish Restriction", "Open Access costs 1 Action more"),
            "Open costs you",
        ),
        (
            "events",
            effect("Action Bonus", "1 extra Action for the rest of the game", magnitude=1),
            "+1 point a turn",
        ),
        ("events", effect("Publish Restriction", "You cannot Publish unless it is Open"), None),
        ("events", effect("Publish Restriction", "Open Access costs 2 Actions"), None),
        ("events", effect("Publish Restriction", "You cannot Publish behind a paywall"), None),
        ("events", effect("Publish Restriction", "You cannot Publish Open this turn"), None),
        ("events", effect("Publish Restriction", "All Players can no longer use Open"), None),
        ("events", effect("Action Restriction", "1 less for the next 2 turns", magnitude=1), None),
        ("events", effect("Forsight", "Draw 2 cards"), None),
        ("tools", effect("Access", "You no longer have Access"), None),
        ("events", effect("Skip Turn", "Skip your next 2 turns"), None),
    ],
)
def test_an_effect_is_read_as_it_is_described_or_refused_by_name(
    tmp_path, files, key, changed, text
):
    file, id = {"tools": ("tools", "T1"), "events": ("events", "E1")}.get(key, ("roles", "R3"))
    files[file][id][key if file == "roles" else "effects"] = [changed]
    if text:
        assert text in load(tmp_path, files).guide.faces[id].text
    else:
        with pytest.raises(DeckError, match=f"'{id}'.*description is of no '{changed['type']}'"):
            load(tmp_path, files)


def test_a_key_on_every_card_is_one_fault_and_comes_after_the_others(tmp_path, files):
    files["ideas"] |= {f"A{n}": idea("Data Set", art="a.png") for n in range(40)}
    files["roles"]["R3"]["skills"] = [effect("Levitate")]
    with pytest.raises(DeckError) as caught:
        load(tmp_path, files)
    first, last = caught.value.faults
    assert "unknown type 'Levitate'" in first
    assert "unknown key 'art'" in last
    assert last.endswith("39 other places.")
