"""The replies that each run reused, each run's own specs, and the releases that played it."""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    op.add_column("call", sa.Column("round", sa.Integer))
    op.add_column("call", sa.Column("slot", sa.Integer))
    op.create_table(
        "reuse",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("run", sa.String, nullable=False),
        sa.Column("call", sa.String, nullable=False),
        sa.Column("origin", sa.JSON, nullable=False),
        sa.Column("bot", sa.String, nullable=False),
        sa.Column("round", sa.Integer),
        sa.Column("slot", sa.Integer),
        sa.PrimaryKeyConstraint("key", name="pk_reuse"),
        sa.ForeignKeyConstraint(["call"], ["call.key"], name="fk_reuse_call"),
    )
    op.create_index("ix_reuse_run", "reuse", ["run", "call"])
    op.create_index("ix_bot_model", "bot", ["model"])
    op.add_column("entrant", sa.Column("spec", sa.JSON))
    op.add_column("tournament", sa.Column("partners", sa.JSON))
    op.add_column("tournament", sa.Column("played_with", sa.JSON))
