"""Which game ended last, when that is not the one that began last."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("ended_after", sa.Integer))
