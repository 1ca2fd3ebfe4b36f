"""Games outside any tournament."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "tournament", sa.Column("kind", sa.String, nullable=False, server_default="tournament")
    )
