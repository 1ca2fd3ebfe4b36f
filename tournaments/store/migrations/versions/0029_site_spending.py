"""What the site's language model has cost, and an index of the games that are not over."""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    op.create_table(
        "site_spending",
        sa.Column("purse", sa.String, nullable=False),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("cost", sa.Float, nullable=False),
        sa.PrimaryKeyConstraint("purse", name="pk_site_spending"),
    )
    op.create_index("ix_tournament_open", "tournament", ["is_closed", "kind"])
