"""Both tables fit a phone, upright or on its side, at every decision."""

import os
import random
import re
from pathlib import Path

import pytest

from arena.service.play.site_seating import SiteTableRequest, add_site_table
from arena.service.play.site_table import open_site_table
from arena.service.workspace import Workspace
from arena.web.core.frames import Framer
from bots.appraisal import policy_for
from engine.catalog import game_class
from engine.deck import UploadedDeck
from tests.arena.web.people import Person
from tests.arena.web.visitors import read_message
from tests.command import CLASSROOM

pytestmark = pytest.mark.external
FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
PHONES = [(360, 640), (390, 720), (740, 360)]
WIDE_FONT = "DejaVu Sans"
LONG_NAME = "Wilhelmina Featherstoneh"
# A game's preset, its seats, whether it is guided, and how its player chooses.
GAMES = {
    "mmoist": [
        ("expansion", 2, True, "hoards"),
        ("long names", 2, False, "at random"),
        ("standard", 2, True, "well"),
        ("expansion", 2, False, "at random"),
        ("long names", 2, True, "hoards"),
    ],
    "open-science": [
        ("standard", 5, True, "at random"),
        ("long names", 2, False, "hoards"),
        ("standard", 3, True, "well"),
        ("classroom", 4, False, "at random"),
        ("long names", 5, True, "at random"),
    ],
}


def with_long_names(game):
    """The shipped deck, with each name as long as a name may be."""
    text = game_class(game).default_deck.read_text(encoding="utf-8")
    padding = " of Interdisciplinary Spectrophotometry and Meteorology Studies"
    text = re.sub(
        r'(?m)^name = "([A-Z].*)"', lambda m: f'name = "{(m[1] + padding)[:60].strip()}"', text
    )
    return UploadedDeck("long.toml", text.encode())


def choose(view, style, rng):
    moves = view.moves
    if style == "well":
        return policy_for(view.game).choose(view.sample(0))
    if style == "hoards":  # staff and cards, and never wins
        for kind in ("pay", "hire", "set", "ponder", "pass", "done", "end"):
            if liked := [move for move in moves if move.kind == kind]:
                return liked[0]
    kind = rng.choice(sorted({move.kind for move in moves}))
    return rng.choice([move for move in moves if move.kind == kind])


def boards(arena, game, number):
    """Return the board at each decision of a game between people, as its mover sees it."""
    preset, seats, is_guided, style = GAMES[game][number % len(GAMES[game])]
    rules = {"deck": with_long_names(game)} if preset == "long names" else {"preset": preset}
    seated = ["me"] + ["open"] * (seats - 1)
    request = SiteTableRequest(
        game=game, seats=seated, name=LONG_NAME, is_guided=is_guided, is_brisk=True, **rules
    )
    rng = random.Random(number)
    found = []
    with Workspace(arena.db) as workspace:
        code = add_site_table(workspace, request, "key")
        with open_site_table(workspace, code, None) as table:
            for seat in range(1, seats):
                table.sit(
                    f"key {seat}", f"{seat} {LONG_NAME[2:]}" if seat % 2 else f"Bo {seat}", True
                )
            while not table.is_over:
                seat = table.to_move
                found.append(read_message(Framer(seat, 0).frame(table))["html"])
                table.play(seat, choose(table.view(seat), style, rng))
    return found


def check_layout(site, browser, game, drawn, sizes=PHONES, has_talk=False):
    ada = Person(browser, f"http://{CLASSROOM}:{site.port}", 360)
    page = ada.page
    page.emulate_media(reduced_motion="reduce")
    visitor = site.visitor()
    code = visitor.deal(game, **{"talk": "on"} if has_talk else {})
    if has_talk:
        page.context.add_cookies([{"name": "arena_guest", "value": visitor.key, "url": ada.url}])
        visitor.socket(code).catch_up().answer("say", "W" * 200, key="said")
    page.goto(f"/t/{code}")
    page.wait_for_selector("#heard li" if has_talk else ".board")
    faults = {}
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        for number, html in enumerate(drawn):
            for fault in page.evaluate(FAULTS, [html, WIDE_FONT if number % 2 else ""]):
                kind = f"{width}x{height} {fault.partition(':')[0]}"
                if kind not in faults and (folder := os.environ.get("ARENA_SCREENSHOTS")):
                    page.screenshot(path=Path(folder, f"{game} {kind}.png"))
                faults.setdefault(kind, f"decision {number}, {fault}")
    page.context.close()
    assert not faults, "\n".join(f"{kind}: {case}" for kind, case in faults.items())


@pytest.mark.parametrize("game", GAMES)
def test_the_fullest_tables_fit_a_phone(arena, site, browser, game):
    games = [boards(arena, game, number) for number in range(2)]
    fullest = [html for drawn in games for html in sorted(drawn, key=len)[-4:] + drawn[:2]]
    check_layout(site, browser, game, fullest)


@pytest.mark.release
@pytest.mark.parametrize("number", range(10))
@pytest.mark.parametrize("game", GAMES)
def test_every_decision_fits_a_phone(arena, site, browser, game, number):
    check_layout(site, browser, game, boards(arena, game, number))


@pytest.mark.release
@pytest.mark.parametrize("number", range(5))
def test_every_decision_fits_beside_the_longest_line_of_talk(arena, site, browser, number):
    drawn = boards(arena, "open-science", number)
    check_layout(site, browser, "open-science", drawn, [*PHONES, (1280, 720)], has_talk=True)
