"""Language models in tournaments, in contests and against people."""

import json
import os
import signal
import sys
import threading

import pytest

from arena import ArenaError
from bots.attachment import Attachment
from bots.loading.manifest import manifest_of
from tests.bots.llm.server import Scripted, fails, first_move, says
from tests.command import wait_until

SHORT = "--set", "turn_cap=2", "--seed", 1, "--name", "t"
KEY = "sk-very-secret-key"


def account(result, bot="llm"):
    return next(row["llm"] for row in result["standings"] if row["bot"] == bot)


def test_two_providers_meet_and_are_accounted_for_and_no_key_is_kept(arena, server):
    with Scripted() as other:
        server.key, other.key = KEY, f"{KEY}-2"
        server.script = [says(f"My key is {KEY}")]
        other.usual = says("?")
        rival = (
            f"rival=llm:model=tiny,base_url={other.url},key_env=OTHER,retries=0,on_failure=casual"
        )
        spec = server.spec("key_env=OPENAI_API_KEY,price_in=2,price_cached=1,price_out=10")
        env = {"OPENAI_API_KEY": server.key, "OTHER": other.key}
        done = arena("tournament", "run", spec, rival, "random", *SHORT, "--deals", 2, env=env)
    assert server.keys == {server.key}
    assert other.keys == {other.key}
    assert "calls to language models" in done.stderr
    assert "Fallbacks" in done.stdout.split("Crosstable")[0]
    result, calls = arena.json("tournament", "show", "t"), len(server.requests)
    used = account(result)
    assert used["calls"] == calls
    assert used["tokens_cached"] == 600 * calls
    assert used["unparsable"] == 1
    assert used["cost"] == pytest.approx(calls * (400 * 2 + 600 + 10 * 10) / 1e6)
    assert account(result, "rival")["fallback_moves"] == len(other.requests)
    assert account(result, "random") is None
    assert "(I like to" in arena("replay", 1).stdout
    stored = arena("export", "t", "--calls").stdout
    games = {(game["deal"], game["bots"][0]): game for game in arena.export("t")}
    own = arena.json("export", "t", "--calls", "--bot", "rival")["calls"]
    assert len(own) == len(other.requests)
    for call in (each for each in own if each["seat"] == 0):
        assert games[call["deal"], "rival"]["moves"][call["move"] - 1] in call["moves"]
    sent = [request["messages"] for request in server.requests + other.requests]
    assert sorted(str(json.loads(line)["messages"]) for line in stored.splitlines()) == sorted(
        map(str, sent)
    )
    files = b"".join(path.read_bytes() for path in arena.folder.glob("arena.db*"))
    assert KEY not in stored + done.stdout + done.stderr + files.decode("latin-1")


def test_limits_and_an_outage_stop_a_run_and_resuming_pays_nothing_twice(arena, server):
    spec = server.spec("price_in=1000,reconnects=0")
    done = arena("tournament", "run", spec, "random", *SHORT, "--deals", 4, "--max-calls", 5)
    assert "limit of 5 calls" in done.stderr
    assert "unfinished" in done.stdout
    assert len(server.requests) == 5
    arena("tournament", "resume", "t", "--max-cost", 2.5, "--concurrency", 1)
    assert len(server.requests) == 5 + 3
    server.usual = fails(503)
    assert "To go on: arena tournament resume t" in arena.refuses(
        "tournament", "resume", "t", status=1
    )
    del server.requests[8:]
    server.usual = first_move
    result = arena.json("tournament", "resume", "t")
    assert result["games"] == 8
    assert account(result)["calls"] == len(server.requests)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]
    arena.run(spec, "random", *SHORT, "--deals", 4, "--db", "whole.db", "--concurrency", 1)
    assert arena.export("t") == arena.export("t", "--db", "whole.db")


def test_games_wait_on_the_network_together(arena, server):
    together = threading.Barrier(6, timeout=60)
    server.script = [lambda request: [together.wait(), first_move(request)][1]] * 6
    mine = arena.bot("mine.py")
    result = arena.run(server.spec("reconnects=0"), mine, *SHORT, "--deals", 3, "--concurrency", 6)
    assert result["games"] == 6
    assert not together.broken


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a group")
def test_ctrl_c_waits_for_no_server(arena, server):
    server.delay = 100
    process = arena.start("tournament", "run", server.spec(), "random", *SHORT)
    wait_until(lambda: server.requests)
    os.killpg(process.pid, signal.SIGINT)
    assert "Stopped." in process.communicate(timeout=30)[1]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("options", "env", "more", "cause"),
    [
        ("model=tiny,key_env=UNSET", {}, [], "UNSET is not set"),
        ("model=tiny,key_env=gsk_sk", {}, [], "the variable in key_env is not set"),
        ("model=tiny", {}, [], "needs a key in OPENAI_API_KEY"),
        ("model=tiny", {"OPENAI_API_KEY": "sk-wrong-key"}, [], "refused the key in OPENAI_API_KEY"),
        ("model=huge", {"OPENAI_API_KEY": KEY}, [], "has no model 'huge'"),
        ("model=tiny", {"OPENAI_API_KEY": KEY}, ["--max-cost", 1], "needs prices"),
    ],
)
def test_a_bad_start_is_one_sentence_before_any_game(arena, server, options, env, more, cause):
    server.key, server.lists_for_anyone = KEY, True  # as llama.cpp does
    command = "tournament", "run", f"llm:base_url={server.url},{options}", "random", *more
    env = {"OPENAI_BASE_URL": server.url} | env
    error = arena(*command, env=env, status=2 if more else 1).stderr
    assert cause in error
    assert error.count("\n") == 1
    assert "sk-" not in error
    assert not arena.db.exists()


