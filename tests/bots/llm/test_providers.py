"""What real providers are documented or reported to do, replayed to the real client."""

import json
import time
from dataclasses import replace

import pytest

from arena import load_game, play_game
from bots.llm.types import Paused
from bots.loading.loader import Loader, identified
from tests.bots.llm.server import DROP, fails, first_answer, first_move, says
from tests.bots.llm.test_bot import GOOD, SHORT, ask
from tests.bots.llm.test_commands import SHORT as TERMS
from tests.bots.llm.test_commands import account

NO_ROOM = fails(
    400, "Could not finish the message because max_tokens or model output limit was reached."
)
NEWER_NAME = fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")


def used(completion, total=None, reasoning=None):
    details = {"completion_tokens_details": {"reasoning_tokens": reasoning}}
    return {"prompt_tokens": 100, "completion_tokens": completion, "total_tokens": total} | details


BILLS = {
    "OpenAI": used(250, 350, 240),
    "OpenAI, with no total": used(250, None, 240),
    "xAI": used(10, 350, 240),
    "xAI, with no total": used(10, None, 240),
    "Gemini": used(10, 350),
}


@pytest.mark.parametrize("provider", BILLS)
def test_thinking_is_counted_once_wherever_it_is_billed(arena, server, provider):
    server.usual = lambda request: says(first_answer(request), usage=BILLS[provider])
    usage = ask(server, "price_out=1000")[1]
    assert usage["tokens_out"] == 250
    assert usage["tokens_reasoning"] == 240
    assert usage["cost"] == 0.25
    limits = "--max-cost", 1, "--concurrency", 1
    arena("tournament", "run", server.spec("price_out=1000"), "random", *TERMS, *limits)
    assert len(server.requests) == 1 + 4


def test_the_limit_of_tokens_holds_under_either_name(server):
    ask(server, "max_tokens=77")
    assert server.requests[-1]["max_tokens"] == 77  # the only one that Ollama reads
    server.usual = lambda request: NEWER_NAME if "max_tokens" in request else first_move(request)
    assert ask(server, "max_tokens=77")[1]["calls"] == 1
    assert server.requests[-1]["max_completion_tokens"] == 77
    assert len(server.requests) == 3


@pytest.mark.parametrize("ending", ["insufficient_system_resource", "aborted", "novel", None])
def test_no_unknown_ending_is_the_models_fault(server, ending):
    table = [server.spec("reconnects=1,retries=0"), "random"]
    server.script = [says('{"reason": "I am done', ending)]
    server.usual = lambda request: says(first_answer(request), ending)
    record = play_game(SHORT, table, 1)
    assert record.forfeit is None
    assert record.usage[0]["lost_calls"] == 1
    server.usual = says("", ending)
    with pytest.raises(Paused, match=f"finish_reason {ending}"):
        play_game(SHORT, table, 1)


def test_an_answer_among_the_thoughts_plays(server):
    server.usual = says("", reasoning_content=GOOD)  # LM Studio
    assert ask(server)[::2] == ("done", "Thrift.")


@pytest.mark.parametrize("form", ["Let me see.\n\n```json\n{}\n```\nGood luck!", "I choose:\n{}"])
def test_anthropic_lists_no_models_and_ignores_the_schema(arena, server, form):
    server.key, server.lists_models = "sk-ant-good-key", False
    server.usual = lambda request: says(form.format(first_answer(request)))
    command = "match", server.spec("retries=0,key_env=OPENAI_API_KEY"), "random", *TERMS[:4]
    assert arena.json(*command, env={"OPENAI_API_KEY": server.key})["forfeit"] is None
    assert "refused the key" in arena(*command, env={"OPENAI_API_KEY": "sk-bad"}, status=1).stderr


@pytest.mark.parametrize(
    "refusal",
    [
        fails(400, "tinny is not a valid model ID", code=400),
        fails(403, "Project `p` does not have access to this.", code="model_not_found"),
    ],
    ids=["OpenRouter", "OpenAI"],
)
def test_one_entrys_typo_fails_that_entry_alone(arena, server, refusal):
    server.unknown_model = refusal
    for model in "tiny", "tinny":
        arena.write(f"in/{model}/bot.toml", f'model = "{model}"\nprompt = "Win."')
    arena("bot", "submit", "in", "--each")
    options = *TERMS, "--deals", 1, "--max-calls", 999
    result = arena.run("--submitted", *options, env={"OPENAI_BASE_URL": server.url})
    good, bad = result["standings"]
    assert good["bot"] == "tiny"
    assert good["forfeits"] == 0
    assert bad["forfeits"] == 2
    assert refusal[1]["error"]["message"].rstrip(".") in bad["forfeit_reasons"][0]


