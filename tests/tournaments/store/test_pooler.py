"""PostgreSQL behind PgBouncer in transaction mode, where a session's state goes astray."""

import os

import psycopg
import pytest

from arena import Arena, Conflict

pytestmark = [pytest.mark.external, pytest.mark.release]


def test_a_run_works_and_holds_its_tournament_for_just_as_long(postgres):
    pooler = os.environ.get("ARENA_TEST_PGBOUNCER") or pytest.skip("needs PgBouncer")
    url, refusals = f"{pooler}/{postgres.rpartition('/')[2]}", []

    def interfere(progress):
        if not refusals:
            with Arena(url) as other, pytest.raises(Conflict, match="already running") as refusal:
                other.resume("t")
            refusals.append(refusal)

    for name in ("t", "u", "v"):
        with Arena(url) as api:
            result = api.run_tournament(
                ["random", "casual"], deals=9, name=name, on_progress=interfere
            )
            assert result.games == 18
            assert {len(api.tournaments().tournaments) for _ in range(8)} == {"tuv".index(name) + 1}
    assert refusals
    with psycopg.connect(postgres) as direct:
        locks = "SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = %s"
        advisory = direct.execute(f"{locks} AND locktype = 'advisory'", [direct.info.dbname])
        assert advisory.fetchall() == []
