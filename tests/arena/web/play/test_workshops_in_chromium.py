"""A workshop of thirty, as its projector and its phones show it."""

import pytest
from playwright.sync_api import expect

from tests.arena.web.people import Person
from tests.arena.web.play.test_workshops import join, play, player, table_of
from tests.command import CLASSROOM

pytestmark = pytest.mark.external
PATIENCE = 30_000  # milliseconds
NAMES = [f"Wilhelmina Featherst {n}" if n % 5 == 0 else f"Guest {n}" for n in range(29)]
OFF_SCREEN = """() => [...document.querySelectorAll("button, a, .group, .outcome, .talk")]
    .filter(each => each.getBoundingClientRect().bottom > innerHeight)
    .map(each => each.textContent)"""


def check_projector(leader, name):
    leader.check(name)
    assert leader.page.evaluate(OFF_SCREEN) == [], name


def test_a_workshop_runs_from_the_projector_to_the_debrief(site, browser):
    leader, phone = (
        Person(browser, f"http://{CLASSROOM}:{site.port}", each) for each in (1280, 360)
    )
    screen = leader.page
    screen.set_viewport_size({"width": 1280, "height": 720})
    screen.goto("/workshop")
    leader.check("workshop-plan")
    leader.tap("button:has-text('Open the room')")
    link = screen.inner_text(".invitation a")
    code = link.rpartition("/")[2]
    members = [join(site, code, name) for name in [*NAMES, "<i>Ben</i>"]]
    expect(screen.locator(".arrivals")).to_contain_text("<i>Ben</i>", timeout=PATIENCE)
    check_projector(leader, "workshop-door")
    leader.tap("button:has-text('Seat the groups')")
    expect(screen.locator(".group")).to_have_count(10, timeout=PATIENCE)

    table = table_of(members[-1], code)
    phone.page.goto(link)
    phone.page.fill("[name=name]", "<i>Ben</i>")
    phone.tap("button:has-text('Join')")
    phone.tap("button:has-text('That is me')")
    ticket = phone.page.inner_text(".ticket")
    phone.check("workshop-lobby")
    expect(screen.locator(".claim")).to_contain_text(ticket, timeout=PATIENCE)
    check_projector(leader, "workshop-room")
    leader.tap("button:has-text('Give the seat back')")
    phone.page.wait_for_url(f"**/t/{table}")

    leader.tap("a:has-text('Show the debrief so far')")
    expect(screen.locator(".outcome.playing")).to_have_count(10, timeout=PATIENCE)
    other = next(each for member in members[:-1] if (each := table_of(member, code)) != table)
    seated = site.workspace.store.workshops.find(code).members
    names = [each.name for each in seated if each.table == other]
    play([player(members[NAMES.index(name)], code, other) for name in names])
    expect(screen.locator(".outcome.playing")).to_have_count(9, timeout=PATIENCE)
    check_projector(leader, "workshop-debrief")
