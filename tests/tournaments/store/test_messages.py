"""Messages at the site's tables, and the requests that release 0.2.0 kept with the seats."""

from dataclasses import replace

import pytest
from sqlalchemy import MetaData, select

from arena import Message, load_game
from arena.service.play.site_seating import built_in, new_table
from arena.service.play.site_table import open_site_table
from arena.service.workspace import Workspace
from bots.person import person
from tournaments.store.backends import backend_for
from tournaments.store.schema import Row
from tournaments.store.schema_versions import upgrade_schema
from tournaments.store.site.tables import HeldSeat


def dealt(workspace, **options):
    game = load_game("open-science", roles="deal", **options)
    bots = [person("Ada"), built_in("heuristic", game), person("Cy")]
    table = new_table(game, bots, {0: HeldSeat("a"), 2: HeldSeat("c")})
    table = replace(table, record=replace(table.record, seed=1))
    return workspace.store.site_tables.add([table])[0]


def test_a_line_between_two_moves_is_saved_and_no_other_server_overwrites_it(
    arena, either_database
):
    with Workspace(arena.db) as workspace:
        tables = workspace.store.site_tables
        code = dealt(workspace, talk=True)
        here, there = (open_site_table(workspace, code, None) for _ in range(2))
        here.say(0, "Who has M1?")
        there.say(2, "Too late")
        assert tables.save([here.take_change(), there.take_change()]) == [True, False]
        assert here.saved_mark == tables.marks([code])[code] != there.saved_mark
    with Workspace(arena.db) as workspace:
        assert open_site_table(workspace, code, None).messages == (Message(0, "Who has M1?", 0),)


@pytest.mark.filterwarnings("ignore:The database .* has been upgraded")
def test_a_request_that_stood_under_release_0_2_0_still_stands(arena, either_database, tmp_path):
    with Workspace(tmp_path / "today.db") as workspace:
        going, over = dealt(workspace), dealt(workspace)
        table = open_site_table(workspace, going, None)
        table.play(0, table.view(0).moves[0])
        ended = open_site_table(workspace, over, None)
        ended.concede(0)
        workspace.store.site_tables.save([table.take_change(), ended.take_change()])
        made = len(workspace.store.site_tables.find(going).game.record.moves)
    copy_as_release_0_2_0(tmp_path / "today.db", arena.db)
    arena.sql("UPDATE site_seat SET asks_for = 'D3' WHERE seat = 2")
    arena.sql("""UPDATE game SET notes = '{"0": "Says: As it was."}'""")

    with Workspace(arena.db) as workspace:
        table = open_site_table(workspace, going, None)
        assert table.messages == (Message(2, "Can anyone get me D3?", made, "D3"),)
        assert table.partners.requests == {2: "D3"}
        assert table.keys == {0: "a", 2: "c"}
        record = workspace.store.site_tables.find(over).game.record
        assert (record.messages, record.notes) == ((), {0: "Says: As it was."})


def copy_as_release_0_2_0(source, target):
    """Make a database with that release's schema, and copy in the columns that it had."""
    today, old = (backend_for(each).connect() for each in (source, target))
    with today.connect() as reading, old.begin() as writing:
        upgrade_schema(writing, "0012")
        schema = MetaData()
        schema.reflect(writing)
        for name in "pool", "bot", "tournament", "entrant", "game", "site_table", "site_seat":
            known = schema.tables[name].c
            columns = [each for each in Row.metadata.tables[name].c if each.name in known]
            rows = [dict(row) for row in reading.execute(select(*columns)).mappings()]
            writing.execute(schema.tables[name].insert(), rows)
    today.dispose()
    old.dispose()
