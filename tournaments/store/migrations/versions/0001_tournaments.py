"""Pools, bots, partners, tournaments, entrants and games."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "pool",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("rules_version", sa.Integer, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("deck", sa.String),
        sa.Column("deck_origin", sa.String),
        sa.Column("players", sa.Integer, nullable=False),
        sa.Column("score_range", sa.Float, nullable=False),
        sa.Column("move_time", sa.Float, nullable=False),
        sa.Column("seating", sa.String, nullable=False),
        sa.Column("notation", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_pool"),
    )
    op.create_table(
        "bot",
        sa.Column("identity", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("code", sa.LargeBinary),
        sa.PrimaryKeyConstraint("identity", name="pk_bot"),
    )
    op.create_table(
        "partner",
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("bot", sa.String, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("pool", "place", name="pk_partner"),
        sa.ForeignKeyConstraint(["pool"], ["pool.key"], name="fk_partner_pool"),
        sa.ForeignKeyConstraint(["bot"], ["bot.identity"], name="fk_partner_bot"),
    )
    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("pool", sa.String, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("deals", sa.Integer, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("first_move_elo", sa.Float),
        sa.PrimaryKeyConstraint("id", name="pk_tournament"),
        sa.ForeignKeyConstraint(["pool"], ["pool.key"], name="fk_tournament_pool"),
        sa.UniqueConstraint("name", name="uq_tournament_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entrant",
        sa.Column("tournament", sa.Integer, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("bot", sa.String, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("elo", sa.Float),
        sa.Column("low", sa.Float),
        sa.Column("high", sa.Float),
        sa.PrimaryKeyConstraint("tournament", "place", name="pk_entrant"),
        sa.ForeignKeyConstraint(["tournament"], ["tournament.id"], name="fk_entrant_tournament"),
        sa.ForeignKeyConstraint(["bot"], ["bot.identity"], name="fk_entrant_bot"),
    )
    op.create_table(
        "game",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("tournament", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("slot", sa.Integer, nullable=False),
        sa.Column("deal", sa.BigInteger, nullable=False),
        sa.Column("seats", sa.JSON, nullable=False),
        sa.Column("scores", sa.JSON, nullable=False),
        sa.Column("forfeits", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON, nullable=False),
        sa.Column("seconds", sa.JSON, nullable=False),
        sa.Column("decisions", sa.JSON, nullable=False),
        sa.Column("moves", sa.LargeBinary, nullable=False),
        sa.Column("notes", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_game"),
        sa.ForeignKeyConstraint(["tournament"], ["tournament.id"], name="fk_game_tournament"),
        sa.UniqueConstraint("tournament", "round", "slot", name="uq_game_tournament"),
        sqlite_autoincrement=True,
    )
