"""Submitted bots, sandboxes, closing, and what bots print."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Earlier tournaments ran their bots' files unconfined. If resumed, they get the usual sandbox.
USUAL_SANDBOX = "{}"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("sandbox", sa.JSON, server_default=USUAL_SANDBOX))
    op.add_column(
        "tournament", sa.Column("is_closed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("entrant", sa.Column("entry", sa.String))
    op.add_column("game", sa.Column("outputs", sa.JSON, nullable=False, server_default="{}"))
    op.create_table(
        "contestant",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("author", sa.String, nullable=False),
        sa.Column("is_retired", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_contestant"),
    )
    op.create_table(
        "submission",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("contestant", sa.String, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("bot", sa.String),
        sa.Column("games", sa.JSON),
        sa.Column("seconds_a_game", sa.Float, nullable=False),
        sa.Column("reason", sa.String),
        sa.PrimaryKeyConstraint("id", name="pk_submission"),
        sa.ForeignKeyConstraint(
            ["contestant"], ["contestant.key"], name="fk_submission_contestant"
        ),
        sa.ForeignKeyConstraint(["bot"], ["bot.identity"], name="fk_submission_bot"),
    )
