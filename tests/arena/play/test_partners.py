"""Built-in partners say why they move, and heed a person's request."""

import random
import re

import pytest

from arena import Event, Message, UsageError, load_game, play_game
from bots.loading.loader import Loader
from engine.open_science.progress import lacking, still_needed
from engine.words import first_person, second_person
from tests.arena.play.seats import play_until, seated
from tests.engine.open_science.positions import PROBES, position
from tournaments.referee.partners import Partners
from tournaments.referee.seat import Answer

GAME = load_game("open-science")
BY_NAME = {card.name: card for card in GAME.cards}
NAMES = ["Ada", "Bo", "Cy"]


def partners(source="heuristic"):
    return Partners(GAME, [Loader().resolve(source, GAME)] * 3, NAMES)


def test_unasked_they_move_as_ever_and_their_sayings_are_kept(api):
    table = seated(api, GAME, ["heuristic"] * 2)
    play_until(table, lambda: table.view(0).table.turn > 9)
    said = [line.text for line in table.story(0) if line.kind == "says"]
    assert len(said) > 5
    with api.resume_table(table.id) as resumed:
        assert resumed.story(0) == table.story(0)
    group = partners()
    record = play_game(GAME, ["heuristic"] * 3, 1)
    for state, move in zip(record.steps(), record.moves, strict=False):
        assert group.consider(state.view(state.to_move), Answer(move)).move == move


def test_a_saying_is_true_and_the_same_whatever_else_the_speaker_holds():
    group, rng, claims = partners(), random.Random(0), 0
    for seed in range(12):
        record = play_game(GAME, ["heuristic"] * 3, seed)
        for state, move in zip(record.steps(), record.moves, strict=False):
            seat = state.to_move
            view = state.view(seat)
            saying = group.consider(view, Answer(move)).line
            twin = state.copy()
            PROBES.disguise(twin, (seat + 1) % 3, rng)
            if move in twin.moves() and min(len(twin.moves()), len(view.moves)) > 1:
                assert (group.consider(twin.view(seat), Answer(move)).line) == saying
            if claim := re.search(r"(.+) needs ([^,.]+)", saying):
                claims += 1
                assert BY_NAME[claim[2]].id in BY_NAME[claim[1]].requires
            if "No Insight waits" in saying:
                for insight in still_needed(view.table, GAME.guide.faces):
                    for player in view.table.players:
                        assert move.card not in lacking(insight, player.access, GAME.guide.faces)
            if claim := re.search(r"That makes (\d)", saying):
                claims += 1
                state.play(move)
                assert state.view(seat).table.insights == int(claim[1])
    assert claims > 30


def test_a_random_partner_claims_no_reason():
    view = position({"hand": "M1"}).view(0)
    answer = partners("random").consider(view, Answer(GAME.parse_move("research M1")))
    assert answer.line == "I choose at random."


def test_a_request_is_served_step_by_step_and_then_dropped():
    state, group, told = position({"hand": "M1 M3 D3"}, {"role": "R7"}, points=2), partners(), []
    words, wanted = group.request(state.view(1), "d3")
    group.hear(Message(1, words, wants=wanted))
    for _ in range(20):
        if state.to_move == 0 and group.requests:
            move, _, saying = group.consider(state.view(0), Answer(GAME.parse_move("end")))
            told += [(move.text, saying)] if saying and "asked" in saying else []
            state.play(move)
        elif group.requests:
            state.play("end")
        group.drop_met_requests(state)
    assert told[0] == ("research M3", "Bo asked for D3, which rests on M3.")
    assert told[-1] == ("publish D3 open", "Bo asked for D3.")
    assert group.requests == {}


def test_asking_brings_an_idea_sooner(api):
    def turn_of_access(seed, asks):
        with seated(api, GAME, ["heuristic"] * 2, seed=str(seed)) as table:
            play_until(table, lambda: table.view(0).table.turn)
            if asks:
                table.ask_for(0, "M6")
            play_until(table, lambda: table.is_over or "M6" in table.view(0).table.me.access)
            return table.view(0).table.turn

    gains = [turn_of_access(seed, False) - turn_of_access(seed, True) for seed in range(3)]
    assert sum(gains) > 5


def test_a_request_for_nothing_known_is_refused(api):
    table = seated(api, GAME, ["heuristic"] * 2)
    with pytest.raises(UsageError, match="Unknown Idea"):
        table.ask_for(0, "Z9")
    assert table.partners.requests == {}


def test_a_retraction_from_the_readers_table_says_your_table():
    event = Event("retract", 1, "retracts M1 from the table of", other=0)
    told = [GAME.guide.story([event], NAMES, you=seat)[0].text for seat in (0, 2)]
    assert told == ["Bo retracts M1 from your table.", "Bo retracts M1 from the table of Ada."]


def test_sentences_change_person():
    assert second_person("pays 2 BP, and has 5 AP") == "pay 2 BP, and have 5 AP"
    assert second_person("researches M1") == "research M1"
    assert first_person("It costs you less, and you keep your card.") == (
        "It costs me less, and I keep my card."
    )
