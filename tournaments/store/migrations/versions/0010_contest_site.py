"""A contest's terms, accounts, uploads and standings."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("entrant", sa.Column("code_key", sa.String))
    op.create_table(
        "contest",
        sa.Column("ladder", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("trouble", sa.String),
        sa.PrimaryKeyConstraint("ladder", name="pk_contest"),
        sa.ForeignKeyConstraint(["ladder"], ["tournament.id"], name="fk_contest_ladder"),
    )
    op.create_table(
        "board",
        sa.Column("tournament", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("standings", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("tournament", name="pk_board"),
        sa.ForeignKeyConstraint(["tournament"], ["tournament.id"], name="fk_board_tournament"),
    )
    op.create_table(
        "account",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("alias", sa.String, nullable=False),
        sa.Column("alias_key", sa.String, nullable=False),
        sa.Column("password", sa.String),
        sa.Column("is_organiser", sa.Boolean, nullable=False),
        sa.Column("is_disabled", sa.Boolean, nullable=False),
        sa.Column("is_invited", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_account"),
        sa.UniqueConstraint("alias_key", name="uq_account_alias_key"),
    )
    op.create_table(
        "credential",
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("account", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("expires", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("hash", name="pk_credential"),
        sa.ForeignKeyConstraint(["account"], ["account.key"], name="fk_credential_account"),
    )
    op.create_index("ix_credential_account", "credential", ["account"])
    op.create_table(
        "upload",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("account", sa.String, nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("file", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("reason", sa.String),
        sa.PrimaryKeyConstraint("id", name="pk_upload"),
        sa.ForeignKeyConstraint(["account"], ["account.key"], name="fk_upload_account"),
    )
    op.create_index("ix_upload_account", "upload", ["account"])
    op.create_index("ix_upload_status", "upload", ["status"])
    op.create_table(
        "upload_file",
        sa.Column("upload", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("upload", name="pk_upload_file"),
        sa.ForeignKeyConstraint(["upload"], ["upload.id"], name="fk_upload_file_upload"),
    )
