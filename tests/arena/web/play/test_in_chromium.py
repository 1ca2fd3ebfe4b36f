"""The site as people use it, over plain HTTP on a host name that is not localhost."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.arena.web.people import Person
from tests.command import CLASSROOM, is_alive, wait_until

pytestmark = pytest.mark.external
expect.set_options(timeout=30_000)


class Player(Person):
    def tap(self, selector):
        """Tap without waiting out the cover against double taps, which has a test of its own."""
        uncover = "() => document.querySelectorAll('.tap-cover').forEach(it => it.remove())"
        self.page.locator(selector).first.evaluate(uncover)
        super().tap(selector)

    def rush(self, selector):
        """Click at once, with no pointer. The newcomer's test shows that moves are in reach."""
        self.page.eval_on_selector(selector, "button => button.click()")


@pytest.fixture
def person(site, browser):
    return lambda width=360: Player(browser, f"http://{CLASSROOM}:{site.port}", width)


def learner(person, game, width=360):
    ada = person(width)
    ada.page.goto("/")
    ada.tap(f"#{game} button:has-text('Learn as you play')")
    ada.wait_for_turn()
    return ada


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_newcomer_finishes_a_game_and_looks_back_on_it(person, game, width):
    ada = learner(person, game, width)
    page = ada.page
    assert page.evaluate("isSecureContext") is False
    first_lesson = page.inner_text("#table .lesson")
    ada.check(f"{game}-start")
    ada.play(6)
    assert page.inner_text("#table .lesson") != first_lesson
    ada.check(f"{game}-table")
    assert "% to win." in ada.check_sheet("[data-do=hint]", f"{game}-hint")
    assert "The rules of" in ada.check_sheet("#rules", f"{game}-rules")
    assert ada.log[0] in ada.check_sheet("#open-log", f"{game}-log")
    ada.check_sheet("#table [data-sheet]", f"{game}-card")
    ada.play(press=ada.tap if ada.is_phone else ada.rush)  # only a phone's dock could hide a move
    result = page.inner_text("#result")
    assert re.search("win|loses|draw", result)
    ada.check(f"{game}-end")

    ada.tap("a:has-text('Review')")
    expect(page.locator(".figures")).to_contain_text("By luck")
    ada.check(f"{game}-review")
    ada.tap("nav a:has-text('Replay')")
    for _ in range(11):
        ada.tap("#on")
    ada.check(f"{game}-replay")
    ben = person(width)
    ben.page.goto(page.url)
    expect(ben.page.locator("#caption")).to_contain_text("Move 12 of")
    assert ben.page.inner_text("#position") == page.inner_text("#position")


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_game_is_played_by_keyboard_alone_and_read_aloud(person, game):
    ada, spoken = person(1280), []
    page = ada.page

    def press(selector):
        page.wait_for_selector(selector)
        for _ in range(150):
            if page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
                spoken.extend(page.locator("#speech[aria-live]").all_text_contents())
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    page.goto("/")
    press(f"#{game} .row form:last-of-type button")
    ada.play(press=press)
    expect(page.locator("#result")).to_be_focused()
    assert any("Your turn" in each and re.search("Normal |Red ", each) for each in spoken)


def test_a_double_click_plays_once_and_a_paper_falls_down_the_journals(person):
    ada = learner(person, "mmoist", 1280)
    submit = ada.page.locator("button:has-text('End turn and submit')")
    while not submit.count():
        ada.play(1)
    turns = sum("turn" in line for line in ada.log)
    submit.dblclick(delay=100)
    expect(ada.page.locator("#fall")).to_contain_text("You submit a paper")
    expect(ada.page.locator("#fall p")).to_contain_text(re.compile("accepts|rejects"))
    ada.check("paper")
    assert sum(line.startswith("You submit") for line in ada.log) == 1
    assert sum("turn" in line for line in ada.log) > turns


def test_a_person_asks_the_table_for_an_idea(person):
    ada = learner(person, "open-science", 1280)
    ada.play(1)
    ada.tap(".way .tile.unseen")
    ada.check("ask")
    ada.tap("#sheet button:has-text('Ask the table')")
    expect(ada.page.locator(".tile.asked").first).to_contain_text("asked for")
    ada.play(5)
    assert ada.page.locator(".partner .bubble").count() > 0


def test_a_socket_that_dies_without_closing_is_replaced_and_repeats_no_line(person):
    ada, sockets, dead = person(), [], set()

    def relay(near):
        far = near.connect_to_server()
        sockets.append(near)
        far.on_message(lambda message: near in dead or near.send(message))

    ada.page.route_web_socket(re.compile("/socket"), relay)
    ada.page.goto("/")
    ada.tap("#mmoist button:has-text('Learn as you play')")
    ada.play(4)
    told = len(ada.log)
    dead.update(sockets)
    ada.move()  # it reaches the server, whose answer is lost
    assert len(sockets) == 2
    caught_up = ada.log
    ada.page.reload()
    ada.wait_for_turn()
    assert len(caught_up) > told
    assert caught_up == ada.log


def start_server(arena, port=0):
    server = arena.start("serve", "--port", port)
    return server, re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1]


def play_together(people, moves):
    for _ in range(moves):
        wait_until(lambda: any(each.is_deciding for each in people) or people[0].is_over)
        if people[0].is_over:
            return
        mover = next(each for each in people if each.is_deciding)
        mover.move(mover.rush)


