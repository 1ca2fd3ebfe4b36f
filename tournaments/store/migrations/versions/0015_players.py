"""What the site remembers of its players: challenges, daily deals, puzzles and links."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("site_seat", sa.Column("account", sa.String))
    op.add_column("site_seat", sa.Column("is_removed", sa.Boolean))
    op.add_column("site_seat", sa.Column("rematch", sa.String))
    op.create_index("ix_site_seat_account", "site_seat", ["account"])
    op.create_table(
        "challenge",
        sa.Column("site_table", sa.String, nullable=False),
        sa.Column("player", sa.String, nullable=False),
        sa.Column("game_name", sa.String, nullable=False),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("rung", sa.String),
        sa.Column("day", sa.String),
        sa.Column("help", sa.String),
        sa.Column("settled", sa.DateTime(timezone=True)),
        sa.Column("score", sa.Float),
        sa.Column("luck", sa.Float),
        sa.Column("rating", sa.Integer),
        sa.Column("change", sa.Integer),
        sa.Column("is_first_win", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("site_table", name="pk_challenge"),
        sa.UniqueConstraint("day", "game_name", "player", name="uq_challenge_day"),
        sa.ForeignKeyConstraint(
            ["site_table"], ["site_table.code"], name="fk_challenge_site_table"
        ),
    )
    op.create_index("ix_challenge_player", "challenge", ["player", "settled"])
    op.create_table(
        "daily_deal",
        sa.Column("day", sa.String, nullable=False),
        sa.Column("game_name", sa.String, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("levels", sa.JSON),
        sa.PrimaryKeyConstraint("day", "game_name", name="pk_daily_deal"),
    )
    op.create_table(
        "puzzle",
        sa.Column("player", sa.String, nullable=False),
        sa.Column("game_name", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("is_solved", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("player", "game_name", "number", name="pk_puzzle"),
    )
    op.create_table(
        "device_link",
        sa.Column("player", sa.String, nullable=False),
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("sealed_key", sa.LargeBinary),
        sa.Column("expires", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("player", name="pk_device_link"),
        sa.UniqueConstraint("hash", name="uq_device_link_hash"),
    )
