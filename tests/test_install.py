"""Installs the project in each way that a user may, outside the checkout, and uses it."""

import json
import os
import shutil
import subprocess
import sys

import httpx2
import pytest

from arena.html.tabletop.assets import load_assets
from tests.arena.mcp.agents import over_stdio
from tests.command import ROOT

pytestmark = pytest.mark.external  # a package index

UV = shutil.which("uv") or ROOT / ".tools/bin/uv"
NEWEST = os.environ.get("ARENA_TEST_NEWEST_PYTHON", sys.executable)
TYPED = "from arena import load_game\n\nplayers: str = load_game().players\n"
# The libraries' own types would take a minute to read.
MYPY_INI = "[mypy]\nfollow_imports = skip\n[mypy-arena,engine.*]\nfollow_imports = normal\n"


def call(*words, cwd, env=None, typed=""):
    words, env = [str(word) for word in words], os.environ | (env or {})
    done = subprocess.run(words, cwd=cwd, env=env, input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def copy_sources(clone):
    """Copy all that git would, so that nothing built here can stand in for a missing file."""
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)


def source(way, clone, env):
    """The wheel is built from the sdist, and so tests both."""
    if way == "git":
        who = "-c", "user.name=test", "-c", "user.email=test@example.org"
        for words in (["init"], ["add", "."], [*who, "commit", "-m", "Test"]):
            call("git", *words, cwd=clone)
        return f"git+{clone.as_uri()}"
    only = ["--sdist"] if way == "sdist" else []
    call(UV, "build", "-q", "--python", sys.executable, *only, cwd=clone, env=env)
    return next(clone.glob("dist/*.tar.gz" if only else "dist/*.whl"))


def check_site(command, folder):
    """The site deals a table, and has every script, style sheet and picture of ours."""
    assets = [f"/static/{path.name}" for path in ROOT.glob("arena/web/static/*")]
    assets += [f"/static/tabletop/{name}" for name in load_assets()]
    words = [command, "serve", "--port", "0"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[1]
            with httpx2.Client(base_url=url, follow_redirects=True, trust_env=False) as client:
                table = client.post("/tables", data={"game": "mmoist", "others": "easy"})
                assert "Every move is saved" in table.text
                assert "Postdoc" in client.post("/print", data={"game": "mmoist"}).text
                assert {client.get(path).status_code for path in ("/", *assets)} == {200}
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("way", "python", "has_compiler"),
    [
        pytest.param("wheel", sys.executable, True, id="wheel"),
        pytest.param("git", NEWEST, True, id="git URL on the newest Python"),
        pytest.param("sdist", sys.executable, False, id="sdist with no compiler"),
    ],
)
@pytest.mark.release
def test_an_install_runs_a_tournament_a_game_a_report_and_the_site(
    tmp_path, way, python, has_compiler
):
    clone, home = tmp_path / "clone", tmp_path / "venv"
    copy_sources(clone)
    env = {"MYPYC_OPT_LEVEL": "0"} if has_compiler else {"CC": str(tmp_path / "no-compiler")}
    call(UV, "venv", "-q", "--python", python, home, cwd=tmp_path)
    package = source(way, clone, env)
    call(UV, "pip", "install", "-q", "--python", home, package, cwd=tmp_path, env=env)
    if way == "wheel":
        package = shutil.copy(package, tmp_path)
    shutil.rmtree(clone)

    def arena(line, typed=""):
        done = call(home / "bin/arena", *line.split(), cwd=tmp_path, typed=typed)
        if "--seed" in line:  # each command that plays
            assert done.stderr.count("uncompiled") == (0 if has_compiler else 1)
        return done.stdout

    arena("bot new mine.py")
    result = json.loads(
        arena("tournament run mine.py ml random --deals 1 --seed 1 --name t --json")
    )
    assert result["games"] == 6
    assert [row["forfeits"] for row in result["standings"]] == [0, 0, 0]
    assert "6 games" in arena("tournament show t")
    assert "Scores:" in arena("match ml --game open-science --seed 1")
    assert "Scores:" in arena("play --vs easy --set turn_cap=1 --seed 1", typed="1\n" * 30)
    assert "82 cards" in arena("rules open-science --deck charges --print cards.html")
    assert "Scores:" in arena("match ml --game open-science --set players=4 --seed 1")
    assert "openspiel:NAME" in arena("games")
    lacking = subprocess.run(
        [home / "bin/arena", "rules", "openspiel:othello"], capture_output=True, text=True
    )
    assert "academia-arena[openspiel]" in lacking.stderr
    arena("report t --out report.html")
    arena("balance --deals 4 --seed 1 --out balance.html")
    assert "Crosstable" in (tmp_path / "report.html").read_text("utf-8")
    assert "Findings" in (tmp_path / "balance.html").read_text("utf-8")
    check_site(home / "bin/arena", tmp_path)

    lacking = subprocess.run([home / "bin/arena", "mcp"], capture_output=True, text=True)
    assert "academia-arena[mcp]" in lacking.stderr

    if way == "wheel":
        call(UV, "pip", "install", "-q", "--python", home, f"{package}[mcp]", cwd=tmp_path)
        with over_stdio(home / "bin/arena", tmp_path / "agents.db", cwd=tmp_path) as agent:
            for game in ("mmoist", "open-science"):
                assert agent.finish(agent("new_game", game=game))["result"]
        (tmp_path / "typed.py").write_text(TYPED)
        (tmp_path / "mypy.ini").write_text(MYPY_INI)
        call(UV, "pip", "install", "-q", "--python", home, "mypy", cwd=tmp_path)
        check = [home / "bin/mypy", "typed.py"]
        done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
        assert (
            'typed.py:3: error: Incompatible types in assignment (expression has type "int"'
            in done.stdout
        )
