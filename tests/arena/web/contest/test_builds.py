"""A compiled entry on the site: its verdict, the ladder, a trial run and the final."""

import io
import json
import zipfile

import pytest

from tests.arena.web.contests import PASSIVE
from tests.arena.web.visitors import words
from tests.bots.building.entries import COMPILE, PLAYER, needs
from tests.bots.isolation.entries import confined

pytestmark = [confined, pytest.mark.release, pytest.mark.external]


def compiled(source, build=COMPILE):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("bot.c", source)
        archive.writestr("bot.toml", f'build = {json.dumps(build)}\ncommand = ["./bot"]')
    return packed.getvalue()


def test_an_upload_is_built_once_and_its_errors_reach_its_author(arena, host, monkeypatch):
    needs("gcc")
    # A compiler that can be taken away, from the site's workers too.
    compiler = arena.write("tools/bin/clang", '#!/bin/sh\nexec gcc "$@"')
    compiler.chmod(0o755)
    monkeypatch.setenv("PATH", f"{compiler.parent}:/usr/bin:/bin")
    build = ["clang", *COMPILE[1:]]
    ada = host(set={"turn_cap": 2})("ada").sign_in()

    verdict = ada.enter(compiled("int main(void) {\n  return a<b;\n}", build), "mine.zip")
    assert verdict["status"] == "rejected"
    assert "(bot.c, line 2)" in verdict["reason"]
    page = ada.get("/uploads/1").text
    assert "return a&lt;b;" in page
    assert "arena-build" not in page

    assert ada.enter(compiled(PLAYER, build), "mine.zip")["version"] == 1
    compiler.unlink()
    assert ada.enter(compiled(PLAYER, build), "mine.zip")["reason"] == "It is unchanged."
    ada.wait_for_games()
    trial = ada.post("/trials", data={"code": PASSIVE, "against": "@last"})
    ada.site.check_uploads()
    assert "It played without a fault" in words(ada.get(trial.url.path).text)
    arena("contest", "set", "--deadline", "now")
    arena("contest", "final", "--deals", 2)
    assert not any(game["forfeits"] for game in arena.export("final"))
    arena("bot", "source", "ada", "--out", "back")
    assert sorted(path.name for path in (arena.folder / "back").iterdir()) == ["bot.c", "bot.toml"]
