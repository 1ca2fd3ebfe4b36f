"""Files that bots' options name."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("bot", sa.Column("attachments", sa.JSON, nullable=False, server_default="{}"))
