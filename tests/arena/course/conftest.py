import shutil

import pytest

from tournaments.contest import trial


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    """These tests are about what follows an entry's check, so one deal will do for that."""
    monkeypatch.setattr(trial, "DEALS", 1)


@pytest.fixture(scope="session")
def played_folders():
    return {}


@pytest.fixture
def play_once(arena, api, played_folders, tmp_path_factory):
    """Runs `play(arena, api)` once a session. Later tests get a copy of the files that it left."""

    def play_once(play):
        if play in played_folders:
            shutil.copytree(played_folders[play], arena.folder, dirs_exist_ok=True)
            return
        play(arena, api)
        kept = tmp_path_factory.mktemp(play.__name__)
        open_database = shutil.ignore_patterns("arena.db*")
        shutil.copytree(arena.folder, kept, ignore=open_database, dirs_exist_ok=True)
        api.backup(kept / "arena.db")
        played_folders[play] = kept

    return play_once
