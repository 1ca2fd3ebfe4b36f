"""People speak and hear at the site's table."""

import pytest
from playwright.sync_api import expect

from engine.talk import one_line
from tests.arena.web.models import Hanging, offer, speaks
from tests.arena.web.people import Person
from tests.arena.web.play.test_layout import FAULTS
from tests.bots.llm.server import Scripted, fails

UNRULY = "<img src=x onerror=alert(1)> {{7*7}} {hand} [/] \x1b[2J\u202e \U0001f9ea "


def friends(site, talk="on"):
    """Return the code of a table with a built-in partner, and Ada and Bo, who sit at it."""
    ada, bo = site.visitor(), site.visitor()
    code = ada.deal("open-science", size=3, friends=1, name="Ada", **{"talk": talk} if talk else {})
    bo.post(f"/t/{code}/seats", data={"name": "Bo"})
    return code, ada, bo


def said(tab, kind="talk"):
    return [text for _, each, text in tab.catch_up().log if each == kind]


def test_a_line_reaches_the_table_at_once_and_once_and_no_spectator(site):
    code, *people = friends(site)
    ada, bo, spectator = (each.socket(code).catch_up() for each in (*people, site.visitor()))
    assert bo.answer("say", "Take the Librarian", key="said") == "Take the Librarian"
    assert said(ada) == ["Bo: “Take the Librarian”"]
    assert "one line for each move" in bo.answer("say", "Or not")
    assert "at most 200" in ada.answer("say", "x" * 201)
    assert "no seat" in spectator.answer("say", "Boo")
    ada.move()
    bo.answer("say", "Take the Librarian", 0, key="said")  # as after a lost answer
    bo.on_turn().move()
    late = people[0].socket(code)
    assert said(ada) == said(bo) == said(late) == ["Bo: “Take the Librarian”"]
    assert said(spectator) == []
    assert "Take the Librarian" not in str(spectator.frame)

    # It stays in the bubble for all of the turn that follows it, and no longer.
    bo.answer("say", "Publish", 1, key="said")
    ada.on_turn().move()
    assert ada.frame["talk"]["latest"][-1] == [1, "Bo: “Publish”"]
    assert ada.frame["talk"]["fresh"]
    while ada.catch_up().frame["is_deciding"]:
        ada.move()
    assert ada.frame["talk"]["fresh"] == 0


def test_without_talk_there_is_no_box_and_a_request_is_shown_once(site):
    code, *people = friends(site, talk=None)
    assert 'id="line"' not in people[0].get(f"/t/{code}").text
    ada, bo = (each.socket(code).catch_up() for each in people)
    assert "no talk" in ada.answer("say", "Hello")
    ada.move()
    bo.on_turn().move()
    for idea in ("Spectrum Analysis", "NMR Spectra"):
        bo.send("ask", idea)
    bo.catch_up()
    (request,) = said(ada, "request")
    assert "NMR Spectra" in request
    assert ada.text.count("Can anyone get me") == 1
    ada.move()
    assert said(ada, "request") == [request]
    assert not any("Can anyone" in beat[2] for beat in ada.frame["beats"])


def test_a_model_thinks_is_spoken_to_and_leaves_and_no_reason_passes_for_its_talk(
    serve, monkeypatch
):
    monkeypatch.setenv("HOSTS_KEY", "key")
    hanging = Hanging()
    with Scripted() as server:
        site = serve(model=offer(server))
        server.script = [lambda request: hanging(request) and speaks("I am here")(request)]
        server.usual = fails(401)
        visitor = site.visitor()
        code = visitor.deal("open-science", "llm", name="Ada")
        ada, spectator = visitor.socket(code).on_turn().move(), site.visitor().socket(code)
        assert 'class="notice thinking"' in ada.frame["html"]
        ada.answer("say", "Hello", key="said")
        hanging.released.set()
        while not said(ada.on_turn(), "says"):
            ada.move()
    assert said(ada) == ["Ada: “Hello”", "tiny: “I am here”"]
    for tab in (ada, spectator):
        assert said(tab, "gone") == [tab.frame["departure"]]


@pytest.mark.external
def test_typing_outlasts_the_frames_and_any_line_stays_text(site, browser):
    code, visitor, friend = friends(site)
    bo = friend.socket(code).catch_up()
    ada = Person(browser, site.url, 360)
    page = ada.page
    page.set_viewport_size({"width": 360, "height": 640})
    page.context.add_cookies([{"name": "arena_guest", "value": visitor.key, "url": site.url}])
    page.goto(f"/t/{code}")
    ada.wait_for_turn()
    ada.move(ada.rush)
    box = page.get_by_label("Say something to the table")
    box.press_sequentially("m1 t")
    bo.on_turn().move()
    ada.wait_for_turn()
    page.locator(".hand .piece").last.hover()
    raised = page.inner_text(".raised")

    line = (UNRULY + "W" * 200)[:200]
    bo.answer("say", line, key="said")
    for place in ("#heard li", "#log [data-kind=talk]", "#talk-aloud p"):
        expect(page.locator(place)).to_have_text([f"Bo: “{one_line(line)}”"])
    assert page.inner_text(".raised") == raised
    expect(box).to_be_focused()
    expect(box).to_have_value("m1 t")
    assert page.evaluate(FAULTS, [None, ""]) == []
    assert page.locator(".board .chain").filter(visible=True).count() == 2

    page.evaluate("() => [1, 2].map(() => document.forms.say.requestSubmit())")
    expect(box).to_have_value("")
    box.fill("Too soon")
    box.press("Enter")
    expect(page.locator("#toast")).to_contain_text("one line for each move")
    expect(box).to_have_value("Too soon")
    assert said(bo)[1:] == ["Ada: “m1 t”"]
    assert page.locator("dialog[open], img").count() == 0
    assert ada.trouble == []
