"""A player's own pages in a browser, over plain HTTP on a host name that is not localhost."""

import pytest

from tests.arena.web.people import Person
from tests.command import CLASSROOM

pytestmark = pytest.mark.external
LONG_NAME = "W" * 24


def test_a_link_brings_a_record_to_a_phone_where_a_rematch_is_accepted(site, browser):
    laptop, ben = site.visitor(), site.visitor()
    for _ in range(2):
        laptop.post(f"/t/{laptop.deal(others='easy')}/resign")
    code = laptop.deal(others="open", name="M" * 24)
    ben.post(f"/t/{code}/seats", data={"name": LONG_NAME})
    ben.post(f"/t/{code}/resign")
    secret = laptop.post("/me/link").text.partition("/me/arrive#")[2].partition('"')[0]

    ada = Person(browser, f"http://{CLASSROOM}:{site.port}", 360)
    asked = []
    ada.page.on("request", lambda request: asked.append(request.url))
    ada.page.goto(f"/me/arrive#{secret}")
    ada.page.wait_for_selector("#typed", state="hidden")
    ada.tap("text=Bring my games here")
    ada.page.wait_for_selector(".rating svg[role=img]")
    assert not any(secret in url for url in [*asked, ada.page.url])

    ben.post(f"/t/{code}/again")
    ada.page.reload()
    ada.check("front-page")
    ada.tap("text=Decline")
    ada.page.wait_for_selector("text=would like", state="detached")
    ada.page.goto("/me")
    ada.check("your-games")
    ada.page.goto(f"/t/{code}/result")
    ada.page.locator("text=Play again").click()
    ada.page.wait_for_selector("text=to accept")
    rematch = ben.post(f"/t/{code}/again").url.path
    ada.page.wait_for_url(f"**{rematch}")
