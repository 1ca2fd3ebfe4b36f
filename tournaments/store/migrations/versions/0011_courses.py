"""Where a submission came from, and an organiser's changes to results."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("submission", sa.Column("files", sa.JSON))
    op.add_column("submission", sa.Column("is_late", sa.Boolean))
    op.add_column("submission", sa.Column("withdrawn", sa.DateTime(timezone=True)))
    op.add_column("submission", sa.Column("is_from_download", sa.Boolean))
    op.add_column("contestant", sa.Column("login", sa.String))
    op.add_column("tournament", sa.Column("closed", sa.DateTime(timezone=True)))
    op.create_index("ix_submission_contestant", "submission", ["contestant"])
    op.add_column("entrant", sa.Column("is_excluded", sa.Boolean))
    op.create_table(
        "amendment",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("tournament", sa.Integer, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("entrant", sa.String, nullable=False),
        sa.Column("made_by", sa.String, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("standings_before", sa.JSON, nullable=False),
        sa.Column("games", sa.JSON, nullable=False),
        sa.Column("set_aside", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_amendment"),
        sa.ForeignKeyConstraint(["tournament"], ["tournament.id"], name="fk_amendment_tournament"),
        sa.ForeignKeyConstraint(["set_aside"], ["tournament.id"], name="fk_amendment_set_aside"),
    )
    op.create_index("ix_amendment_tournament", "amendment", ["tournament"])
