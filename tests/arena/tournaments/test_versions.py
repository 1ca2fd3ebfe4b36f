"""A file's earlier versions: `arena sprt my_bot.py`, `@previous` and `@2`."""

import pytest

from arena import NotFound, UsageError, load_bot
from tests.command import bot_source

HERE = {"isolation": "none", "seed": 1}
ON_ONE_DEAL = ["--deals", "1", "--workers", "1", "--isolation", "none", "--no-adjust-luck"]


def save(arena, edition, path="my_bot.py"):
    arena.bot(path, f"self.note = '{edition}'\nreturn view.moves[0]")


def played(api, spec):
    """Return the label of a spec's bot, and which edition of the file it is."""
    match = api.match(spec, **HERE)
    return match.bots[0].removesuffix(" 1"), match.notes["0"]


def test_sprt_alone_compares_with_the_last_version_that_differs(either_database, api, arena):
    save(arena, "a")
    played(api, "my_bot.py")
    save(arena, "b")
    played(api, "./my_bot.py")
    done = arena("sprt", "my_bot.py", *ON_ONE_DEAL, "--name", "t")
    assert "Comparing with my_bot.py@1, which last played in a match on " in done.stderr
    (game, _) = arena.export("t")
    assert game["bots"] == ["my_bot", "my_bot@1"]
    assert set(game["notes"].values()) == {"a", "b"}


def test_a_version_is_named_wherever_a_bot_is(api, arena):
    for edition in "abca":
        save(arena, edition)
        played(api, "my_bot.py")
    assert played(api, "my_bot.py@previous") == ("my_bot@3", "c")
    assert played(api, "old=my_bot.py@2") == ("old", "b")
    assert played(api, "my_bot.py@previous") == ("my_bot@3", "c")  # naming one is no edit
    (arena.folder / "my_bot.py").unlink()
    assert played(api, "my_bot.py@previous") == ("my_bot@1", "a")
    with pytest.raises(NotFound, match=r"no version 4 in this database\. Those kept are: 1, 2, 3"):
        api.match("my_bot.py@4")
    with pytest.raises(UsageError, match="kept in a database"):
        load_bot("my_bot.py@1")


def test_two_folders_keep_their_own_versions(api, arena, monkeypatch):
    for edition in "12":
        for folder in "ada", "bob":
            save(arena, folder + edition, f"{folder}/bot.py")
            with monkeypatch.context() as inside:
                inside.chdir(folder)
                played(api, "bot.py")
    assert played(api, "ada/bot.py@previous") == ("bot@1", "ada1")
    assert played(api, "bob/bot.py@previous") == ("bot@1", "bob1")
    played(api, "ada")
    save(arena, "ada3", "ada/bot.py")
    assert played(api, "ada@previous") == played(api, "ada/@1") == ("ada@1", "ada2")


def test_a_check_keeps_the_version_that_passed(api, arena):
    save(arena, "a")
    api.check("my_bot.py", deals=1, check_time=0.05, **HERE)
    arena.bot("my_bot.py", "return 1 / 0")
    assert not api.check("my_bot.py", **HERE).ok
    assert api.match("my_bot.py", **HERE).forfeit
    save(arena, "b")
    assert played(api, "my_bot.py@previous") == ("my_bot@1", "a")


def test_the_old_version_gets_the_same_options_if_it_takes_them(api, arena):
    options = {"deals": 1, "workers": 1, "adjust_luck": False, **HERE}
    with_greed = bot_source("return view.moves[0]") + "    def __init__(self, greed=0): pass\n"
    save(arena, "a")
    played(api, "my_bot.py")
    for source, old in (with_greed, "my_bot@1"), (with_greed + "# edited", "my_bot@2:greed=2"):
        arena.write("my_bot.py", source)
        rows = api.sprt("my_bot.py:greed=2", **options).standings
        assert {row.bot for row in rows} == {"my_bot:greed=2", old}


def test_with_no_earlier_version_it_says_what_to_do(api, arena):
    assert "There is no file 'my_bot.py'" in arena.refuses("sprt", "my_bot.py")
    save(arena, "a")
    alone = "sprt", "my_bot.py", *ON_ONE_DEAL
    assert "Run `arena bot check` or `arena match` on it before you edit" in arena.refuses(*alone)
    played(api, "my_bot.py")
    assert "has not changed since it last played in a match" in arena.refuses(*alone)
    assert "Name the bot to compare 'heuristic' with" in arena.refuses("sprt", "heuristic")


def test_only_the_latest_versions_are_kept(api, arena, monkeypatch):
    monkeypatch.setattr("tournaments.store.file_versions.MOST_VERSIONS", 2)
    for edition in "abc":
        save(arena, edition)
        played(api, "my_bot.py")
    with pytest.raises(NotFound, match="Those kept are: 2, 3"):
        api.match("my_bot.py@1")


@pytest.mark.release
def test_an_entry_has_a_previous_version_too(api, arena):
    for edition in "ab":
        save(arena, edition, "ada.py")
        api.submit("ada.py", seed=1)
    rows = api.sprt("ada", deals=1, workers=1).standings
    assert {row.bot for row in rows} == {"ada", "ada@1"}


def test_an_edit_that_was_no_better_is_not_the_one_to_beat(api, arena):
    save(arena, "a")
    played(api, "my_bot.py")
    arena.bot("my_bot.py", "self.note = 'worse'\nreturn view.moves[-1]")
    notices = []
    found = api.sprt("my_bot.py", workers=1, adjust_luck=False, on_notice=notices.append, **HERE)
    assert found.verdict == "H0"
    assert "my_bot@1 is still the one to beat." in notices
    played(api, "my_bot.py")
    save(arena, "b")
    assert played(api, "my_bot.py@previous") == ("my_bot@1", "a")
    api.sprt("my_bot.py", deals=1, workers=1, adjust_luck=False, **HERE)  # which stays undecided
    save(arena, "c")
    assert played(api, "my_bot.py@previous") == ("my_bot@3", "b")


@pytest.mark.parametrize("words", [["sprt"], ["tournament", "run", "random"]])
def test_a_version_that_crashed_is_not_the_one_to_beat(api, arena, words):
    save(arena, "a")
    played(api, "my_bot.py")
    arena.bot("my_bot.py", "return view.mooves[0]")
    arena(*words, "my_bot.py", *ON_ONE_DEAL)
    save(arena, "b")
    assert played(api, "my_bot.py@previous") == ("my_bot@1", "a")
