"""Each game's luck, and each pool's sums. `migrate` fills the sums in."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("game", sa.Column("luck", sa.Float))
    op.create_index("ix_game_deal", "game", ["deal"])
    op.create_table(
        "pool_sum",
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("stored", sa.Integer, nullable=False),
        sa.Column("counted", sa.Integer, nullable=False),
        sa.Column("measured", sa.Integer, nullable=False),
        sa.Column("totals", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("pool", name="pk_pool_sum"),
        sa.ForeignKeyConstraint(["pool"], ["pool.key"], name="fk_pool_sum_pool"),
    )
    op.create_table(
        "deal_sum",
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("line_up", sa.JSON, nullable=False),
        sa.Column("products", sa.LargeBinary, nullable=False),
        sa.Column("margins", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("pool", "key", name="pk_deal_sum"),
        sa.ForeignKeyConstraint(["pool"], ["pool.key"], name="fk_deal_sum_pool"),
    )
