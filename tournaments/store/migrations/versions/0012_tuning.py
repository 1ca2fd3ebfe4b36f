"""Unfinished runs of `arena tune`."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "tuning",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("stages", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_tuning"),
    )
