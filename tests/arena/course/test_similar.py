"""The search for entries that look alike."""

import re
import shutil

import pytest

from arena.starters import python_starter
from tests.command import ROOT

STARTER = python_starter("mmoist")
WEIGHER = """

def worth(view, move, weights):
    total = weights.get(move.kind, 0) * 3 - len(view.table.me.hand)
    if move.card is not None and view.table.me.bp > 2:
        total += sum(1 for other in view.moves if other.card == move.card)
    while total > 40 and not move.kind.startswith("<script>"):
        total = total // 2 + view.table.opponent.impact
    return max(total, -5) if view.table.me.bp else min(total, 0)
"""
COUNTER = """

class Memory(dict):
    def note(self, event):
        try:
            self[event.kind].append((event.seat, event.other))
        except KeyError:
            self[event.kind] = []
        return {key: sorted(set(seen)) for key, seen in self.items() if len(seen) % 2}
"""


def renamed(source):
    for old, new in {"total": "t", "worth": "value", "move": "m", "MyBot": "Ace"}.items():
        source = re.sub(rf"\b{old}\b", new, source)
    return "# All my own work\n" + source.replace("    ", "  ").replace('"pay"', "'pay'")


@pytest.fixture
def found(api):
    def found(entries, **options):
        files = {f"{name}.py": source.encode() for name, source in entries.items()}
        assert {each.status for each in api.submit(files).entries} <= {"accepted", "unchanged"}
        likenesses = api.similar(**options).found
        return {(each.kind, *(e.partition("@")[0] for e in each.entries)) for each in likenesses}

    return found


def test_copies_are_listed_and_the_starter_makes_nobody_alike(arena, found):
    entries = {
        "ada": STARTER + WEIGHER,
        "twin": STARTER + WEIGHER,
        "masked": renamed(STARTER + WEIGHER),
        "padded": STARTER + WEIGHER.replace("40", "55") + "\nprint(1)\n",
        "honest": STARTER + COUNTER,
        "tweaked": STARTER.replace('"done"]', '"set", "done"]'),
        "idle": STARTER,
        "sly": renamed(STARTER),
        "terse": STARTER.partition("    def look_ahead")[0],
        "other": (ROOT / "examples/eager.py").read_text(encoding="utf-8"),
    }
    assert found(entries, out="alike.html") == {
        ("identical", "ada", "twin"),
        ("renamed", "ada", "masked"),
        ("overlapping", "ada", "padded"),
        ("starter", "idle", "sly", "terse"),
    }
    page = (arena.folder / "alike.html").read_text(encoding="utf-8")
    assert re.search(r'"shared"><i>\d+</i>  t = weights.get', page)
    assert "FAVOURITES" not in page
    assert "<script>" not in page
    assert "of the starter" in page
    assert "no verdict" in " ".join(arena("contest", "similar").stdout.split())


def test_code_that_the_class_was_given_is_left_out_too(arena, found):
    entries = {"ada": STARTER + WEIGHER + "A = [1]", "bo": STARTER + WEIGHER + COUNTER}
    assert found(entries) == {("overlapping", "ada", "bo")}
    assert found(entries, starter=arena.write("given.py", STARTER + WEIGHER)) == set()


def test_a_huge_entry_is_read_in_part_and_said_to_be(api, found):
    table = "\n" * 100_000 + "".join(f"X{n} = {n}\n" for n in range(12_000))
    assert found({"big": STARTER + table, "small": STARTER + WEIGHER}) == set()
    assert api.similar().not_read == ["big@1"]


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_another_languages_starter_makes_nobody_alike(arena):
    for name, own in {"ada": "", "bo": "var own = [1, 2, 3].map((n) => n * n);\n" * 9}.items():
        main = arena.json("bot", "new", name, "--language", "javascript")["main"]
        arena.write(main, (arena.folder / main).read_text("utf-8") + own)
        arena("bot", "submit", name, "--set", "turn_cap=1")
    found = arena.json("contest", "similar")["found"]
    assert [(each["kind"], each["entries"]) for each in found] == [("starter", ["ada@1"])]
