import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from arena import ArenaError, load_game
from tournaments import runner
from tournaments.store import open_store
from tournaments.store.database import MIGRATIONS
from tournaments.store.tables import Row
from tournaments.tournament import organise, terms_for


def test_the_migrations_build_the_schema_that_the_tables_describe(arena):
    with open_store(arena.db, create=True) as store, store.database.reading() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), Row.metadata) == []
        )
    assert arena.sql("PRAGMA journal_mode") == [("wal",)]


def test_a_database_of_the_first_schema_is_brought_up_to_date(arena):
    engine = create_engine(f"sqlite:///{arena.db}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
    engine.dispose()
    arena.sql("INSERT INTO pool VALUES ('k', 'mmoist', 1, '{}', NULL, NULL, 2, 1, 1, 'duel', '[]')")
    arena.sql("INSERT INTO tournament VALUES (1, 'old', 'k', 's', 1, '2026-01-01', NULL)")
    arena.sql(
        "INSERT INTO game VALUES (1, 1, 0, 0, 5, '[0,1]', '[1,0]', '[]', '{}', '[0,0]', '[1,1]', "
        "x'', '{}')"
    )
    with open_store(arena.db) as store:
        ((number, game),) = store.games(store.tournament("old"))
    assert (number, game.outcome.scores, game.outputs) == (1, [1, 0], {})


@pytest.fixture
def played(arena):
    with open_store(arena.db, create=True) as store:
        tournament = organise(
            terms_for(load_game()), ["mcts:sims=2", "random"], 2, "it's; --", seed="1"
        )
        tournament = store.create(tournament)
        runner.run(store, tournament, workers=1)
        yield store, tournament


def test_a_tournament_and_its_notes_come_back_as_stored(played):
    store, tournament = played
    assert store.tournament("it's; --") == tournament
    assert all(game.notes for _, game in store.games(tournament))


def test_a_batch_with_a_game_already_stored_is_refused_whole(played):
    store, tournament = played
    _, game = next(store.games(tournament))
    with pytest.raises(ArenaError, match="another run"):
        store.add_games(tournament, [game._replace(round=9), game])
    assert store.tally(tournament).games == 4


def damage_header(arena):
    arena.db.write_bytes(b"not a database " * 100)


def cut_short(arena):
    arena.db.write_bytes(arena.db.read_bytes()[:6000])


def come_from_the_future(arena):
    arena.sql("UPDATE alembic_version SET version_num = '9999'")


def belong_to_another_program(arena):
    arena.db.unlink()
    with closing(sqlite3.connect(arena.db)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (damage_header, "damaged"),
        (cut_short, "damaged"),
        (come_from_the_future, "newer version"),
        (belong_to_another_program, "another program"),
    ],
)
def test_an_unusable_database_gets_a_sentence_and_is_left_alone(arena, spoil, cause):
    with open_store(arena.db, create=True):
        pass
    spoil(arena)
    before = arena.db.read_bytes()
    assert cause in arena.refuses("tournament", "run", "random", "heuristic", status=1)
    assert cause in arena.refuses("leaderboard", status=1)
    assert arena.db.read_bytes() == before


def test_a_database_that_cannot_be_written_gets_a_sentence(arena):
    arena.write("file", "")
    for path in ("file/arena.db", "."):
        error = arena.refuses("tournament", "run", "random", "heuristic", "--db", path, status=1)
        assert "Check its permissions" in error


def test_a_read_only_database_gets_a_sentence(arena):
    with open_store(arena.db, create=True):
        pass
    # Root ignores permissions, but SQLite obeys its header's "write version" for everyone.
    header = bytearray(arena.db.read_bytes())
    header[18] = 9
    arena.db.write_bytes(header)
    error = arena.refuses("tournament", "run", "random", "heuristic", status=1)
    assert "cannot be written to" in error
    assert arena.db.read_bytes() == header


def test_a_password_is_never_repeated(arena):
    error = arena.refuses("leaderboard", "--db", "mysql://ada:hunter2@127.0.0.1/arena")
    assert "hunter2" not in error


def test_a_run_never_writes_into_a_later_tournament_of_the_same_name(played):
    store, _ = played
    old = store.tournament("it's; --")
    games = [game for _, game in store.games(old)]
    store.delete(old.name)
    new = store.create(organise(old.terms, ["heuristic", "random"], 2, old.name))
    with pytest.raises(ArenaError, match="has been deleted"):
        store.add_games(old, games)
    assert store.tally(new).games == 0
