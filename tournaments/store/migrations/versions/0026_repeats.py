"""Which games of a pool repeat others, in a game with no chance."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("deal_sum", sa.Column("repeats", sa.LargeBinary))
    op.create_table(
        "seen",
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("mark", sa.BigInteger, nullable=False),
        sa.Column("times", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("pool", "mark", name="pk_seen"),
        sa.ForeignKeyConstraint(["pool"], ["pool.key"], name="fk_seen_pool"),
    )
