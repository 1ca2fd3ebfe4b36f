"""What a bot's build made."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column("bot", sa.Column("product", sa.LargeBinary))
