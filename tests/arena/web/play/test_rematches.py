"""Play again: a new deal against bots, and an invitation with other people."""

import re

from arena.service.play.site_table import open_site_table
from arena.service.workspace import Workspace
from tests.arena.web.visitors import words


def finished_duel(site):
    ada, ben = site.visitor(), site.visitor()
    code = ada.deal(others="open", name="Ada")
    ben.post(f"/t/{code}/seats", data={"name": "Ben"})
    ben.post(f"/t/{code}/resign").raise_for_status()
    return code, ada, ben


def again(visitor, code):
    return visitor.post(f"/t/{code}/again").raise_for_status().url.path


def test_play_again_gives_a_new_deal_each_time_and_one_for_a_double_click(site):
    ada = site.visitor()
    code = ada.deal(others="easy")
    assert ada.post(f"/t/{code}/again").status_code == 409
    ada.post(f"/t/{code}/resign")
    assert site.visitor().post(f"/t/{code}/again").status_code == 403
    form = ada.form(f"/t/{code}/next", f"/t/{code}/again")
    (second,) = {form.send().url.path for _ in range(2)}
    ada.post(f"{second}/resign")
    assert "Your rating" in ada.read_words(f"{second}/next")
    third = again(ada, code)
    assert len({f"/t/{code}", second, third}) == 3
    assert ada.socket(third.removeprefix("/t/")).on_turn().frame["is_deciding"]
    assert "Play a game yourself" in site.visitor().read_words(f"/t/{code}/next")


def test_nothing_is_dealt_until_a_friend_accepts(arena, either_database, serve):
    site = serve()
    code, ada, ben = finished_duel(site)
    assert {again(ada, code) for _ in range(2)} == {f"/t/{code}/result"}
    assert arena.stored_games() == 1
    serve()
    waiting = ada.get(f"/t/{code}/next").text
    assert "Waiting for Ben to accept" in words(waiting)
    assert "data-done" not in waiting
    for page in ("/", f"/t/{code}/next"):
        assert "Ada would like to play again" in ben.read_words(page)
        assert "would like" not in site.visitor().read_words(page)

    rematch = ben.form("/", f"/t/{code}/again").send().url.path
    assert re.search(f'href="{rematch}" data-go', ada.get(f"/t/{code}/next").text)
    assert again(ada, code) == rematch
    assert "would like" not in ben.read_words("/")
    tabs = [each.socket(rematch.removeprefix("/t/")).catch_up() for each in (ada, ben)]
    assert sorted(tab.frame["is_deciding"] for tab in tabs) == [False, True]

    ada.post(f"{rematch}/resign")
    assert again(ada, code) == f"/t/{code}/result"
    assert again(ben, code) not in (rematch, f"/t/{code}/result")


def test_an_invitation_can_be_declined_or_cancelled(arena, site):
    code, ada, ben = finished_duel(site)
    again(ada, code)
    assert site.visitor().post(f"/t/{code}/decline").status_code == 403
    assert ben.post(f"/t/{code}/decline", data={"then": "home"}).url.path == "/"
    assert "would like" not in ben.read_words("/")
    assert "Ben declined" in ada.read_words(f"/t/{code}/next")
    assert again(ben, code) == f"/t/{code}/result"  # Ada's earlier yes has lapsed
    assert "Ben would like to play again" in ada.read_words("/")
    ben.post(f"/t/{code}/decline")
    assert "would like" not in ada.read_words("/")
    assert arena.stored_games() == 1


def test_a_table_waits_for_everyone_and_a_programs_seat_is_opened(arena, site):
    program = site.program("open-science", ["me", "open", "open", "open"], preset="heroic")
    ada, ben, cy = people = [site.visitor() for _ in range(3)]
    for visitor, name in zip(people, ("Ada", "Ben", "Cy"), strict=True):
        visitor.post(f"/t/{program.id}/seats", data={"name": name})
    with Workspace(arena.db) as workspace:  # bots finish it for them
        table = open_site_table(workspace, program.id, None)
        for seat in table.people:
            table.hand_over(seat)
        table.advance()
        workspace.store.site_tables.save([table.take_change()])
    site.start()
    assert {again(ada, program.id), again(ben, program.id)} == {f"/t/{program.id}/result"}
    assert "Ada, Ben would like" in cy.read_words("/")
    rematch = again(cy, program.id)
    assert "with Seat 1, Ben, Cy" in ada.read_words("/")
    assert site.visitor().post(f"{rematch}/seats").status_code == 200


def test_a_workshops_table_cannot_be_resigned_and_leads_to_the_debrief(site):
    ada = site.visitor()
    workshop = ada.post("/workshop", data={"preset": "heroic"}).url.path.split("/")[2]
    ada.post(f"/w/{workshop}/members", data={"name": "Ada"})
    ada.post(f"/w/{workshop}/groups")
    code = ada.get(f"/w/{workshop}").url.path.removeprefix("/t/")
    assert "/resign" not in ada.get(f"/t/{code}").text
    assert ada.post(f"/t/{code}/resign").status_code == 403
    ada.play_well(code)
    foot = ada.get(f"/t/{code}/next").text
    assert re.findall('href="(.*?)"', foot) == [f"/t/{code}/review/0", f"/w/{workshop}/debrief"]
    assert "Play again" not in foot
