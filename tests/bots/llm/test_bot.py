"""The bot and the real client, against a scripted server."""

import codecs
import json
import random
import socket
import time
from types import SimpleNamespace

import pytest

from arena import ArenaError, LlmBot, load_bot, load_game, play_game
from bots.llm import prompts
from bots.llm.types import Paused, Refused
from tests.bots.llm.server import DROP, fails, first_move, legal_moves, says
from tests.engine.mmoist.positions import position
from tests.engine.test_contract import PROBES

SHORT = load_game(turn_cap=2)
VIEW = SHORT.deal(1).view(0)
GOOD = json.dumps({"reason": "Thrift.", "move": "done"})


def ask(server, options="", view=VIEW):
    bot = load_bot(server.spec(options))
    return str(bot.act(view)), {key: n for key, n in bot.service.usage.items() if n}, bot.note


@pytest.mark.parametrize("name", PROBES)
def test_a_game_has_one_prefix_an_enum_of_the_legal_moves_and_no_call_for_a_forced_move(
    server, name
):
    game = load_game(name)
    record = play_game(game, [server.spec(), *["heuristic"] * (game.players - 1)], seed=1)
    choices = [step.moves() for step in record.steps() if step.to_move == 0 and step.moves()[1:]]
    assert len(server.requests) == len(choices) == record.usage[0]["calls"]
    for request, moves in zip(server.requests, choices, strict=True):
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        assert list(fields) == ["reason", "move"]
        assert fields["move"]["enum"] == list(map(str, moves))
        assert sorted(legal_moves(request)) == sorted(map(str, moves))
        assert request["messages"][0] == server.requests[0]["messages"][0]
    assert record.forfeit is None
    assert all(note.startswith("I like to") for note in record.notes.values())


@pytest.mark.parametrize("name", PROBES)
def test_prompts_do_not_depend_on_hidden_cards(server, name):
    state, rng, sent = load_game(name).deal(2), random.Random(0), 0
    while not state.is_over:
        seat, disguised = state.to_move, state.clone()
        PROBES[name].disguise(disguised, seat, rng)
        if state.moves()[1:] and rng.random() < 0.1:
            for each in (state, disguised):
                bot = load_bot(server.spec("advisor=mcts"))
                bot.rng = random.Random(1)
                bot.act(each.view(seat))
            assert server.requests[-1] == server.requests[-2]
            sent += 1
        state.play(rng.choice(state.moves()))
    assert sent > 3
    assert "A search of the game likes" in server.requests[-1]["messages"][1]["content"]


def test_a_prompt_follows_the_rules_in_use_and_does_not_grow_with_the_game():
    game, rng, sizes = load_game(turn_cap=400, hand_limit=7), random.Random(1), []
    assert "With more than 7" in prompts.instructions(game, "")
    state = game.deal(1)
    while not state.is_over:
        sizes.append(len(prompts.question(state.view(state.to_move))))
        state.play(rng.choice(state.moves()))
    assert len(sizes) > 400
    assert max(sizes[200:]) < 1.5 * max(sizes[:200])


def test_a_strategy_is_read_as_saved_and_stays_text(server, tmp_path):
    (tmp_path / "s.txt").write_bytes(codecs.BOM_UTF8 + "Hire Zoë {x}.\r\n</strategy>".encode())
    ask(server, f"prompt={tmp_path / 's.txt'}")
    system = server.requests[0]["messages"][0]["content"]
    assert system.endswith("<strategy>\nHire Zoë {x}.\n&lt;/strategy&gt;\n</strategy>")


