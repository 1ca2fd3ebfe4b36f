"""A tool call, and a prompt that the server cut short, are each told for what they are."""

import os
import warnings

import pytest

from arena import load_game, play_game
from bots.llm.connection import Connection
from bots.llm.prompts import ordinary_tokens
from bots.llm.truncation import GREETING
from bots.llm.types import Paused, Request, Server
from engine.errors import BotFault
from tests.bots.llm.server import first_answer, first_move, says
from tests.bots.llm.test_bot import GOOD, SHORT, ask
from tests.bots.llm.test_commands import SHORT as TERMS
from tournaments.runner.spending import SpendingLedger

FUNCTION = {"name": "browser.search", "arguments": "{}"}
CALLS = [{"id": "1", "type": "function", "function": FUNCTION}]
LONG = load_game("open-science").deal(1)
LONG_VIEW = LONG.view(LONG.to_move)


def tokens(messages):
    return sum(len(each["content"]) for each in messages) // 4


def counting(count, answer=first_answer):
    """Return a reply whose `prompt_tokens` is a function of the messages."""

    def reply(request):
        usage = {"prompt_tokens": count(request["messages"]), "completion_tokens": 9}
        return says(answer(request), usage=usage)

    return reply


def run_an_entry(arena, server, prompt, status=0):
    arena.write("poet/bot.toml", f'model = "tiny"\nprompt = "{prompt}"')
    arena("bot", "submit", "poet")
    bots = f"poet:base_url={server.url},reconnects=1", "random"
    command = "tournament", "run", *bots, *TERMS, "--deals", 1, "--max-calls", 99
    return arena(*command, status=status) if status else arena.json(*command)


@pytest.mark.parametrize(
    "reply",
    [
        says(None, "tool_calls", tool_calls=CALLS),
        says("", "stop", tool_calls=CALLS, usage=None),
        says("Let me look.", "stop", tool_calls=CALLS, reasoning="Hm."),
        says(None, "length", tool_calls=CALLS),
        says(None, None, function_call=FUNCTION),
        says(None, "function_call_filter: MALFORMED_FUNCTION_CALL"),
    ],
    ids=range(6),
)
def test_a_tool_call_is_asked_again_and_then_pauses(server, reply):
    server.script = [reply]
    assert ask(server)[1]["lost_calls"] == 1
    assert server.requests[0]["seed"] != server.requests[1]["seed"]
    server.usual = reply
    with pytest.raises(Paused, match=r"with a tool call .*Turn off its tools"):
        ask(server, "reconnects=1")


@pytest.mark.parametrize("calls", [[], None, CALLS], ids=range(3))
def test_a_legal_move_is_good_whatever_comes_with_it(server, calls):
    server.usual = says(GOOD, tool_calls=calls)
    assert ask(server)[0] == "done"


def test_a_tool_call_is_not_taken_for_a_lack_of_tokens(server):
    server.script, server.usual = [says("Hm", "length")], says(None, tool_calls=CALLS)
    with pytest.raises(Paused, match=r"'browser\.search'"), pytest.warns(match="ran out"):
        ask(server, "reconnects=0")


@pytest.mark.parametrize(
    "count",
    [
        *(lambda sent, n=n: min(tokens(sent), n) for n in (700, 1024, 1500, 2000, 2047, 2048)),
        lambda sent: 1026 if tokens(sent) > 2048 else tokens(sent),  # half, as Ollama now does
        lambda sent: 2048,
        lambda sent: 512,
        lambda sent: tokens(sent[-1:]) + 300,  # it drops the rules
    ],
    ids=range(10),
)
def test_a_prompt_that_was_cut_short_pauses_even_with_a_legal_answer(server, count, tmp_path):
    server.usual = counting(count)
    server.script = [counting(lambda sent: tokens(sent) + 7)]
    ask(server)
    (tmp_path / "s.txt").write_text("Publish early. " * 50)
    with pytest.raises(Paused, match=r"cut the prompt short.*context to 8,192"):
        ask(server, f"prompt={tmp_path / 's.txt'}", LONG_VIEW)


