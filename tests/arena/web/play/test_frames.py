"""What a frame holds, at every position of many games."""

import random
import re

import pytest

from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from arena.service.play.site_seating import SiteTableRequest, add_site_table
from arena.service.play.site_table import open_site_table
from arena.service.workspace import Workspace
from arena.web.core.frames import Framer
from tests.arena.play.seats import secret_state
from tests.arena.web.visitors import read_message
from tests.engine.mmoist.positions import PROBES as MMOIST
from tests.engine.mmoist.positions import position
from tests.engine.open_science.positions import PROBES as OPEN_SCIENCE

RULES = [
    ("mmoist", "standard", 2),
    ("mmoist", "expansion", 2),
    ("open-science", "standard", 3),
    ("open-science", "tense", 2),
    ("open-science", "classroom", 4),
]


def positions(arena, game, preset, seats, games):
    """Yield a table of people, at each decision of some games that they play at random."""
    rng = random.Random(0)
    seated = ["me"] + ["open"] * (seats - 1)
    request = SiteTableRequest(game=game, preset=preset, seats=seated, is_guided=True)
    with Workspace(arena.db) as workspace:
        for _ in range(games):
            with open_site_table(
                workspace, add_site_table(workspace, request, "key"), None
            ) as table:
                while not table.is_over:
                    yield table
                    moves = table.view(table.to_move).moves
                    kind = rng.choice(sorted({move.kind for move in moves}))
                    table.play(table.to_move, rng.choice([m for m in moves if m.kind == kind]))


def frame(table, seat):
    """As a browser that has been watching gets it, with the beats of its motion."""
    return Framer(seat, max(table.event_count - 20, 0), is_watching=True).frame(table)


@pytest.mark.parametrize(("game", "preset", "seats"), RULES)
def test_every_legal_move_can_be_tapped_and_no_other(arena, game, preset, seats):
    for table in positions(arena, game, preset, seats, games=4):
        view = table.view(table.to_move)
        html = read_message(frame(table, view.seat))["html"]
        values = re.findall(r'data-do="(?:move|stage)" data-value="(\d+)', html)
        assert set(map(int, values)) == {move.id for move in view.moves}


@pytest.mark.parametrize(("game", "preset", "seats"), RULES)
def test_frames_are_byte_identical_when_only_hidden_cards_differ(arena, game, preset, seats):
    rng, probes, differed = random.Random(0), MMOIST if game == "mmoist" else OPEN_SCIENCE, 0
    cards_shown = 0
    for number, table in enumerate(positions(arena, game, preset, seats, games=2)):
        seat, state = number % seats, secret_state(table)
        # Until it is plain that the disguises are real, another seat looks too.
        viewers = [seat, None] if differed > 10 else [seat, None, (seat + 1) % seats]
        before = [frame(table, viewer) for viewer in viewers]
        twin = table._referee.state = table._referee.record().replay()
        probes.disguise(twin, seat, rng)
        after = [frame(table, viewer) for viewer in viewers]
        assert after[:2] == before[:2]
        cards_shown += any(beat[-1] for beat in read_message(after[0])["beats"])
        differed += after != before
        table._referee.state = state
    assert differed > 10
    assert cards_shown > 10


def test_no_frame_tells_the_others_that_a_bid_is_being_made(arena):
    bids, before = 0, None
    for table in positions(arena, "mmoist", "standard", 2, games=4):
        now = [frame(table, viewer) for viewer in (1 - table.to_move, None)]
        if table.view(table.to_move).moves[0].kind == "bid":
            bids += 1
            assert now == before
        before = now
    assert bids


def test_a_button_states_what_its_card_then_does():
    hand = ["maths Postdoc", "Conference", "Small Grant", "Fabricate results", "Lab explosion"]
    mine = {"hand": hand, "staff": ["chemistry Undergrad"] * 3, "bp": 9, "ap": 20, "impact": 4}
    state = position(mine, {"impact": 3})
    view = state.view(0)
    html = board(Scene(state.game, view.table, ["Ada", "Bo"], 0, 0, view))
    claims = re.findall(r'data-value="(\d+)">[\w ]+ <small>([\w ]+) from \d+ to (\d+)<', html)
    assert len(claims) == len(hand)
    for move, subject, figure in claims:
        played = state.copy()
        played.play(state.game.all_moves[int(move)])
        after = played.view(0).table
        figures = {
            "Your AP go": after.me.ap,
            "You rise": after.me.impact,
            "Your budget grows": after.me.slots,
            "Bo falls": after.opponent.impact,
            "Their budget falls": after.opponent.slots,
        }
        assert figures[subject] == int(figure)


def test_the_gains_that_are_played_out_add_up_to_the_scores(arena):
    for table in positions(arena, "mmoist", "expansion", 2, games=3):
        beats = read_message(Framer(0, 0, is_watching=True).frame(table))["beats"]
        gains = [sum(beat[4] for beat in beats if beat[0] == seat) for seat in (0, 1)]
        labs = table.view(0).table
        assert gains == [labs.me.impact, labs.opponent.impact]
