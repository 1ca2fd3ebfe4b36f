"""Names with half-spaces and joined emoji are taken as typed. Those that deceive are refused."""

import pytest

from bots.person import person
from engine.errors import UsageError
from engine.words import printable
from tests.arena.web.contests import PASSIVE, PASSWORD
from tests.arena.web.play.test_workshops import act, open_room, room, table_of
from tournaments.contest.aliases import checked_alias

PERSIAN = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"
SCIENTIST = "Ada \U0001f469\U0001f3fd\u200d\U0001f52c"
RAINBOW = "\U0001f3f3\ufe0f\u200d\U0001f308"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
PINK_HEART = "\U0001fa77"  # newer than Python 3.11
NAMES = [PERSIAN, SCIENTIST, RAINBOW, SCOTLAND, PINK_HEART]
CONTROLS = ["a\x1b[2J", "a\nb", "a\u202eb", f"{PERSIAN}\u2067", "A\u200bda", "A\u200dda"]
UNSEEN = ["\u200c", "\u200d\u200d", "\ufe0f", "\ufe0f\u200d", "\u3164", "\u2800", "Ada\ufe0f"]


@pytest.mark.parametrize("check", [person, checked_alias])
def test_a_name_that_hides_or_controls_something_is_refused(check):
    for name in [*(each for each in CONTROLS if "\n" not in each), *UNSEEN]:
        with pytest.raises(UsageError, match="printable"):
            check(name)


def test_control_characters_are_still_spelt_out():
    assert [printable(each) for each in NAMES] == NAMES
    assert printable(f"{PERSIAN}\u202e\x1b") == PERSIAN + r"\u202e\x1b"
    assert not any(printable(each) == each for each in CONTROLS)


def test_a_workshop_shows_names_as_typed_and_refuses_their_doubles(site):
    leader, code, members = open_room(site, NAMES, size=5)
    doubles = PERSIAN.replace("\u200c", ""), f"{PERSIAN}\u200c", SCIENTIST.replace(" ", "  ")
    for double in (*doubles, RAINBOW.replace("\ufe0f", "")):
        assert act(site.visitor(), code, "members", name=double).status_code == 409
    assert all(each in room(leader, code) for each in NAMES)
    act(leader, code, "groups")
    assert all(each in room(leader, code) for each in NAMES)
    frame = members[0].socket(table_of(members[0], code)).catch_up().text
    assert all(each in frame for each in NAMES[1:])


def test_a_contest_takes_such_a_name_and_refuses_its_double(arena, api, host):
    member = host(paused=True, join_code="blue-cheese7")

    def join(name):
        fields = {"code": "blue-cheese7", "name": name, "author": SCIENTIST, "password": PASSWORD}
        return member.site.visitor().post("/join", data=fields).text

    assert PERSIAN in join(PERSIAN)
    assert "is taken" in join(PERSIAN.replace("\u200c", ""))
    api.submit(arena.write(f"{PERSIAN}.py", PASSIVE))
    assert PERSIAN in api.match([PERSIAN, "random"], seed="1").model_dump_json()
