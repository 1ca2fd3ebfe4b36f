"""The versions of authors' own files that have played."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "file_version",
        sa.Column("place", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("played", sa.DateTime(timezone=True), nullable=False),
        sa.Column("played_in", sa.String, nullable=False),
        sa.Column("is_passed_over", sa.Boolean, nullable=False),
        sa.Column("code", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("place", "number", name="pk_file_version"),
    )