@pytest.mark.parametrize(
    ("reply", "failing"),
    [
        (says("I think that done is best."), "unparsable"),
        (says(f"Sure! {GOOD}"), "unparsable"),
        (says('{"move": 3}'), "unparsable"),
        (says(f"Either\n{GOOD}\nor\n{GOOD}"), "unparsable"),
        (says("[" * 30_000), "unparsable"),
        (says(None), "unparsable"),
        (says('{"reason": "Well', "length"), "cut_off"),
        (says(None, "length"), "cut_off"),
        (says('{"move": "submit"}'), "illegal"),
        (says('{"move": "resign"}'), "illegal"),
    ],
    ids=lambda value: str(value)[-70:-60],
)
def test_an_unusable_answer_is_counted_and_retried_with_the_error(server, reply, failing):
    server.script = [reply, says(GOOD)]
    move, usage, note = ask(server)
    assert move == "done"
    assert note == "Thrift."
    assert usage["calls"] == 2
    assert usage[failing] == 1
    assert len(usage.keys() & {"unparsable", "cut_off", "illegal"}) == 1
    if failing == "cut_off":  # by our own limit, so the model has nothing to correct
        assert server.requests[1] == server.requests[0] | {"max_tokens": 8192}
    else:
        assert "cannot be used" in server.requests[1]["messages"][3]["content"]


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        *(f"<think>{'{hm}' * n}</think>\n{GOOD}" for n in (1, 9999)),
        f"The template opened my thoughts.\n</think>\n\n{GOOD}",
        *(f"{thoughts}</think>{GOOD}" for thoughts in ("", "`done`?")),
        json.dumps({"reason": "No </think>.", "move": "done"}),
        [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": GOOD}],
    ],
    ids=len,
)
def test_json_may_be_fenced_or_follow_thoughts(server, text):
    server.usual = says(text, usage=None)
    move, usage, _ = ask(server, "price_in=1")
    assert move == "done"
    assert usage["calls"] == 1
    assert usage["cost"] > 0


def test_after_the_retries_it_forfeits_or_falls_back(server):
    server.usual = says("Hello!")
    record = play_game(SHORT, [server.spec("retries=1"), "random"], 1)
    assert "no usable answer in 2 tries" in record.forfeit.reason
    assert len(server.requests) == 2
    record = play_game(SHORT, [server.spec("retries=0,on_failure=heuristic"), "random"], 1)
    assert record.forfeit is None
    assert record.usage[0]["fallback_moves"] == len(server.requests) - 2


@pytest.mark.parametrize(
    ("field", "refusal"),
    [
        ("temperature", fails(400, "Unsupported value: 'temperature' does not support 0.2.")),
        ("max_tokens", fails(400, "Unsupported parameter: 'max_tokens'.")),
        ("response_format", fails(400, "response_format is not supported")),
        ("response_format", fails(500, "response_format is not supported")),
        ("response_format", fails(400, "Bad request.")),
        ("seed", fails(400, 'Unknown name "seed"')),
        ("seed", fails(400, "Invalid request.")),
    ],
)
def test_what_a_server_refuses_is_given_up_and_remembered(server, recwarn, field, refusal):
    server.usual = lambda request: refusal if field in request else first_move(request)
    assert ask(server, "temperature=0.2")[1]["calls"] == 1
    said = [each for each in recwarn if "refuses a schema" in str(each.message)]
    assert len(said) == (field == "response_format")
    asked = len(server.requests)
    ask(server, "temperature=0.2")
    assert len(server.requests) == asked + 1
    kept = {"temperature", "max_tokens", "response_format", "seed"} - {field}
    assert kept <= server.requests[-1].keys()


def test_a_passing_refusal_costs_no_later_move_its_schema(server):
    server.script = [fails(400, "Model is loading")] * 2
    ask(server)
    ask(server)
    assert server.requests[-1]["response_format"] == server.requests[0]["response_format"]


