"""Rejections that were stored before unread work was told from a bot's own failure."""

import pytest

from tournaments.contest.reading import is_unread
from tournaments.store import Store
from tournaments.store.backends import backend_for
from tournaments.store.schema_versions import upgrade_schema

UNREAD = [
    "No file has a bot (src/bot.py, tests/test_bot.py). Call the main file bot.py.",
    "The path 'Screenshot 10:15.png' is too long, not printable, or has a colon.",
    "'ada.zip' is past the limit of 20 MB and 1,000 files.",
    "'ada.zip' is not a zip that can be read: File is not a zip file.",
    "'env/bin/python' is a link. Put the file itself in the zip.",
]
FAILED = [
    "bot.py failed to load: SyntaxError: invalid syntax (bot.py, line 3).",
    "In a trial game it raised ValueError: 3 is past the limit of 2 (bot.py, line 9).",
    "bot.py has no bot. Define a class that derives from arena.Bot.",
]


@pytest.mark.filterwarnings("ignore:The database .* has been upgraded")
def test_work_that_an_earlier_release_could_not_read_is_left_to_a_person(arena, either_database):
    engine = backend_for(arena.db).connect()
    with engine.begin() as connection:
        upgrade_schema(connection, "0012")
    engine.dispose()
    for number, reason in enumerate(UNREAD + FAILED):
        quoted = reason.replace("'", "''")
        arena.sql(
            'INSERT INTO contestant ("key", name, author, is_retired) '
            f"VALUES ('s{number}', 's{number}', '', false)"
        )
        arena.sql(
            "INSERT INTO submission (contestant, created, seconds_a_game, reason) "
            f"VALUES ('s{number}', '2026-01-01 00:00:00', 0, '{quoted}')"
        )
    with Store(arena.db) as store:
        reasons = [store.contest.find(f"s{n}").rejection for n in range(len(UNREAD + FAILED))]
    assert reasons == [f"It could not be read. {each}" for each in UNREAD] + FAILED
    assert list(map(is_unread, reasons)) == [True] * len(UNREAD) + [False] * len(FAILED)
