"""Keeps a database that a release's site has used, in `VERSION-site`.

The tokens kept beside it open only that database.
"""

import json
import shutil

from arena import Arena
from tests.arena.web.contests import STARTER, Member
from tests.arena.web.visitors import Site

READING = "contest", "ladder", "submissions", "games"  # under /api/v1


def keep_site(arena, home):
    """Host a contest and a table with the installed release, and keep what they stored."""
    arena.db, site = arena.folder / "site.db", Site(arena)
    with Arena(arena.db) as api:
        api.init_contest(house_bot="heuristic", set={"turn_cap": 3})
        site.start()
        invitation = api.add_user("ada")
        ada = Member(site, invitation).sign_in()
        ada.enter(STARTER)
        ada.wait_for_games()
        api.set_contest(paused=True)
    table = site.program()
    table.step()
    site.stop()
    site.start()
    kept = {
        "token": invitation.token,
        "read": {path: ada.read(path) for path in READING},
        "table": {"id": table.id, "token": table.token, "seat": table.seat},
        "position": table.position(),
    }
    for row in kept["read"]["ladder"]["standings"]:
        del row["movement"]  # which depends on the day of reading
    site.stop()
    arena.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    home.mkdir()
    shutil.copy(arena.db, home / "arena.db")
    (home / "kept.json").write_text(json.dumps(kept) + "\n", "utf-8")
