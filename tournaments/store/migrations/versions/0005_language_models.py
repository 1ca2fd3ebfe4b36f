"""Calls to language models, and their accounts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("bot", sa.Column("model", sa.String))
    op.add_column("game", sa.Column("usage", sa.JSON, nullable=False, server_default="{}"))
    op.create_table(
        "opening",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("message", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_opening"),
    )
    op.create_table(
        "call",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tournament", sa.Integer),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("opening", sa.String, nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("reply", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_call"),
        sa.ForeignKeyConstraint(["opening"], ["opening.key"], name="fk_call_opening"),
    )
