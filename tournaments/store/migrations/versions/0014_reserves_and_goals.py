"""A clock's reserve, and tournaments that play to a margin or by the clock."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("pool", sa.Column("reserve", sa.Float))
    op.add_column("tournament", sa.Column("goal", sa.JSON))
    op.add_column("tournament", sa.Column("quotas", sa.JSON))
