"""Whose key goes where, who may spend, which reply answers, and what is never a model's loss."""

import json
import shutil

import pytest

from arena import load_game, play_game
from tests.bots.llm.server import DROP, Scripted, fails, first_move, legal_moves, says
from tests.command import ROOT

KEY = "sk-the-organisers-own"
SHORT = "--set", "turn_cap=2"
RUN = *SHORT, "--seed", 1, "--name", "t", "--concurrency", 1


def last_move(request):
    return says(json.dumps({"reason": "Last.", "move": legal_moves(request)[-1]}))


def usage_in(result):
    (found,) = (row["llm"] for row in result["standings"] if row["llm"])
    return found


@pytest.mark.parametrize(
    ("options", "is_base_url", "is_sent"),
    [("", False, False), ("", True, True), ("key_env=OPENAI_API_KEY", False, True)],
)
def test_openais_key_goes_only_where_it_was_told(arena, server, options, is_base_url, is_sent):
    env = {"OPENAI_API_KEY": KEY, "OPENAI_ORG_ID": "org-own", "OPENAI_ADMIN_KEY": "sk-admin"}
    if is_base_url:
        env["OPENAI_BASE_URL"] = f"{server.url}/"
    arena("match", server.spec(options), "random", *SHORT, env=env)
    assert server.keys == {KEY if is_sent else "none"}
    assert ("org-own" in server.header_values) == is_sent


def test_a_server_that_wants_a_key_is_told_of_key_env(arena, server):
    server.key = KEY
    done = arena("match", server.spec(), "random", env={"OPENAI_API_KEY": KEY}, status=1)
    assert "key_env" in done.stderr


@pytest.fixture
def poet(arena):
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "poet")


@pytest.mark.parametrize(
    "command",
    [
        ("tournament", "run", "--submitted", "random", "--deals", 1, *SHORT),
        ("match", "poet", "random", *SHORT),
        ("play", "--vs", "poet", "--first", "them", *SHORT),
        ("exam", "poet", "--size", 1),
        ("sprt", "poet", "random", "--deals", 1, *SHORT),
    ],
    ids=lambda command: command[0],
)
def test_an_entry_spends_nothing_without_a_server_and_a_limit(arena, server, poet, command):
    env = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url}
    assert "--max-calls" in arena(*command, env=env, status=2).stderr
    assert server.keys == set()
    # With no key either, so that a slip could reach nobody
    unnamed = arena(*command, "--max-calls", 99, env={"OPENAI_BASE_URL": ""}, status=2)
    assert "name its server" in unnamed.stderr
    arena(*command, "--max-calls", 99, env=env)
    assert server.requests


def test_a_contests_server_and_budget_hold_for_its_tournaments(arena, server, poet):
    arena("contest", "init", "--llm-url", server.url, "--llm-calls", 5, *SHORT)
    done = arena("tournament", "run", "--submitted", "random")
    assert "limit of 5 calls" in done.stderr
    assert len(server.requests) == 5


def test_an_entry_that_is_named_gets_the_contests_server_and_no_other_gets_its_key(
    arena, server, poet
):
    arena("contest", "init", "--llm-url", server.url, "--llm-key-env", "CUP", *SHORT)
    arena.run("random", "casual", "--deals", 1, "--name", "t")
    with Scripted() as other:
        env = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": other.url, "CUP": "the-contests"}
        arena("tournament", "add", "t", "poet", env=env)
        assert server.keys == {"the-contests"}
        assert other.keys == set()
        elsewhere = "tournament", "run", f"poet:base_url={other.url}", "random", "--deals", 1
        assert "--max-calls" in arena(*elsewhere, env=env, status=2).stderr
        arena(*elsewhere, "--max-calls", 1, env=env)
        assert other.keys == {KEY}


def test_a_second_model_behind_one_name_gives_its_own_answers(arena, server):
    def notes(*more):
        (result,) = arena.json("exam", server.spec(), "--size", 4, *more)["results"]
        return {each["note"][:4] for each in result["answers"]}

    assert notes() == {"I li"}
    server.usual = last_move
    assert notes() == {"Last"}
    assert len(server.requests) == 8
    assert notes("--reuse-replies") == {"Last"}
    assert len(server.requests) == 8


@pytest.mark.parametrize("command", [("match",), ("tournament", "run", "--deals", 1)], ids=str)
def test_a_new_run_asks_afresh_unless_told_otherwise(arena, server, command):
    def reused(*more):
        before = len(server.requests)
        arena(*command, server.spec(), "random", *SHORT, "--seed", 1, *more)
        return len(server.requests) == before

    assert not reused()
    assert not reused()
    assert reused("--reuse-replies")


def test_other_weights_behind_the_name_finish_no_stopped_run(arena, server):
    server.facts = {"meta": {"n_params": 135_000_000}}
    arena("exam", server.spec(), "--size", 4, "--max-calls", 2, "--concurrency", 1)
    arena("tournament", "run", server.spec(), "random", *RUN, "--max-calls", 2)
    server.facts = {"meta": {"n_params": 7_000_000_000}}
    (result,) = arena.json("exam", server.spec(), "--size", 4, "--reuse-replies")["results"]
    assert result["llm"]["reused"] == 0
    assert "another model" in arena.refuses("tournament", "resume", "t", status=1)


