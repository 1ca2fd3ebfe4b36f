"""How a tournament is dealt and rated, which run a call belongs to, and who counts."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("shares_deals", sa.Boolean))
    op.add_column("tournament", sa.Column("adjusts_luck", sa.Boolean))

    op.add_column("call", sa.Column("question", sa.String))
    op.add_column("call", sa.Column("run", sa.String))
    op.add_column("call", sa.Column("weights", sa.String))
    op.execute('UPDATE "call" SET question = "key"')
    op.execute(
        "UPDATE \"call\" SET run = 'tournament ' || CAST(tournament AS VARCHAR) "
        "WHERE tournament IS NOT NULL"
    )
    op.create_index("ix_call_question", "call", ["question"])
    op.create_index("ix_call_run", "call", ["run"])

    # A disabled account now keeps its entry out by itself, and enabling it restores no other.
    op.execute(
        "UPDATE contestant SET is_retired = false "
        'WHERE "key" IN (SELECT "key" FROM account WHERE is_disabled)'
    )

    # These pools are added up again, without those who are excluded or withdrawn.
    op.execute(
        "DELETE FROM pool_sum WHERE pool IN ("
        "SELECT pool FROM tournament JOIN entrant ON entrant.tournament = tournament.id "
        "WHERE entrant.is_excluded "
        "OR entrant.bot IN (SELECT bot FROM submission WHERE withdrawn IS NOT NULL))"
    )
