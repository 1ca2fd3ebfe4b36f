"""What a student reads: the countdown, the kit, the rules, the bot's API and the scheme."""

import io
import re
import shlex
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from arena import UsageError, load_game
from tests.arena.web.people import Person
from tests.arena.web.visitors import words

PAGES = ["/handbook", "/handbook/rules", "/handbook/api", "/handbook/marking"]


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat(timespec="seconds")


def kit_of(visitor):
    return zipfile.ZipFile(io.BytesIO(visitor.get("/starter-kit.zip").content))


def test_the_handbook_is_one_link_from_every_page_and_as_private_as_the_ladder(host):
    ada = host(private=True)("ada").sign_in()
    for path in ("/ladder", "/entry", "/account", *PAGES):
        page = ada.get(path).raise_for_status().text
        assert [each for each in PAGES if f'href="{each}"' not in page] == []
        assert "/organise/marks" not in page
    stranger = ada.site.visitor()
    assert {stranger.get(path).status_code for path in (*PAGES, "/deadline")} == {401}


def test_the_rules_and_the_kits_commands_are_this_contests(arena, host, monkeypatch):
    deck = load_game().default_deck.read_text("utf-8").replace("Workshop", "Retreat <b>")
    arena.write("own.toml", deck)
    ada = host(deck="own.toml", set={"hand_limit": 9}, move_time=0.25)("ada")
    page = ada.get("/handbook/rules").text
    assert "Retreat &lt;b&gt;" in page
    assert "0.25 s of processor time" in page
    rules = load_game(deck="own.toml", hand_limit=9).rulebook()
    told = [text for chapter in rules for text in chapter.paragraphs]
    assert [text for text in told if text not in words(page)] == []

    kit = kit_of(ada)
    kit.extractall(arena.folder)
    readme = kit.read("README.txt").decode()
    assert re.findall(r"(?m)^    (.*)", readme) == [
        line
        for block in re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", ada.get("/handbook").text)
        for line in block.splitlines()
    ]
    assert readme.index("pip install ./") < readme.index("bot check") < readme.index("bot submit")
    (command,) = re.findall(r"arena (rules .*)", readme)
    assert command == "rules mmoist --deck deck.toml --set hand_limit=9"
    assert "Retreat <b>" in str(arena(*shlex.split(command)))


def test_the_kit_installs_from_where_the_organiser_says(api, host):
    ada = host(install_from="git+https://git.example.edu/ai/arena.git@v1")("ada")
    readme = kit_of(ada).read("README.txt").decode()
    assert readme.count('pip install "git+https://git.example.edu/ai/arena.git@v1"') == 2
    for wrong in ("academia-arena", "https://a:key@example.edu/a.zip", "https://example.edu/$(x)"):
        with pytest.raises(UsageError, match="install_from"):
            api.set_contest(install_from=wrong)
    api.set_contest(install_from="none")
    assert "Ask your organiser for its source" in ada.read_words("/handbook")


def test_the_api_is_that_of_the_contests_game(api, host, bare_kuhn_installed):
    ada = host()("ada")
    told = ada.read_words("/handbook/api")
    for said in ("Return one of view.moves", "How many turns its player", "'hand limit'", "submit"):
        assert said in told.replace(" .", ".")
    assert "For the referee" not in told
    api.set_contest(game="open-science")
    told = ada.read_words("/handbook/api")
    assert "meets_objective" in told
    assert "How many turns its player" not in told
    api.set_contest(game="bare-kuhn", house_bot="random")
    assert "bet" in ada.read_words("/handbook/api")
    assert "comes in a package of its own" in ada.read_words("/handbook")
    assert b"bare-kuhn" in kit_of(ada).read("bot.py")


def test_students_are_promised_no_scheme_until_one_is_set(api, host):
    ada = host()("ada")
    told = ada.read_words("/handbook/marking")
    assert "has not set a marking scheme" in told
    assert "%" not in told
    api.set_contest(against="class", bands="0=100,-100=75,50", points=20, missing="blank")
    told = ada.read_words("/handbook/marking")
    assert "+0 or more 100% 20 From -100, but below +0 75% 15 Below -100 50% 10" in told
    assert "median" in told
    assert "nothing, that is left for the organiser" in told


def test_the_deadline_reads_without_scripts(api, host):
    ada = host()("ada")
    assert "countdown" not in ada.get("/handbook").text
    api.set_contest(deadline="2999-03-01 17:00 Asia/Tokyo")
    assert "The deadline is 1 Mar 2999, 17:00 JST." in ada.read_words("/handbook")
    api.set_contest(deadline="2020-03-01 17:00")
    assert "The deadline passed on 1 Mar 2020, 17:00 JST." in ada.read_words("/handbook")
    assert ada.get("/deadline").json()["seconds_left"] < 0


@pytest.mark.external
def test_the_countdown_goes_by_the_sites_clock(api, host, browser):
    site = host(deadline=from_now(days=2, hours=3, minutes=30)).site
    page = Person(browser, site.url, 360).page
    page.clock.install(time="2001-01-01T00:00:00Z")
    page.goto("/handbook")
    page.wait_for_selector("[role=timer]:text-is('2 days 3 hours left.')")
    assert page.inner_text(".countdown [role=status]") == ""
    api.set_contest(deadline=from_now(minutes=30, seconds=50))
    page.clock.set_system_time("2040-01-01T00:00:00Z")  # as after a sleep
    page.wait_for_selector(".soon [role=timer]:has-text('30 minutes')")
    api.set_contest(deadline="now")
    page.clock.fast_forward("01:01")
    page.wait_for_selector(".countdown:has-text('passed on') [role=status]:text-is('Time is up.')")
    assert page.inner_text("[role=timer]") == ""


@pytest.mark.external
@pytest.mark.release
@pytest.mark.parametrize("width", [360, 1280])
def test_the_handbook_is_accessible_and_fits(host, browser, width):
    site = host(deadline=from_now(days=2), points=20).site
    person = Person(browser, site.url, width)
    for path in PAGES:
        person.page.goto(path)
        person.check(path.rpartition("/")[2])