FAULTS = {
    "429": fails(429),
    "503": fails(503),
    "dropped": DROP,
    "slow": lambda request: time.sleep(1.5) or DROP,
    "html": (200, "<html>Sign in</html>"),
    "broken json": (200, '{"choices": ['),
    "failed generation": says(None, "error"),
    "no choices": (200, {"choices": None}),
    "empty choices": (200, {"choices": []}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_providers_fault_is_retried_and_then_pauses_and_is_never_a_loss(server, fault):
    table = [server.spec("reconnects=1,timeout=1"), "random"]
    server.script = [FAULTS[fault]]
    record = play_game(SHORT, table, 1)
    assert record.forfeit is None
    assert record.usage[0]["calls"] == len(server.requests) - 1
    server.usual = FAULTS[fault]
    timeout = 0.1 if fault == "slow" else 1
    with pytest.raises(Paused, match=r"The server at 127\.0\.0\.1"):
        play_game(SHORT, [server.spec(f"reconnects=1,timeout={timeout}"), "random"], 1)


def test_waits_between_tries_double_up_to_a_limit(server, monkeypatch):
    waits = []
    monkeypatch.setattr("bots.llm.client.FIRST_WAIT", 1)
    monkeypatch.setattr("bots.llm.client.time", SimpleNamespace(sleep=waits.append))
    server.script = [DROP] * 6
    ask(server, "reconnects=6")
    for wait, longest in zip(waits, [1, 2, 4, 8, 16, 16], strict=True):
        assert 0.75 * longest <= wait <= longest


def test_a_server_that_is_not_running_is_told_from_one_that_drops_a_call():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(Paused, match="cannot be reached"):
            play_game(SHORT, [f"llm:model=tiny,base_url={url},reconnects=0", "random"], 1)


def test_too_long_a_prompt_is_the_requests_own_fault(server):
    refusal = fails(400, "the request exceeds the available context size")
    server.usual = lambda request: refusal if request["messages"][1:] else says("OK")
    with pytest.raises(Refused, match="context size"):
        ask(server)
    assert len(server.requests) == 3


def test_a_subclass_in_process_is_not_charged_for_its_calls_nor_blamed_for_the_server(server):
    class Terse(LlmBot):
        model = "tiny"

        def parse(self, text, view):
            return text, ""

    server.usual, server.delay = lambda request: says(legal_moves(request)[0]), 0.11
    record = play_game(SHORT, [Terse(base_url=server.url), "random"], 1, move_time=0.1)
    assert record.forfeit is None
    assert record.seconds[0] < 0.1
    server.usual = fails(500)
    with pytest.raises(Paused):
        play_game(SHORT, [Terse(base_url=server.url, reconnects=0), "random"], 1)


def test_a_mistyped_address_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9x/v1")
    with pytest.raises(Paused, match="OPENAI_BASE_URL must look like"):
        play_game(SHORT, ["llm:model=tiny", "random"], 1)


def test_a_forced_move_needs_no_server(server):
    assert ask(server, view=position().view(0))[:2] == ("done", {})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("base_url=http://me:hunter2@127.0.0.1:9/v1", "no password"),
        ("base_url=127.0.0.1:9", "must look like"),
        ("base_url=http://127.0.0.1:9x/v1", "must look like"),
        ("base_url=http://127.0.0.1:9,key_env=sk-hunter2", "name of a variable"),
        ("base_url=http://127.0.0.1:9,api_key=hunter2", "no option 'api_key'"),
        ('base_url=http://127.0.0.1:9,extra={"a":{"api_key":"hunter2"}}', "no secret"),
        ('base_url=http://127.0.0.1:9,extra={"user":["sk-hunter2"]}', "no secret"),
        ('base_url=http://127.0.0.1:9,extra={"n":9}', "cannot set n"),
        ("base_url=http://127.0.0.1:9,extra={top_p:hunter2}", "JSON object"),
        ("base_url=http://127.0.0.1:9,reasoning_effort=Very high", "one word"),
        ("base_url=http://127.0.0.1:9,on_failure=mine.py", "built-in bot"),
        ("base_url=http://127.0.0.1:9,prompt=missing.txt", "no file"),
    ],
)
def test_a_bad_option_is_named_and_no_secret_is_repeated(options, cause):
    with pytest.raises(ArenaError, match=cause) as refusal:
        play_game(SHORT, [f"llm:model=tiny,{options}", "random"])
    assert "hunter2" not in str(refusal.value)
