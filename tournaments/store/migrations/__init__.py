"""Alembic's scripts. A file in `versions` is named for its revision: 0001, 0002 and so on."""