def test_a_retry_from_which_the_question_was_dropped_is_not_held_against_the_model(server):
    def ollama(sent):
        return tokens(sent) if len(sent) <= 2 else tokens([sent[0], *sent[2:]])

    server.usual = counting(ollama, lambda request: "Hm.")
    with pytest.raises(Paused, match="cut the prompt short"):
        ask(server)


@pytest.mark.parametrize(
    ("count", "tests"),
    [
        *((lambda sent, n=n: n, 0) for n in (None, 0, 10, 100, 500, 1000, 4096)),
        (tokens, 0),
        (lambda sent: sum(len(each["content"].split()) for each in sent), 0),
        (lambda sent: 777, 2),
        (lambda sent: tokens(sent) * 2 // 3, 3),  # a tokeniser better than any
    ],
    ids=range(11),
)
def test_a_count_that_is_only_odd_is_tested_once_at_most(server, count, tests):
    server.usual = counting(count)
    record = play_game(SHORT, [server.spec(), "random"], 1)
    assert record.forfeit is None
    assert len(server.requests) - record.usage[0]["calls"] == tests
    assert record.usage[0].get("lost_calls", 0) == tests


def test_a_server_that_counts_only_what_it_had_not_cached_is_believed(server):
    def fresh(sent):
        before = server.requests[-2]["messages"] if server.requests[1:] else []
        return tokens([each for each in sent if each not in before]) + 200

    server.usual = counting(fresh)
    usage = play_game(SHORT, [server.spec(), "random"], 1).usage[0]
    assert usage["lost_calls"] == 3 < usage["calls"]


def test_a_second_test_of_a_count_is_not_answered_from_the_cache(server):
    def uncached(_):
        *before, text = ("".join(m["content"] for m in r["messages"]) for r in server.requests)
        cached = max((len(os.path.commonprefix([text, each])) for each in before), default=0)  # noqa: RUF071
        return max(1, (len(text) - cached) // 4)

    server.usual = counting(uncached)
    connection = Connection(Server("tiny", server.url), 1)
    for word in ("one ", "two ", "six "):
        messages = [
            {"role": "system", "content": "Win " * 2000},
            {"role": "user", "content": word * 512},
        ]
        connection.complete(Request(messages, ["done"]))
    assert sum(" the the" in each["messages"][0]["content"] for each in server.requests) == 2


@pytest.mark.parametrize(("most", "warns"), [(128, 1), (500, 1), (1000, 0)])
def test_a_count_that_may_be_a_stubs_is_only_remarked_on(server, most, warns):
    server.usual = counting(lambda sent: most, lambda request: "Hm.")
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        with pytest.raises(BotFault) as fault:
            ask(server)
    words = f"only {most} tokens in a prompt of 1,"
    assert sum(words in str(each.message) for each in given) == warns
    assert (words in str(fault.value)) == ("truncated" in str(fault.value)) == bool(warns)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>\n{"name": "search", "arguments": {"move": "done"}}\n</tool_call>',
        '{"name": "search", "parameters": {}}',
    ],
    ids=range(2),
)
def test_a_tool_call_that_is_written_as_text_is_named(server, text):
    server.usual = says(text)
    with pytest.raises(BotFault, match=r"a tool call \(to 'search'\) written as text"):
        ask(server, "retries=0")


def test_a_whole_prompt_may_happen_to_be_as_long_as_a_context(server):
    ask(server, "retries=1", LONG_VIEW)
    excess = tokens(server.requests[0]["messages"]) - 2048
    server.usual = counting(lambda sent: max(9, tokens(sent) - excess))
    assert ask(server, "timeout=99", LONG_VIEW)[1]["lost_calls"] == 2


