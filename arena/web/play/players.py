"""A player's own pages: their games, their record, and its link."""

from arena.web.core.repeats import page_router

router = page_router()