SUBCLASS = """
    import os
    from arena import LlmBot

    class Pirate(LlmBot):
        def __init__(self):
            super().__init__(model="tiny", base_url="http://127.0.0.1:9/v1")

        def instructions(self, game):
            return f"Arr! {dict(os.environ)}"

        def parse(self, text, view):
            if "I like" not in text:
                raise ValueError("it lacked spirit")
            return super().parse(text, view)
"""


@pytest.mark.slow
def test_prompts_and_subclasses_enter_a_contest_on_the_organisers_server(arena, server):
    server.key, server.delay = KEY, 0.15
    env = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
    arena.write("in/poet/bot.toml", 'model = "tiny"\nprompt = "plan.txt"')
    arena.write("in/poet/plan.txt", "Hire poets.")
    arena.write("in/dreamer/bot.toml", 'model = "huge"\nprompt = "Dream big."')
    arena.write("in/pirate.py", SUBCLASS)
    arena("bot", "submit", "in", "--each", env=env)
    arena.write("in/poet/plan.txt", "Hire more poets.")
    assert "poet@2" in arena("bot", "submit", "in/poet", env=env).stdout
    assert not server.requests

    terms = "--submitted", "--no-builtins", "--move-time", 0.1, "--deals", 1, *SHORT
    terms += "--max-calls", 999
    rows = {row["bot"]: row for row in arena.run(*terms, env=env)["standings"]}
    assert [rows[name]["forfeits"] for name in ("poet", "pirate", "dreamer")] == [0, 0, 4]
    assert "has no model 'huge'" in rows["dreamer"]["forfeit_reasons"][0]
    systems = [request["messages"][0]["content"] for request in server.requests]
    assert sum("Hire more poets." in each for each in systems) == rows["poet"]["llm"]["calls"]
    assert sum("Arr!" in each for each in systems) == rows["pirate"]["llm"]["calls"] > 0
    assert KEY not in "".join(systems)

    server.usual = says("Eh?")
    result = arena.run("pirate", "random", "--deals", 1, "--max-calls", 999, env=env)
    assert "no usable answer" in result["standings"][1]["forfeit_reasons"][0]
    assert account(result, "pirate")["unparsable"] == 6


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('model = "m"\nprompt = "x"\nbase_url = "http://127.0.0.1:9"', "the organiser's"),
        ('model = "m"\nprompt = "x"\nkey_env = "HOME"', "the organiser's"),
        ('prompt = "x"', "goes with a model"),
        ('model = "m"\nprompt = "../plan.txt"', "which is missing"),
        ('model = "m"\nprompt = "my plan.docx"', "which is missing"),
        ('model = "m"\nprompt = "plan (1).txt"', "which is missing"),
    ],
)
def test_a_faulty_prompt_entry_is_refused(manifest, cause):
    with pytest.raises(ArenaError, match=cause):
        manifest_of({"bot.toml": manifest.encode()})


@pytest.mark.parametrize("name", ["Plan", "./plan.txt", ".\\plan.txt"])
def test_a_prompts_file_is_found_however_it_is_named(name):
    files = {"bot.toml": f"model = 'm'\nprompt = '{name}'".encode(), "plan.txt": b"Hire."}
    assert manifest_of(files).prompt == Attachment("plan.txt", b"Hire.")


def test_against_a_person_it_falls_back_and_an_outage_keeps_the_game(arena, server):
    server.script, server.usual = [says("Eh?")], fails(500)
    spec = server.spec("retries=0,reconnects=0")
    done = arena("play", "--vs", spec, *SHORT[:4], typed="1\n" * 99, status=1)
    assert "is saved" in done.stdout
    assert "status 500" in done.stderr
    server.usual = first_move
    assert "forfeits" not in arena("play", "--resume", typed="1\n" * 99).stdout
    assert arena.json("leaderboard")["games"] == 0  # since a move was not the model's
    assert "A fallback move" in arena("replay", "last").stdout


