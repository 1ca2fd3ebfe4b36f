"""`Arena` and `evaluate`, as a script or a notebook uses them."""

import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena import Arena, ArenaError, Bot, Conflict, NotFound, UsageError, evaluate, load_game

DUEL = ["heuristic", "random"]


class First(Bot):
    def act(self, view):
        return view.moves[0]


@pytest.mark.slow
def test_each_result_is_the_document_that_json_prints(api, arena):
    arena.write("results.csv", "first,second,result\nAda,Bo,1\nBo,Ada,0.5\n")
    ran = api.run_tournament(DUEL, deals=2, seed=1, name="t", format="swiss", workers=1)
    api.submit(arena.bot("ada.py"), author="Ada", set={"turn_cap": 2}, game="mmoist")
    results = {
        "tournament show t": ran,
        "tournament show t --games": api.tournament_games("t"),
        "tournament show t --anchor random=0": api.tournament("t", anchor=("random", 0)),
        "tournament watch t": api.watch("t"),
        "tournament list": api.tournaments(),
        "leaderboard": api.leaderboard(),
        "rate results.csv": api.rate("results.csv"),
        "export t": api.export("t"),
        "export t --standings": api.export("t", standings=True),
        "report t --out t.html --force": api.report("t", "t.html"),
        "bot list": api.bots(),
        "bot show ada": api.bot("ada"),
        "replay 1": api.replay(1),
        "review 1 --guesses 10": api.review(1, guesses=10),
        "sprt --counts 3,9,20,11,4": api.sprt(counts=[3, 9, 20, 11, 4]),
        "games": api.games(),
        "rules open-science --preset hard": api.rules("open-science", preset="hard"),
        "balance --deals 4 --seed 1 --workers 1": api.balance(deals=4, seed=1, workers=1),
        "doctor": api.doctor(),
    }
    for line, result in results.items():
        assert result.to_dict() == arena.json(*line.split()), line
    printed = arena.json("tournament", "show", "t")["standings"]
    assert [row.elo for row in ran.standings] == [row["elo"] for row in printed]


def test_a_run_is_followed_stopped_resumed_and_enlarged(api):
    stop, lines = threading.Event(), []

    def stop_soon(progress):
        lines.append(str(progress))
        if progress.games:
            stop.set()

    options = {"deals": 600, "seed": 1, "workers": 1, "set": {"turn_cap": 1}}
    stopped = api.run_tournament(DUEL, name="t", on_progress=stop_soon, stop=stop, **options)
    assert lines[0] == "t: 0 of 1,200 games"
    assert 0 < stopped.games < stopped.scheduled
    assert stopped.stop_reason == "Stopped."
    resumed = api.resume("t", workers=1)
    assert resumed.games == 1200
    assert resumed.stop_reason is None

    api.run_tournament(DUEL, name="small", deals=1, workers=1)
    assert api.extend("small", 1, workers=1).games == 4
    assert api.add("small", ["casual"], workers=1).games == 12
    assert api.delete("small").games == 12


def test_errors_have_types_and_name_no_flag(api, arena):
    api.run_tournament(DUEL, deals=1, name="spring", workers=1)
    with pytest.raises(NotFound, match="Did you mean 'spring'"):
        api.resume("sprung")
    with pytest.raises(Conflict, match="spring"):
        api.run_tournament(DUEL, name="spring")
    with pytest.raises(UsageError, match="Write `memory` in MB"):
        api.run_tournament(DUEL, memory="lots")
    assert "Write --memory in MB" in arena.refuses("tournament", "run", "--memory", "lots")
    with pytest.raises(UsageError, match="has its rules already"):
        api.run_tournament(DUEL, game=load_game("mmoist"), preset="expansion")


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_evaluate_takes_a_file_or_a_class_and_stores_nothing(arena, game):
    options = {"game": game, "deals": 3, "seed": 1, "workers": 1}
    for bot in (arena.bot("first.py"), First):
        found = evaluate(bot, "heuristic", **options)
        assert found.deals == 3
        assert found.forfeits == 0
        assert found.against == "heuristic"
        assert 0 <= found.score <= 1
        assert found.margin >= 0
    assert found == evaluate(First, **options)
    assert not arena.db.exists()


def test_evaluate_plays_the_games_that_a_tournament_would(api):
    found = evaluate("casual", "heuristic", deals=20, seed=1)
    rows = api.run_tournament(["casual", "heuristic"], deals=20, seed=1).standings
    (row,) = [each for each in rows if each.bot == "casual"]
    assert found.score == row.mean_score
    assert found.margin == row.score_margin
    assert found.games == 40


SCRIPT = """
from arena import Arena, ArenaError, Bot, evaluate

class First(Bot):
    def act(self, view):
        return view.moves[0]

print("begun")
with Arena("own.db") as arena:
    print(arena.run_tournament(["first.py", "random"], deals=2, workers=2).games)
print(evaluate(First, "random", deals=1).games)
"""


@pytest.mark.parametrize("way", ["file", "typed"])
def test_a_script_needs_no_main_guard(arena, way):
    arena.bot("first.py")
    words = [sys.executable, arena.write("script.py", SCRIPT) if way == "file" else "-"]
    done = subprocess.run(words, input=SCRIPT, cwd=arena.folder, capture_output=True, text=True)
    assert done.stdout.split() == ["begun", "4", "2"]
    assert done.stderr == ""


def test_it_works_on_a_thread_and_inside_an_event_loop_as_in_a_notebook(arena):
    def play():
        with Arena(arena.db) as api:
            return api.run_tournament([arena.bot("first.py"), "random"], deals=1, workers=1).games

    async def cell():
        return play()

    with ThreadPoolExecutor() as pool:
        assert pool.submit(play).result() == asyncio.run(cell()) == 2


def test_a_match_is_stored_and_replays(api):
    played = api.match(DUEL, seed=1)
    again = api.replay(played.id).to_dict()
    assert json.loads(json.dumps(again)).items() <= played.to_dict().items()


@pytest.mark.parametrize("path", ["~no-such-user/x", "x" * 5000], ids=["no user", "too long"])
def test_a_path_that_cannot_be_followed_is_our_own_error(api, path):
    for use in (
        lambda: load_game("mmoist", deck=path),
        lambda: load_game("open-science", deck=path),
        lambda: api.run_tournament([f"ml:model={path}", "random"]),
        lambda: api.replay(path),
    ):
        with pytest.raises(ArenaError):
            use()


def test_it_loads_heavy_libraries_only_for_the_work_that_needs_them():
    script = "import sys; from arena import Arena; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "sklearn", "alembic", "openai", "textual"} & set(loaded)
