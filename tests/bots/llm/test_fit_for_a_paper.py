"""Prices are no part of a bot, every run has its whole transcript, and results say what played."""

import csv
import hashlib
import io
import json
import time
from importlib.metadata import version

import numpy as np
import pytest

from arena import Arena, LlmBot
from tests.bots.llm.server import first_move, says

SHORT = "--set", "turn_cap=2"
RUN = "random", *SHORT, "--seed", 1, "--deals", 1, "--no-adjust-luck"
OURS = version("academia-arena")
ASKED = "deal", "seat", "move", "messages", "text"


def usage_in(result):
    (found,) = (row["llm"] for row in result["standings"] if row["llm"])
    return found


def rows_of(arena, *words):
    return list(csv.DictReader(io.StringIO(arena("export", *words).stdout)))


def test_another_price_pays_nothing_and_has_the_whole_transcript(arena, server, either_database):
    arena.run(server.spec("price_in=1"), *RUN, "--name", "a")
    paid = arena.export("a", "--calls")
    assert len(paid) == len(server.requests)
    assert not any(call["is_reused"] for call in paid)
    dearer = server.spec("price_in=5,timeout=9,reconnects=0").replace("llm=", "dear=")
    again = arena.run(dearer, *RUN, "--name", "b", "--reuse-replies")
    assert len(server.requests) == len(paid) == usage_in(again)["reused"]
    assert usage_in(again)["cost"] == 0
    board = arena.json("leaderboard", *SHORT)
    assert {row["bot"] for row in board["standings"]} == {"dear", "random"}
    assert board["specs"]["dear"]["options"]["price_in"] == "5"
    assert board["played_with"] == [OURS]
    assert "each run's own prices" in " ".join(arena("leaderboard", *SHORT).stdout.split())

    arena("tournament", "delete", "a", "--yes")
    reused = arena.export("b", "--calls")
    assert [[c[key] for key in ASKED] for c in reused] == [[c[key] for key in ASKED] for c in paid]
    assert {(c["bot"], c["is_reused"], c["cost"]) for c in reused} == {("dear", True, 0)}
    ids = [game["id"] for game in arena.export("b")]
    assert list(dict.fromkeys(call["game_id"] for call in reused)) == ids
    assert arena.sql('SELECT count(*) FROM "call"') == [(len(paid),)]


def test_each_tournament_resumes_at_its_own_prices(arena, server):
    arena.run(server.spec("price_in=1"), *RUN, "--name", "a", "--max-calls", 1)
    arena.run(server.spec("price_in=1000"), *RUN, "--name", "b", "--max-calls", 1)
    for name, price in (("b", 1), ("a", 0.001)):
        usage = usage_in(arena.json("tournament", "resume", name))
        calls = arena.export(name, "--calls")
        assert len(calls) == usage["calls"] > 1
        assert not any(call["is_reused"] for call in calls)
        assert usage["cost"] == pytest.approx(price * len(calls))


def test_a_run_that_timed_out_resumes_with_a_longer_timeout(arena, server):
    server.usual = lambda request: time.sleep(0.05) or first_move(request)
    run = "tournament", "run", server.spec("timeout=0.01,reconnects=0"), *RUN, "--name", "t"
    assert "--timeout SECONDS" in " ".join(arena(*run, status=1).stderr.split())
    assert "above 0" in arena.refuses("tournament", "resume", "t", "--timeout", 0)
    arena("tournament", "resume", "t", "--timeout", 60, "--max-calls", 1)
    server.usual = first_move
    shown = arena.json("tournament", "resume", "t")
    assert shown["specs"]["llm"]["options"]["timeout"] == "60"
    assert not any(call["is_reused"] for call in arena.export("t", "--calls"))
    assert arena.stored_games() == 2


def test_an_exam_writes_its_whole_transcript(arena, server):
    exam = "exam", server.spec("price_in=1"), "--size", 2, "--calls", "c.jsonl"

    def written(*more):
        arena(*exam, *more)
        return list(map(json.loads, (arena.folder / "c.jsonl").read_text().splitlines()))

    assert len(written("--max-calls", 1)) == 1
    assert "already exists" in arena.refuses(*exam)
    paid = written("--force")
    assert [call["messages"] for call in paid] in (
        [each["messages"] for each in server.requests[::step]] for step in (1, -1)
    )
    reused = written("--force", "--reuse-replies")
    assert [(call["is_reused"], call["cost"]) for call in reused] == [(True, 0)] * 2
    assert reused[0]["specs"]["llm"]["model"] == "tiny"