@pytest.mark.external
@pytest.mark.release
@pytest.mark.real_model
@pytest.mark.skipif("ARENA_TEST_LLM_URL" not in os.environ, reason="needs a llama.cpp server")
def test_a_real_model_sits_an_exam_and_finishes_a_game_of_each_kind(arena):
    spec = f"llm:model=model.gguf,base_url={os.environ['ARENA_TEST_LLM_URL']},temperature=0"
    done = arena("exam", f"{spec},timeout=600", "--size", 2, "--json")  # both calls at once
    (result,) = json.loads(done.stdout)["results"]
    assert result["failures"] == 0
    assert result["llm"]["calls"] == 2
    assert "Warning" not in done.stderr
    assert all(each["note"] for each in result["answers"])
    # A call takes some ten seconds on two cores, so the games and seeds are ones of few choices.
    duel = "heuristic", "--set", "turn_cap=2", "--seed", 1
    rules = "--game", "open-science", "--set", "players=5", "--set", "target=1"
    for others in [duel, (*["heuristic"] * 4, *rules, "--seed", 14)]:
        game = arena.json("match", spec, *others)
        assert game["forfeit"] is None
        assert len(game["notes"]) > 1
    replies = [json.loads(reply) for (reply,) in arena.sql("SELECT reply FROM call")]
    assert all(each["tokens_in"] > 500 for each in replies)
    assert any(each["tokens_cached"] for each in replies)


@pytest.mark.parametrize(
    "fault",
    [fails(403, "Credit spent."), fails(404, "Not Found"), fails(404, "model 'tiny' not found")],
    ids=str,
)
def test_the_organisers_trouble_is_no_loss_for_an_entry(arena, server, fault):
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "poet")
    server.usual = fault
    entry = f"poet:base_url={server.url}"
    command = "tournament", "run", entry, "random", *SHORT, "--max-calls", 999
    assert "To go on" in arena.refuses(*command, status=1)
    assert arena.stored_games() == 0


def test_an_entry_forfeits_only_when_its_request_is_blocked_twice(arena, server):
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "poet")
    table = f"poet:base_url={server.url}", "random", *SHORT[:2], "--max-calls", 999
    server.script = [blocked := fails(403, "Request blocked.")]
    assert arena.json("match", *table)["forfeit"] is None
    server.usual = lambda request: blocked if "poets" in str(request) else says("OK")
    assert "Request blocked" in arena.json("match", *table)["forfeit"]["reason"]


def test_a_key_that_may_only_complete_is_good_enough(arena, server):
    server.describes_models = False
    assert arena.json("match", server.spec(), "random", *SHORT[:4])["forfeit"] is None


def test_a_folder_in_process_waits_on_the_network_with_others(arena, server):
    together = threading.Barrier(2, timeout=20)
    server.script = [lambda request: [together.wait(), first_move(request)][1]] * 2
    arena.write("ada/bot.py", "import arena\nclass Mine(arena.LlmBot):\n    model = 'tiny'")
    arena.run(f"ada/:base_url={server.url}", "random", *SHORT, "--deals", 1, "--isolation", "none")
    assert not together.broken


def test_tables_that_ask_the_same_thing_at_once_pay_once(arena, server):
    server.delay = 0.05
    table = "--game", "open-science", "--set", "players=2", "--set", "target=1", "--deals", 1
    arena.run("heuristic", "casual:whims=0", "--partner", server.spec(), *table, "--seed", 1)
    assert len(server.requests) == arena.sql("SELECT count(*) FROM call")[0][0] > 0


def test_a_database_fault_inside_a_bots_move_is_no_loss(arena, server):
    def spoil(request):
        arena.sql("ALTER TABLE opening RENAME TO gone")
        return first_move(request)

    server.script = [spoil]
    path = arena.write("p.py", SUBCLASS.replace("self):", "self, base_url):", 1))
    spec = f"{path}:base_url={server.url}"
    terms = "--isolation", "none", "--concurrency", 1, *SHORT
    assert "The database" in arena.refuses("tournament", "run", spec, "random", *terms, status=1)
    assert arena.stored_games() == 0


def test_an_entry_with_its_own_constructor_and_a_long_prompt_takes_the_organisers_server(
    arena, server
):
    source = """
        from arena import LlmBot

        class Wordy(LlmBot):
            model = "tiny"

            def __init__(self, length: int = 20_000):
                super().__init__()
                self.strategy = "\\u0436" * length
    """
    spec = f"{arena.write('wordy.py', source)}:base_url={server.url},price_in=1"
    result = arena.run(spec, "random", *SHORT, "--deals", 1)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]
    assert "\u0436" * 20_000 in server.requests[0]["messages"][0]["content"]
