"""A room of people who join by one code."""

import re
from collections import Counter

import pytest

from tests.arena.web.visitors import words


def open_room(site, names, **plan):
    leader = site.visitor()
    code = leader.post("/workshop", data=plan).url.path.split("/")[2]
    return leader, code, [join(site, code, name) for name in names]


def join(site, code, name):
    member = site.visitor()
    assert member.get(f"/j/{code}").url.path == f"/w/{code}"
    member.post(f"/w/{code}/members", data={"name": name}).raise_for_status()
    return member


def table_of(member, code):
    return member.get(f"/w/{code}").url.path.removeprefix("/t/")


@pytest.mark.parametrize(
    ("people", "plan", "sizes", "owner_only"),
    [
        (7, {"size": 3, "split": True}, [2, 2, 3], 1),
        (3, {"size": 3, "split": True}, [1, 2], 1),
        (8, {"size": 4}, [4, 4], 0),
    ],
)
def test_groups_are_even_and_half_play_under_each_set_of_rules(
    site, people, plan, sizes, owner_only
):
    leader, code, members = open_room(site, [f"P{n}" for n in range(people)], **plan)
    assert f"{people} waiting" in leader.get(f"/w/{code}/room").text
    leader.post(f"/w/{code}/groups").raise_for_status()
    assert sorted(Counter(table_of(each, code) for each in members).values()) == sizes
    assert leader.get(f"/w/{code}/room").text.count("Only its owner can read") == owner_only


def test_only_the_facilitator_seats_or_removes_people(site):
    leader, code, (ada, _) = open_room(site, ["Ada", "<img>"])
    assert ada.post(f"/w/{code}/groups").status_code == 403
    assert ada.post(f"/w/{code}/remove", data={"name": "<img>"}).status_code == 403
    assert "Add an initial" in site.visitor().post(f"/w/{code}/members", data={"name": "ada"}).text
    room = leader.get(f"/w/{code}/room").text
    assert "&lt;img&gt;" in room
    assert "<img" not in room
    leader.post(f"/w/{code}/remove", data={"name": "<img>"})
    assert "1 waiting" in leader.get(f"/w/{code}/room").text
    assert leader.post(f"/w/{code}/groups").status_code == 200
    assert leader.post(f"/w/{code}/groups").status_code == 200
    assert "Group 2" not in leader.get(f"/w/{code}/room").text
    assert "Nobody is waiting" in leader.post(leader.post("/workshop").url.join("groups")).text
    for plan, cause in (({"size": 9}, "size"), ({"preset": "tens"}, "Did you mean 'tense'?")):
        assert cause in words(leader.post("/workshop", data=plan).text)


def test_a_workshop_outlasts_a_restart_seats_latecomers_and_ends_in_a_debrief(
    either_database, serve
):
    leader, code, (ada,) = open_room(serve(), ["Ada"], size=3, split=True)
    leader.post(f"/w/{code}/groups")
    ben = join(serve(), code, "Ben")
    assert f"/w/{code}/screen" in leader.get("/").text
    leader.post(f"/w/{code}/groups")
    ends = []
    for member in (ada, ben):
        assert "Still playing, after" in leader.get(f"/w/{code}/debrief").text
        ends.append(member.socket(table_of(member, code)).finish().text)
    assert "Every group has finished" in leader.get(f"/w/{code}/room").text
    debrief = words(leader.get(f"/w/{code}/debrief").text)
    assert re.findall(r"can read Restricted work: (\d) of 1 finished won", debrief) == [
        str(int("The group wins!" in each)) for each in ends
    ]


def test_the_debrief_agrees_with_the_end_screen_and_counts_only_finished_games(site):
    leader, code, members = open_room(site, ["Ada"], size=3)
    leader.post(f"/w/{code}/groups")
    join(site, code, "Ben")
    leader.post(f"/w/{code}/groups")
    end = members[0].socket(table_of(members[0], code)).finish().text
    debrief = words(leader.get(f"/w/{code}/debrief").text)
    published = re.search(r"The group published (\d+ Outputs Open and \d+ Restricted.*?\.)", end)[1]
    assert f"Published {published}" in debrief
    assert re.search(r"\d of 1 finished won, 1 still playing", debrief)
    assert debrief.count("Bots had 2 of the 3 seats") == 2