@pytest.mark.parametrize("context", [100_000, 6144])
def test_a_model_that_our_default_cuts_off_is_given_more_room(arena, server, context):
    def answer(request):
        if request["max_tokens"] > context:
            return fails(400, "The context is too short.")
        return first_move(request) if request["max_tokens"] > 3000 else says("Hm", "length")

    server.usual = answer
    result = arena.run(server.spec("retries=0"), "random", *RUN, "--deals", 1)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]
    assert usage_in(result)["cut_off"] == 2  # once in each game


@pytest.mark.parametrize("has_room", [True, False], ids=["cut off again", "no such room"])
def test_nothing_is_rated_or_scored_from_answers_that_our_default_cut_off(arena, server, has_room):
    server.usual = lambda request: (
        says("Let me think", "length")
        if has_room or request.get("max_tokens", 8192) <= 1024
        else fails(400, "The context is too short.")
    )
    for command in ("tournament", "run", server.spec(), "random", *RUN), ("exam", server.spec()):
        assert "max_tokens" in arena.refuses(*command, status=1)
    assert arena.stored_games() == 0


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_run_that_a_cut_off_paused_can_go_on(arena, server, is_mended):
    server.usual = says("Let me think", "length")
    arena("tournament", "run", server.spec(), "random", *RUN, "--deals", 1, status=1)
    if is_mended:
        server.usual = first_move
    result = arena.json("tournament", "resume", "t", *["--forfeit-cut-offs"] * (not is_mended))
    assert sum(row["forfeits"] for row in result["standings"]) == (0 if is_mended else 2)


def test_an_empty_answer_with_no_usage_is_an_outage(arena, server):
    server.script = [says("", usage=None), says(None, usage=None), says(" ", usage=None)]
    command = "tournament", "run", server.spec("reconnects=1"), "random", *RUN, "--deals", 1
    assert "empty answer" in arena.refuses(*command, status=1)
    result = arena.json("tournament", "resume", "t")
    assert [(row["games"], row["forfeits"]) for row in result["standings"]] == [(2, 0), (2, 0)]


@pytest.mark.parametrize("fault", [fails(500), DROP], ids=["500", "dropped"])
def test_every_billed_call_is_in_the_cost_and_the_export(arena, either_database, server, fault):
    def check_accounts():
        used = usage_in(arena.json("tournament", "show", "t"))
        calls = arena.json("export", "t", "--calls")["calls"]
        assert used["calls"] + used["lost_calls"] == len(calls) == len(server.requests)
        assert sum(each["is_lost"] for each in calls) == used["lost_calls"] == 4
        # A reply has 10 tokens, and a lost one may have had all 1,024.
        cost = (10 * used["calls"] + 1024 * 4) / 1000
        assert used["cost"] == pytest.approx(cost)
        assert sum(each["cost"] for each in calls) == pytest.approx(cost)

    server.script, server.usual = [first_move, fault, first_move], fault
    spec = server.spec("price_out=1000,reconnects=2")
    arena("tournament", "run", spec, "random", *RUN, "--deals", 1, status=1)
    check_accounts()
    server.usual = first_move
    arena("tournament", "resume", "t")
    check_accounts()


def lately_in(request):
    return request["messages"][1]["content"].partition("Lately:\n")[2].partition("\n\n")[0]


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_each_prompt_has_the_last_15_events(server, name):
    game = load_game(name)
    record = play_game(game, [server.spec(), *["heuristic"] * (game.players - 1)], seed=1)
    seen = [step.events(0) for step in record.steps() if step.to_move == 0 and step.moves()[1:]]
    assert len(seen[-1]) > 15
    told = ["\n".join(map(str, events[-15:])) for events in seen]
    assert [lately_in(request) for request in server.requests] == told


def test_a_resumed_table_still_has_them(api, server):
    def play(table, moves):
        for _ in range(moves):
            table.advance()
            table.play(table.to_move, table.view(table.to_move).moves[-1])
        table.close()

    play(api.open_table(["human", server.spec()], seed=1, first="them"), 12)
    whole = [lately_in(request) for request in server.requests]
    server.requests.clear()
    api.open_table(["human", server.spec()], seed=1, first="them").close()
    for _ in range(12):
        play(api.resume_table(api.unfinished()[0].id), 1)
    assert [lately_in(request) for request in server.requests] == whole


def test_a_stored_tournament_keeps_the_prompts_that_it_had(arena, server):
    shutil.copy(ROOT / "tests/release/0.2.0/arena.db", arena.db)
    arena.sql(
        f"UPDATE bot SET options = json_set(options, '$.base_url', '{server.url}') "
        "WHERE source = 'llm'"
    )
    arena("tournament", "extend", "talk", "--deals", 1)
    lengths = [lately_in(request).count("\n") + 1 for request in server.requests]
    assert min(lengths[len(lengths) // 2 :]) <= 2
