"""Formats other than a round robin, and sequential tests."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "tournament", sa.Column("format", sa.String, nullable=False, server_default="round-robin")
    )
    op.add_column("tournament", sa.Column("stages", sa.Integer, nullable=False, server_default="1"))
    op.add_column("tournament", sa.Column("sprt", sa.JSON))