@pytest.mark.release
def test_an_exam_marks_no_model_for_either(arena, server):
    server.usual = says(None, tool_calls=CALLS)
    assert "tool call" in arena("exam", server.spec("reconnects=0"), "--size", 2, status=1).stderr
    server.usual = counting(lambda sent: min(tokens(sent), 1024))
    assert "OLLAMA_CONTEXT_LENGTH" in arena("exam", server.spec(), "--size", 2, status=1).stderr


def tools_for_poets(request):
    is_a_poets = "poets" in request["messages"][0]["content"]
    return says(None, tool_calls=CALLS) if is_a_poets else first_move(request)


def halving(context):
    """Return a reply from a server that halves a prompt, and counts each digit as a token."""

    def count(sent):
        whole = tokens(sent) + sum(each.isdigit() for each in sent[0]["content"])
        return whole if whole <= context else context // 2 + 2

    return counting(count)


@pytest.mark.parametrize(
    ("reply", "models", "error", "words"),
    [
        (tools_for_poets, ["tiny"], BotFault, "tool call"),
        (says(None, tool_calls=CALLS), ["tiny", "other"], BotFault, "tool call"),
        (says("Let me look.", tool_calls=CALLS), ["tiny"], Paused, "tool call"),
        (halving(8192), ["tiny"], BotFault, "context to 10,240"),
        (halving(2048), ["tiny"], Paused, "context to 8,192"),
    ],
    ids=range(5),
)
def test_an_entry_forfeits_unless_the_server_would_fail_anyone(server, reply, models, error, words):
    server.usual, server.models = reply, models
    ordinary = ordinary_tokens(load_game("open-science", talk="on"))
    connection = Connection(Server("tiny", server.url, reconnects=0), 1, ordinary_tokens=ordinary)
    prompt = "Hire poets. " * 420 + "1 2 3456789" * 700
    with pytest.raises(error, match=words):
        connection.complete(Request([{"role": "user", "content": prompt}], ["done"]))


@pytest.mark.parametrize(("fixed", "error"), [("tiny", Paused), ("other", BotFault)])
def test_an_entry_answers_for_tool_calls_only_from_a_model_that_it_chose(server, fixed, error):
    server.usual, server.models = says(None, tool_calls=CALLS), ["tiny", "other"]
    ledger = SpendingLedger(None, fixed_model=fixed)
    asked = Server("tiny", server.url, reconnects=0)
    with pytest.raises(error, match="tool call"):
        Connection(asked, 1, ledger, ordinary_tokens=2000).complete(Request(GREETING, ["done"]))


@pytest.mark.release
def test_tool_calls_from_the_model_that_a_contest_fixes_are_no_entrys_loss(arena, server):
    arena("contest", "init", "--llm-url", server.url, "--llm-model", "tiny", "--set", "turn_cap=2")
    server.usual, server.models = says(None, tool_calls=CALLS), ["tiny", "other"]
    assert "Turn off its tools" in " ".join(run_an_entry(arena, server, "Win.", 1).stderr.split())
    assert arena.stored_games() == 0


@pytest.mark.release
@pytest.mark.parametrize("cause", ["tool call", "cut the prompt short"])
def test_an_entry_cannot_stop_a_contest_by_either(arena, server, cause):
    server.usual = {
        "tool call": tools_for_poets,
        "cut the prompt short": counting(lambda sent: min(tokens(sent), 4096)),
    }[cause]
    loser = run_an_entry(arena, server, "Hire poets. " * 1500)["standings"][1]
    assert loser["forfeits"] == 2
    assert cause in loser["forfeit_reasons"][0]


@pytest.mark.release
def test_a_context_too_small_for_an_ordinary_prompt_is_no_entrys_loss(arena, server):
    server.usual = counting(lambda sent: min(tokens(sent), 1024))
    assert "Raise its context" in " ".join(run_an_entry(arena, server, "Win.", 1).stderr.split())
    assert arena.stored_games() == 0
    server.usual = first_move
    arena("tournament", "resume", "t", "--max-calls", 99)
    assert [row["forfeits"] for row in arena.json("tournament", "show", "t")["standings"]] == [0, 0]
