"""A game with no web board of its own, on the site."""

import re

import pytest

from arena import load_game
from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from engine.board import Cards, Fact, Grid, Text
from tests.arena.web.people import Person
from tests.command import CLASSROOM
from tests.engine.test_boards import game_with

TAG = '<i x="1">'


def html_of(game, names=("Ada", "Bo")):
    view = game.deal(0).view(0)
    return str(board(Scene(game, view.table, names, 0, 0, view)))


def in_bar(html):
    """The labels of the buttons that are in sight before anything is tapped."""
    bar = html.partition('class="offered"')[2].partition("<template>")[0]
    return re.findall(r'data-key="(.*?)"', bar)


def test_a_move_that_is_on_nothing_gets_a_button():
    grid = Grid(["..", ".."], moves=lambda row, column: f"drop {column + 1}")
    html = html_of(game_with(parts=lambda view: [grid]))
    assert html.count('class="column spot') == 2
    assert in_bar(html) == ["Drop 3", "All moves"]


def test_a_faulty_board_says_why_and_the_game_goes_on():
    html = html_of(game_with(parts=lambda view: [Grid(["..", "."])]))
    assert "A grid is ragged" in html
    assert in_bar(html) == ["Drop 1", "Drop 2", "Drop 3"]


def test_a_games_words_stay_text():
    parts = [
        Grid([[TAG]], title=TAG, row_names=[TAG], column_names=[TAG], moves={(0, 0): "drop 1"}),
        Cards(TAG, [TAG], seat=1),
        Fact(TAG, TAG),
        Text(TAG, title=TAG),
    ]
    html = html_of(game_with(parts=lambda view: parts), (TAG, TAG))
    assert "&lt;i x=" in html
    assert "<i " not in html


def test_a_board_does_not_depend_on_what_is_hidden(bare_posters_installed):
    for name in "poster-session", "bare-posters":
        game = load_game(name, players=3)
        view = game.deal(0).view(0)
        twins = [view.sample(seed).view(0) for seed in range(3)]
        assert len({board(Scene(game, it.table, "ABC", 0, 0, it)) for it in twins}) == 1


def test_a_spectator_sees_the_grid_and_no_hand(posters_installed, site):
    ada = site.visitor()
    code = ada.deal("poster-session", "random")
    own = ada.socket(code).on_turn().frame["html"]
    watched = site.visitor().socket(code).catch_up().frame["html"]
    assert [('class="squares"' in it, 'class="card ' in it) for it in (own, watched)] == [
        (True, True),
        (True, False),
    ]


@pytest.mark.external
@pytest.mark.parametrize("width", [360, pytest.param(1280, marks=pytest.mark.release)])
def test_a_card_and_a_square_are_tapped_and_then_chosen_by_keys(
    posters_installed, site, browser, width
):
    ada = Person(browser, f"http://{CLASSROOM}:{site.port}", width)
    page = ada.page
    page.goto("/")
    ada.tap("#poster-session .action")
    ada.wait_for_turn()
    card = page.inner_text(".card.spot .title")
    ada.tap(".card.spot")
    square = page.locator(".square.playable").last
    name = square.get_attribute("aria-label").partition(",")[0]
    assert min(square.bounding_box()[side] for side in ("width", "height")) >= 44
    ada.check("described")
    square.click()
    page.wait_for_selector("#table[data-number='1'] .playable")
    assert f"You pin a {card} at {name}." in ada.log
    assert page.locator(".square:is(.is-last, .is-new)").count()

    for key in "1", "Enter", "ArrowDown":
        page.keyboard.press(key)
    name = page.get_attribute(".square:focus", "aria-label").partition(",")[0]
    page.keyboard.press("Enter")
    page.wait_for_selector("#table[data-number='2']")
    assert [each for each in ada.log if each.startswith("You pin")][-1].endswith(f" at {name}.")
