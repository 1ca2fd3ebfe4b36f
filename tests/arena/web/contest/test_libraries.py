"""A contest's libraries and its size of entry, on the site."""

import io
import zipfile
from importlib.metadata import version

import pytest

from tests.arena.contest.test_libraries import PLAIN, UNLISTED, WITHOUT
from tests.arena.web.contest.test_trials import tried
from tests.arena.web.visitors import words
from tests.command import bot_source

NEEDY = f"import mdurl\n{PLAIN}"
FORFEITS_AT_TABLES = (
    "SELECT json_array_length(forfeits) FROM game JOIN tournament ON tournament = tournament.id "
    "WHERE kind LIKE '%rated game'"
)


def stored_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_model(megabytes):
    return stored_zip({"bot.py": f"open('m.bin')\n{PLAIN}", "m.bin": bytes(megabytes << 20)})


def test_the_organiser_allows_a_library_and_takes_it_away(host):
    member = host(paused=True)
    ada, boss = member("ada").sign_in(), member("boss", organiser=True).sign_in()
    assert ada.post("/organise/packages", data={"package": "mdurl"}).status_code == 403
    assert "not installed" in boss.post("/organise/packages", data={"package": "keras"}).text
    listed = f"mdurl {version('mdurl')}"
    assert listed in words(boss.post("/organise/packages", data={"package": " mdurl"}).text)
    assert listed in ada.read_words("/handbook")
    assert listed in ada.read_words("/handbook/rules")
    boss.post("/organise/packages/drop", data={"package": "mdurl"}).raise_for_status()
    assert listed not in ada.read_words("/handbook/rules")


@pytest.mark.release
@pytest.mark.external
def test_uploads_and_trial_runs_follow_the_list_as_it_changes(api, host):
    ada = host(set={"turn_cap": 1}, paused=True)("ada").sign_in()
    assert f"mdurl {UNLISTED}" in ada.enter(NEEDY)["reason"]
    api.set_contest(package="mdurl")
    assert ada.enter(NEEDY)["status"] == "accepted"
    api.set_contest(drop_package="mdurl")
    files = {"file": ("a.zip", stored_zip({"bot.py": NEEDY, "requirements.txt": "mdurl"}))}
    page = ada.post("/trials", files=files)
    ada.site.check_uploads()
    said = ada.read_words(page.url.path)
    assert UNLISTED in said
    assert "cannot import them: mdurl" in said


def test_the_size_of_a_request_follows_the_terms(api, host):
    ada = host(paused=True, entry_size=1)("ada").sign_in()
    for refused in ada.send_file(with_model(2), "a.zip"), ada.send_file("#" * ((1 << 20) + 1)):
        assert refused.status_code == 413
        assert "limit of 1 MB" in refused.text
    api.set_contest(entry_size=22)
    assert "zip of up to 22 MB" in ada.read_words("/entry")
    assert ada.send_file(with_model(21), "a.zip").status_code == 200


@pytest.mark.release
@pytest.mark.external
def test_the_ladder_the_tables_and_a_large_entry_keep_to_the_terms(arena, api, host):
    member = host(set={"turn_cap": 1}, entry_size=30)
    ada = member("ada").sign_in()
    assert "without a fault" in tried(ada, bot_source(WITHOUT)).text
    assert ada.enter(bot_source(WITHOUT))["status"] == "accepted"
    ada.wait_for_games()
    games = ada.row()["games"]
    assert ada.row()["forfeits"] == 0
    code = ada.deal(others=ada.alias)
    ada.socket(code).finish()
    assert not any(each for (each,) in arena.sql(FORFEITS_AT_TABLES))

    api.set_contest(package="mdurl")
    code = ada.deal(others=ada.alias)
    ada.socket(code).finish()
    assert any(each for (each,) in arena.sql(FORFEITS_AT_TABLES))
    assert ada.row()["games"] >= games
    assert member("bob").enter(with_model(25), "a.zip")["status"] == "accepted"
    ada.site.play_until(lambda: ada.row()["forfeits"])
