"""Tables on the site, their seats, and workshops."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "workshop",
        sa.Column("code", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_workshop"),
    )
    op.create_index("ix_workshop_key", "workshop", ["key"])
    op.create_table(
        "site_table",
        sa.Column("code", sa.String, nullable=False),
        sa.Column("game", sa.Integer, nullable=False),
        sa.Column("is_guided", sa.Boolean, nullable=False),
        sa.Column("workshop", sa.String),
        sa.Column("follows", sa.String),
        sa.PrimaryKeyConstraint("code", name="pk_site_table"),
        sa.UniqueConstraint("game", name="uq_site_table_game"),
        sa.UniqueConstraint("follows", name="uq_site_table_follows"),
        sa.ForeignKeyConstraint(["game"], ["game.id"], name="fk_site_table_game"),
        sa.ForeignKeyConstraint(["workshop"], ["workshop.code"], name="fk_site_table_workshop"),
    )
    op.create_index("ix_site_table_workshop", "site_table", ["workshop"])
    op.create_table(
        "site_seat",
        sa.Column("site_table", sa.String, nullable=False),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("key", sa.String),
        sa.Column("is_brisk", sa.Boolean, nullable=False),
        sa.Column("stops", sa.Boolean, nullable=False),
        sa.Column("is_handed_over", sa.Boolean, nullable=False),
        sa.Column("asks_for", sa.String),
        sa.PrimaryKeyConstraint("site_table", "seat", name="pk_site_seat"),
        sa.ForeignKeyConstraint(
            ["site_table"], ["site_table.code"], name="fk_site_seat_site_table"
        ),
    )
    op.create_index("ix_site_seat_key", "site_seat", ["key"])
    op.create_table(
        "member",
        sa.Column("workshop", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("joined", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("workshop", "key", name="pk_member"),
        sa.ForeignKeyConstraint(["workshop"], ["workshop.code"], name="fk_member_workshop"),
    )
