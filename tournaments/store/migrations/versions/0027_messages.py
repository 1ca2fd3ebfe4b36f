"""What was said at a game's table. A person's request is now one such message."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"

BYTES_A_MOVE = 2
GAMES = sa.table(
    "game",
    sa.column("id"),
    sa.column("moves", sa.LargeBinary),
    sa.column("scores", sa.JSON),
    sa.column("messages", sa.JSON),
)
TABLES = sa.table("site_table", sa.column("code"), sa.column("game"))
SEATS = sa.table("site_seat", sa.column("site_table"), sa.column("seat"), sa.column("asks_for"))


def upgrade() -> None:
    op.add_column("game", sa.Column("messages", sa.JSON))
    move_requests(op.get_bind())
    with op.batch_alter_table("site_seat") as table:
        table.drop_column("asks_for")


def move_requests(connection: sa.Connection) -> None:
    """Have each request that still stands be said after its game's latest move."""
    query = sa.select(*GAMES.c["id", "moves", "scores"], *SEATS.c["seat", "asks_for"])
    query = query.join_from(SEATS, TABLES, SEATS.c.site_table == TABLES.c.code)
    query = query.join(GAMES, TABLES.c.game == GAMES.c.id)
    query = query.where(SEATS.c.asks_for.is_not(None)).order_by(SEATS.c.seat)
    said: dict[int, list[list[object]]] = {}
    for game, moves, scores, seat, wanted in connection.execute(query).all():
        if wanted and not scores:
            request = [seat, f"Can anyone get me {wanted}?", len(moves) // BYTES_A_MOVE, wanted]
            said.setdefault(game, []).append(request)
    for game, messages in said.items():
        connection.execute(GAMES.update().where(GAMES.c.id == game).values(messages=messages))