@pytest.mark.parametrize(
    "first",
    [
        (200, {"error": {"code": 502, "message": "The first words"}}),
        (200, {"error": {"message": "Provider error", "metadata": {"raw": "The first words"}}}),
        (200, {"choices": [{"finish_reason": "error", "error": {"message": "The first words"}}]}),
        (429, [{"error": {"message": "The first words"}}]),
        fails(400, "The first words"),
        fails(400, "The first words: max_tokens must be at most 512"),
        (200, {"message": "The first words"}),
    ],
    ids=range(7),
)
def test_the_servers_first_message_reaches_the_user(server, first):
    server.script, server.usual = [first], fails(400 if first[0] == 400 else 503, "Later words")
    with pytest.raises(Paused, match="The first words"):
        ask(server, "reconnects=1")


def test_running_out_of_tokens_is_told_from_bad_play_and_stops_a_run(arena, server):
    server.usual = lambda request: NEWER_NAME if "max_tokens" in request else NO_ROOM
    spec = server.spec("price_out=1000,retries=0,max_tokens=1024")
    done = arena("tournament", "run", spec, "random", *TERMS, "--concurrency", 1, status=1)
    assert "Warning: 'tiny' ran out of its 1,024 tokens" in done.stderr
    assert "ran out of tokens in 3 of 3 games" in done.stderr
    result = arena.json("tournament", "show", "t")
    assert "raise its max_tokens" in result["standings"][1]["forfeit_reasons"][0]
    found = account(result)
    assert found["cut_off"] == 3
    assert found["out_of_tokens"] == 3
    billed = sum("max_tokens" not in each for each in server.requests)
    assert found["cost"] == pytest.approx(billed * 1.024)
    assert "which is not bad play" in " ".join(arena("tournament", "show", "t").stdout.split())
    meant = server.spec("retries=0,on_failure=forfeit")
    assert arena.run(meant, "random", *TERMS[:4], "--deals", 3)["games"] == 6


def test_a_name_that_a_server_takes_but_does_not_list_gets_a_warning(arena, server):
    server.models, server.unknown_model = ["other.gguf"], None  # llama.cpp
    command = "match", server.spec(), "random", *TERMS[:4]
    assert "answers for 'tiny', but lists only others: 'other.gguf'" in arena(*command).stderr
    server.models = ["tiny:latest"]  # Ollama
    assert "Warning" not in arena(*command).stderr


@pytest.mark.parametrize(
    "fault", [lambda _: time.sleep(0.5) or DROP, DROP, fails(504)], ids=range(3)
)
def test_a_call_that_may_have_been_billed_counts_against_the_limits(arena, server, fault):
    server.usual, spec = fault, server.spec("timeout=0.2,reconnects=9,price_out=1000")
    command = "tournament", "run", spec, "random", *TERMS[:4], "--concurrency", 1
    assert "limit of 2 calls" in arena(*command, "--max-calls", 2).stderr
    assert "limit of cost" in arena(*command, "--max-cost", 1).stderr
    assert len(server.requests) == 2 + 1


def test_a_request_that_was_turned_away_is_free(arena, server):
    server.script = [fails(429), fails(503)]
    arena(
        "tournament", "run", server.spec(), "random", *TERMS, "--max-calls", 2, "--concurrency", 1
    )
    assert len(server.requests) == 2 + 2


def test_a_fixed_schema_leaves_the_whole_prefix_unchanged(server):
    play_game(load_game("open-science"), [server.spec("schema=fixed"), "heuristic", "heuristic"], 1)
    prefixes = {
        json.dumps([each["response_format"], each["messages"][0]]) for each in server.requests
    }
    assert len(prefixes) == 1
    assert len(server.requests) > 5


@pytest.mark.parametrize("source", ["llm:model=tiny,", "mine.py:"])
def test_a_reasoning_model_is_set_up_and_its_thoughts_are_kept(arena, server, source):
    def thinks(request):
        status, body = says(first_answer(request), usage=BILLS["xAI"], reasoning="Hm, wages first.")
        return status, body | {"model": "tiny-2026-05-01", "system_fingerprint": "fp_7"}

    server.usual = thinks
    arena.write("mine.py", "import arena\nclass Mine(arena.LlmBot):\n    model = 'tiny'")
    options = 'reasoning_effort=none,extra={"top_p": 0.5, "thinking": {"budget_tokens": 9}}'
    result = arena.run(
        f"llm={source}base_url={server.url},{options}", "random", *TERMS, "--deals", 1
    )
    sent = server.requests[-1]
    assert sent["reasoning_effort"] == "none"
    assert sent["top_p"] == 0.5
    assert account(result)["tokens_reasoning"] == 240 * len(server.requests)
    call = arena.json("export", "t", "--calls")["calls"][0]
    kept = [call[key] for key in ("reasoning", "tokens_reasoning", "served_model", "fingerprint")]
    assert kept == ["Hm, wages first.", 240, "tiny-2026-05-01", "fp_7"]
    replay = " ".join(arena("replay", 1, typed="\n" * 30).stdout.split())
    assert "[tiny-2026-05-01, fp_7] [Reasoned for 240 tokens: Hm, wages first.]" in replay


