"""Three or more rivals, random openings, and the fingerprints that tell repeated games."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("pool", sa.Column("openings", sa.Integer))
    op.add_column("game", sa.Column("openings", sa.Integer, nullable=False, server_default="0"))
    op.add_column("game", sa.Column("lucks", sa.JSON))
    op.add_column("game", sa.Column("fingerprint", sa.BigInteger))
    op.add_column("tournament", sa.Column("founders", sa.Integer))
