"""Games from other packages on the site, for two to four."""

import re

import pytest

from arena.web.play.game_offers import offer_of
from tests.arena.web.visitors import Form
from tests.command import wait_until

ROW = "three-in-a-row"
FAMILY = """
from engine.errors import UsageError
from engine.family import GameFamily
from three_in_a_row import ThreeInARow


class Small(ThreeInARow):
    name = "rows:small"
    title = "Small rows"
    presets = {"standard": {"size": 3}}


class Rows(GameFamily):
    name = "rows"
    title = "Rows"
    summary = "Games of rows."

    @classmethod
    def members(cls):
        return ["small"]

    @classmethod
    def member(cls, name):
        if name != "small":
            raise UsageError("There is no such game.")
        return Small
"""

pytestmark = pytest.mark.usefixtures("three_in_a_row_installed")


@pytest.fixture
def family(install_game):
    install_game("rows", "row_family:Rows", FAMILY)


def shelves(visitor):
    return re.findall(r'class="panel shelf[^"]*" id="(.*?)"', visitor.get("/").text)


def test_a_family_is_a_link_away_and_its_games_have_a_ladder(family, site):
    ada = site.visitor()
    assert shelves(ada) == ["mmoist", "open-science", ROW]
    assert 'href="/play/rows:small"' in ada.get("/play").text
    assert ada.get("/play/rows:large").status_code == 404
    assert "Three in a line" in ada.read_words("/rules/rows:small")
    form = Form(ada, ada.get("/play/rows:small"), "/tables", containing="Challenge the Fresher")
    code = form.send().url.path.removeprefix("/t/")
    ada.socket(code).finish()
    assert "of 5 beaten" in ada.read_words(f"/t/{code}/next")
    assert "against Fresher" in ada.read_words("/me")
    assert shelves(ada) == ["mmoist", "open-science", ROW]


def test_the_host_or_a_contest_puts_a_game_first(family, serve, api):
    assert shelves(serve(game="rows:small").visitor())[:2] == ["rows-small", "mmoist"]
    api.init_contest(game=ROW, house_bot="random")
    assert shelves(serve().visitor()) == [ROW, "mmoist", "open-science"]


@pytest.mark.release
def test_a_friend_plays_on_after_a_resignation_and_both_can_play_again(serve):
    site = serve()
    ada, bo = site.visitor(), site.visitor()
    code = ada.deal(ROW, "beginner", size=3, friends=1, name="Ada")
    bo.post(f"/t/{code}/seats", data={"name": "Bo"})
    assert ada.post(f"/t/{code}/resign").url.path == f"/t/{code}"
    assert "Resigned against" in ada.read_words("/me")
    site = serve()
    tab = ada.socket(code).catch_up()  # which would take back a seat that was only left
    assert "You have resigned" in tab.text
    assert not bo.socket(code).on_turn().is_over
    bo.socket(code).finish()
    assert "You resigned" in ada.read_words(f"/t/{code}/result")
    assert "Ada resigned" in bo.read_words(f"/t/{code}/result")
    ada.post(f"/t/{code}/again")
    assert bo.post(f"/t/{code}/again").url.path not in (f"/t/{code}", f"/t/{code}/result")


def test_a_resignation_against_two_bots_is_a_loss_on_the_ladder(site):
    ada = site.visitor()
    code = ada.deal(ROW, "beginner", size=3)
    ada.post(f"/t/{code}/resign")
    wait_until(lambda: ada.get(f"/t/{code}/result").status_code == 200)
    assert "You win" not in ada.read_words(f"/t/{code}/result")


@pytest.mark.release
def test_a_hint_and_a_puzzle_need_nothing_shipped(family, site):
    ada = site.visitor()
    tab = ada.socket(ada.deal("rows:small", "beginner")).on_turn()
    assert "with best play" in tab.answer("hint", key="hint")
    page = ada.get("/puzzles?game=rows:small")
    assert page.url.path == "/puzzles/rows:small/1"
    move = re.search(r'data-do="move" data-value="(\d+)"', page.text)[1]
    assert ada.post(page.url.path, data={"move": move}).url.path.endswith("/verdict")
    assert ada.get("/puzzles/rows:small/21").status_code == 404


def test_looking_for_a_puzzle_is_limited_and_never_done_twice_in_vain(family, serve):
    ada = serve(hints="0 per minute").visitor()
    assert ada.get("/puzzles/openspiel:chinese_checkers/1").status_code == 404
    assert "/puzzles?" not in ada.get("/play/openspiel:chinese_checkers").text
    sought = offer_of("rows:small").sought_puzzles
    sought[1] = None
    page = ada.get("/puzzles/rows:small/1")
    assert (page.url.path, page.status_code) == ("/puzzles/rows:small/2", 429)
    sought |= {2: None, 3: None}
    assert "has no puzzles" in ada.get("/puzzles/rows:small/4").text
