"""A person and the site's language model, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.arena.web.models import KEY, offer, speaks
from tests.arena.web.people import Person
from tests.bots.llm.server import Scripted, fails
from tests.command import CLASSROOM

pytestmark = pytest.mark.external
expect.set_options(timeout=30_000)


@pytest.mark.parametrize(
    ("width", "is_checked"),
    [
        (360, False),
        pytest.param(360, True, marks=pytest.mark.release),
        pytest.param(1280, True, marks=pytest.mark.release),
    ],
)
def test_a_person_and_a_model_hear_each_other_and_finish_through_an_outage(
    serve, browser, monkeypatch, width, is_checked
):
    monkeypatch.setenv("HOSTS_KEY", KEY)
    with Scripted() as server:
        server.usual = speaks("I need <b>Data</b>.")
        site = serve(model=offer(server))
        ada = Person(browser, f"http://{CLASSROOM}:{site.port}", width)
        page = ada.page
        check = ada.check if is_checked else lambda name: None
        page.goto("/")
        page.locator("#open-science .model").scroll_into_view_if_needed()
        check("model-front")
        ada.rush("#open-science summary")
        form = page.locator("#open-science details form")
        form.locator("[name=size]").select_option("5")
        form.locator("[name=others]").select_option(label="tiny (a language model)")
        form.locator("[name=preset]").select_option("heroic")
        form.get_by_role("button", name="Deal").scroll_into_view_if_needed()
        check("model-form")
        ada.rush("#open-science details form .usual")

        ada.wait_for_turn()
        page.get_by_label("Say something to the table").fill("I have Theory to spare.")
        page.keyboard.press("Enter")
        expect(page.locator("#heard")).to_contain_text("I have Theory to spare.")
        ada.play(1, ada.rush)
        expect(page.locator("#heard")).to_contain_text("tiny 4: “I need <b>Data</b>.”")
        assert "I have Theory to spare." in server.requests[0]["messages"][-1]["content"]
        check("model-talk")

        server.usual = fails(503)
        while not page.text_content("#why-gone"):
            ada.play(1, ada.rush)
        calls = len(server.requests)
        page.reload()
        expect(page.locator("#why-gone")).to_contain_text("server failed")
        ada.wait_for_turn()
        check("model-gone")
        ada.play(press=ada.rush)
        expect(page.locator("#model-left")).to_contain_text("heuristic took over from tiny")
        page.wait_for_selector(".last-row")
        check("model-result")
        assert len(server.requests) == calls
        assert ada.trouble == []