def test_three_browsers_finish_through_a_reload_a_dropped_socket_and_a_kill(arena, browser):
    server, port = start_server(arena)
    url = f"http://{CLASSROOM}:{port}"
    people = ada, ben, cy = [Player(browser, url, width) for width in (1280, 360, 360)]
    sockets = []
    cy.page.route_web_socket(re.compile("/socket"), lambda s: sockets.append(s.connect_to_server()))

    ada.page.goto("/")
    ada.tap("#open-science summary")
    ada.page.fill("#open-science [name=name]", "<b>Ada</b>")
    ada.page.select_option("#open-science select[name=size]", "4")
    ada.page.select_option("#open-science [name=friends]", "2")
    ada.page.select_option("#open-science [name=preset]", "tense")
    ada.check("front")
    ada.tap("#open-science button:has-text('Deal')")
    link, code = ada.page.inner_text("#sheet a"), ada.page.inner_text("#sheet .code")
    ada.check("invite")
    ben.page.goto(link)
    cy.page.goto("/")
    cy.check("front")
    cy.page.fill("[name=code]", code.lower())
    cy.tap("button:has-text('Join')")
    for each, name in ((ben, "Ben"), (cy, "Cy")):
        each.page.wait_for_selector(".board")
        each.check("join")
        each.page.fill("#join input", name)
        each.tap("#join button")
        each.page.wait_for_selector("[data-do=hint]")
    expect(ada.page.locator("#sheet")).to_be_hidden()
    expect(ben.page.locator(".partner h2").first).to_have_text("<b>Ada</b>")

    play_together(people, 8)
    ben.page.reload()
    play_together(people, 3)
    sockets[-1].close()
    wait_until(lambda: cy.page.title() and len(sockets) == 3)
    play_together(people, 3)
    watcher = Player(browser, url, 1280)
    watcher.page.goto(link)
    expect(watcher.page.locator(".banner")).to_have_text("You are watching.")
    assert watcher.page.locator(".hand").count() == 0
    watcher.check("watching")
    ben.check("friends")

    wait_until(lambda: any(each.is_deciding for each in people))
    next(each for each in people if each.is_deciding).check_sheet("[data-do=hint]", "hint")
    workers = psutil.Process(server.pid).children(recursive=True)
    boards = [each.page.inner_text("#table") for each in people]
    server.kill()
    for each in people:
        expect(each.page.locator("#connection")).to_contain_text("Reconnecting")
    assert workers
    wait_until(lambda: not any(map(is_alive, workers)))
    start_server(arena, port)
    for each in people:
        expect(each.page.locator("#connection")).to_be_empty()
    assert [each.page.inner_text("#table") for each in people] == boards

    play_together(people, 1000)
    assert len({each.page.inner_text(".ending") for each in people}) == 1
    for each in people:
        log = each.log
        each.page.reload()
        each.page.wait_for_selector("#result")
        assert each.log == log
        assert each.trouble == []
    assert "forfeit" not in arena("replay", "last", "--plain").stdout


def test_a_workshop_runs_from_the_projector_to_the_debrief(person):
    leader, members = person(1280), [person(), person()]
    leader.page.goto("/")
    leader.tap("a:has-text('Run a workshop')")
    leader.check("workshop-plan")
    leader.tap("button:has-text('Open the room')")
    link = leader.page.inner_text(".invitation a")
    for member, name in zip(members, ("Ada", "<i>Ben</i>"), strict=True):
        member.page.goto(link)
        member.page.fill("[name=name]", name)
        member.tap("button:has-text('Join')")
        expect(member.page.locator("[data-poll]")).to_contain_text("Keep this page open")
    member.check("workshop-lobby")
    expect(leader.page.locator(".names")).to_contain_text("<i>Ben</i>")
    leader.check("workshop-door")
    leader.tap("button:has-text('Seat the groups')")
    members[0].play(press=members[0].rush)
    members[1].play(5)
    expect(leader.page.locator(".group")).to_have_count(2)
    leader.check("workshop-room")
    members[1].play(press=members[1].rush)
    leader.tap("a:has-text('Every group has finished')")
    expect(leader.page.locator(".result")).to_have_count(2)
    leader.check("workshop-debrief")
    member.tap("a:has-text('Debrief')")
    expect(member.page.locator(".result")).to_have_count(2)
    member.check("workshop-debrief")
    member.page.goto("/j/NOSUCH")
    member.check("refusal")


def test_another_packages_game_is_played_at_a_plain_table(kuhn_installed, person):
    ada = person()
    ada.page.goto("/")
    ada.tap("#kuhn-poker .row button")
    ada.wait_for_turn()
    ada.check("plain")
    ada.play()
    assert "win" in ada.page.inner_text("#result")


@pytest.mark.parametrize(("game", "width"), [("mmoist", 360), ("open-science", 1280)])
def test_a_visitor_answers_a_puzzle(person, game, width):
    ada = person(width)
    ada.page.goto("/")
    ada.tap(f"#{game} a:has-text('Puzzles')")
    expect(ada.page.locator("h1")).to_have_text("Puzzle 1")
    ada.page.wait_for_load_state()
    ada.check(f"{game}-puzzle")
    assert "The rules of" in ada.check_sheet("nav [data-sheet]", f"{game}-puzzle-rules")
    ada.tap("#table [data-do=move]")
    expect(ada.page.locator(".choices")).to_contain_text("you")
    ada.page.wait_for_load_state()
    ada.check(f"{game}-puzzle-answer")
    ada.tap("a:has-text('Next puzzle')")
    expect(ada.page.locator("h1")).to_have_text("Puzzle 2")