def test_stored_replies_are_not_shared_between_settings(arena, server):
    counts = []
    for options in "", "reasoning_effort=low", 'extra={"top_p":0.5}', "schema=fixed", "":
        arena("match", server.spec(options), "random", *TERMS[:4], "--reuse-replies")
        counts.append(len(server.requests))
    assert counts == [counts[0] * n for n in (1, 2, 3, 4, 4)]


def test_skipping_routine_steps_saves_calls_and_loses_no_news(server):
    def questions(options):
        server.requests.clear()
        record = play_game(load_game(), [server.spec(options), "heuristic"], 3)
        return record, [each["messages"][1]["content"] for each in server.requests]

    (_, every), (record, fewer) = questions(""), questions("skip_routine=on")
    views = [step.view(0) for step in record.steps() if step.to_move == 0]
    assert len(fewer) == sum(record.game.guide.routine(view) is None for view in views)
    assert len(fewer) < 0.8 * len(every)
    line = "Seat 1 submits a paper of strength"
    assert line in "".join(fewer)
    assert "accepts it" not in "".join(every)


def test_a_new_option_makes_a_new_bot_only_when_it_is_used():
    def identity(options=""):
        bot = Loader().resolve(f"llm:model=tiny,base_url=http://127.0.0.1:9/v1,{options}")
        first_version = replace(bot, version="1")
        return identified(first_version, Loader().profile(first_version, None)).identity

    assert (
        identity()
        == identity("skip_routine=off,schema=legal")
        == "146dcf25b6dd40f07fc3bfc05a9cebb0"
    )  # as in 0.1.0
    assert len({identity(), identity("skip_routine=on"), identity("reasoning_effort=low")}) == 3


def enter_a_poet(arena, server, options=""):
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "poet")
    entry = f"poet:base_url={server.url},{options}"
    return "tournament", "run", entry, "random", *TERMS, "--max-calls", 999


@pytest.mark.parametrize("trouble", ["extra", "listed", "loading"])
def test_no_mistake_of_the_organisers_and_no_outage_is_an_entrys_loss(arena, server, trouble):
    server.lists_models = trouble != "loading"
    server.usual = {
        "extra": lambda request: fails(400) if "top_kk" in request else first_move(request),
        "listed": fails(404, "Gone.", code="model_not_found"),
        "loading": fails(400, "Model tiny is currently loading."),
    }[trouble]
    arena(*enter_a_poet(arena, server, 'extra={"top_kk":1}'), status=1)
    assert trouble == "loading" or arena.stored_games() == 0  # which stops before it is stored


def test_filtered_replies_are_in_an_entrys_account(arena, server):
    server.usual = lambda request: says(
        "OK", "content_filter" if "poets" in str(request) else "stop"
    )
    result = arena.json(*enter_a_poet(arena, server, "price_out=1000"), "--deals", 2)
    (found,) = (row["llm"] for row in result["standings"] if row["llm"])
    assert found["lost_calls"] == len(server.requests) > 0
    assert found["cost"] == pytest.approx(len(server.requests) / 100)


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_a_draft_among_unfinished_thoughts_is_not_played(server, opening):
    server.script = [says(f"{opening}Maybe\n{GOOD}\nNo, that loses. Better is", "length")]
    assert ask(server)[1]["cut_off"] == 1


def test_an_ending_may_be_normal_under_another_name(server):
    server.script = [says('{"move": "resign"}', "eos")]
    assert ask(server)[1]["illegal"] == 1


def test_a_harmless_field_is_not_taken_for_a_secret(server):
    ask(server, 'extra={"prompt_cache_key": "arena", "provider": "hf-inference"}')
    assert server.requests[0]["prompt_cache_key"] == "arena"


def test_a_completion_needs_no_content_type(server):
    server.content_type = "text/plain"
    assert ask(server)[1]["calls"] == 1