@pytest.mark.parametrize("label", ["", "pal="])
def test_an_entry_that_is_a_partner_keeps_its_name_to_itself(arena, server, either_database, label):
    arena.write("lovelace/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "lovelace")
    group = "--game", "open-science", "--deals", 1, "--no-adjust-luck", "--max-calls", 99
    server.usual = says("Hm.")  # so that each game is short
    partner = f"lovelace:base_url={server.url}"
    arena.run("random", "casual", *group, "--partner", label + partner, "--name", "t")
    version = arena.json("tournament", "show", "t")["specs"][label[:-1] or partner]["version"]
    for is_from_an_earlier_release in (False, True):
        if is_from_an_earlier_release:
            arena.sql("UPDATE tournament SET partners = NULL")
            arena("report", "t", "--out", "t.html")
            assert "lovelace" not in (arena.folder / "t.html").read_text("utf-8")
        for words in (["--aliases"], ["--bot", "random"]):
            text = arena("export", "t", "--json", *words).stdout
            assert "random" in text
            assert "lovelace" not in text
            assert version not in text


def test_a_resumed_run_lists_what_it_reused_once(arena, server):
    arena.run(server.spec(), *RUN, "--name", "a", "--max-calls", 1, "--concurrency", 1)
    stopping = "--reuse-replies", "--max-calls", 0, "--concurrency", 1
    arena.run(server.spec(), *RUN, "--name", "b", *stopping)
    usage = usage_in(arena.json("tournament", "resume", "b"))
    marks = [call["is_reused"] for call in arena.export("b", "--calls")]
    assert marks == [True] + [False] * (usage["calls"] - 1)
    assert len(server.requests) == usage["calls"]


@pytest.mark.release
def test_a_partner_has_each_runs_prices_and_a_line_in_each_game_that_asked(arena, server):
    group = "--game", "open-science", "--seed", 1, "--deals", 2, "--no-adjust-luck"
    run = "heuristic", "casual", *group, "--concurrency", 1, "--partner"
    arena.run(*run, server.spec("price_in=1"), "--name", "a", "--max-calls", 0)
    arena.run(*run, server.spec("price_in=1000"), "--name", "b", "--max-calls", 0)
    stopped = arena.json("tournament", "resume", "b", "--max-cost", 2, "--concurrency", 1)
    assert len(server.requests) == 2
    assert stopped["specs"]["llm"]["options"]["price_in"] == "1000"


@pytest.mark.release
def test_a_question_that_one_move_asks_twice_is_listed_twice_and_paid_once(arena, server):
    class Twice(LlmBot):
        def act(self, view):
            earlier = dict(vars(self))
            super().act(view)
            vars(self).clear()
            vars(self).update(earlier)
            return super().act(view)

    with Arena(arena.db) as api:
        bot = Twice("tiny", server.url, price_in=1)
        api.run_tournament([bot, "random"], name="t", deals=1, set={"turn_cap": 2})
    calls = arena.export("t", "--calls")
    assert [call["is_reused"] for call in calls] == [False, True] * len(server.requests)
    usage = usage_in(arena.json("tournament", "show", "t"))
    assert usage["cost"] == pytest.approx(len(server.requests) / 1000)


@pytest.mark.release
def test_instances_at_two_prices_are_one_bot_and_each_resumes_at_its_own(arena, server):
    with Arena(arena.db) as api:
        for name, price in (("a", 1), ("b", 1000)):
            bot = LlmBot("tiny", server.url, price_in=price, timeout=price + 5)
            options = {"deals": 1, "set": {"turn_cap": 2}, "max_calls": 0}
            api.run_tournament([bot, "random"], name=name, **options)
        usage = usage_in(api.resume("a").to_dict())
        assert usage["cost"] == pytest.approx(usage["calls"] / 1000)
    assert arena.sql("SELECT count(*) FROM bot WHERE model IS NOT NULL") == [(1,)]


def test_only_a_models_timeout_is_no_part_of_it(arena, server):
    arena.write("poet/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    poets = (f"poet:base_url={server.url},{more}" for more in ("timeout=5", "price_out=2"))
    assert "prices" in arena.refuses("tournament", "run", *poets)
    arena.write(
        "own.py",
        """
        from arena import Bot

        class Own(Bot):
            def __init__(self, timeout: float = 1, api_key: str = ""):
                pass

            def act(self, view):
                return view.moves[0]
        """,
    )
    specs = arena.run("a=own.py:api_key=hush", "b=own.py:api_key=hush,timeout=2", *RUN)["specs"]
    assert specs["a"]["identity"] != specs["b"]["identity"]
    assert specs["b"]["spec"] == "own.py:api_key=***,timeout=2"


def test_every_result_says_what_played(arena, server):
    prompt = arena.write("plan.txt", "Hire <b>poets</b>.")
    digest = hashlib.sha256(prompt.read_bytes()).hexdigest()[:16]
    labelled = server.spec("prompt=plan.txt,temperature=0.5")
    spec = labelled.removeprefix("llm=")
    shown = arena.run(labelled, *RUN, "--name", "t")
    assert shown["specs"]["llm"]["options"]["retries"] == "2"
    arena("export", "t", "--out", "t.npz")
    for found in (
        shown,
        arena.json("tournament", "show", "t"),
        arena.json("exam", labelled, "--size", 1),
        *arena.export("t"),
        *arena.export("t", "--calls"),
        json.loads(str(np.load(arena.folder / "t.npz")["about"])),
    ):
        own = found["specs"]["llm"]
        assert (own["spec"], own["model"], own["files"]) == (spec, "tiny", {"plan.txt": digest})
        assert (found["arena_version"], found["played_with"]) == (OURS, [OURS])
        assert (found["game"], found["rules_version"]) == ("mmoist", 1)
        assert "turn_cap" in found["options"]
    game = rows_of(arena, "t")[0]
    (row,) = (each for each in rows_of(arena, "t", "--standings") if each["name"] == "llm")
    assert game["first_spec"] == row["spec"] == spec
    assert digest in game["first_files"] == row["files"]
    assert "turn_cap=2" in game["options"] == row["options"]
    assert game["played_with"] == row["played_with"] == OURS
    arena("report", "t", "--out", "t.html")
    for text in (
        (arena.folder / "t.html").read_text("utf-8"),
        arena("tournament", "show", "t").stdout,
    ):
        assert all(each in text for each in (server.url, digest, f"Academia Arena {OURS}"))


def test_a_contests_results_gain_no_name_path_or_server(arena, server):
    arena("contest", "init", "--llm-url", server.url, "--llm-key-env", "CUP_KEY", *SHORT)
    arena.write("hidden/lovelace/bot.toml", 'model = "tiny"\nprompt = "Hire poets."')
    arena("bot", "submit", "hidden/lovelace", "--name", "lovelace")
    arena.write("hidden/plan.txt", "Win.")
    house = server.spec("prompt=hidden/plan.txt,key_env=CUP_KEY")
    run = "--submitted", house, "--deals", 1, "--name", "t", "--no-adjust-luck"
    shown = arena.run(*run, env={"CUP_KEY": "hush"})
    assert shown["specs"]["lovelace"]["spec"] == "lovelace@1"
    arena("report", "t", "--out", "t.html")
    public = [
        (arena.folder / "t.html").read_text("utf-8"),
        arena("export", "t", "--aliases").stdout,
        arena("export", "t", "--aliases", "--json").stdout,
        arena("export", "t", "--bot", "llm", "--json").stdout,
    ]
    for text in public:
        assert "lovelace" not in text
        assert shown["specs"]["lovelace"]["version"] not in text
    for text in (*public, json.dumps(shown), arena("export", "t", "--standings").stdout):
        assert "llm:model=tiny,prompt=plan.txt" in text
        assert not any(each in text for each in (server.url, "CUP_KEY", "hidden/", "hush"))
