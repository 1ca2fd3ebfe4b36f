"""A finished game's result page."""

from arena.web.core.repeats import page_router

router = page_router()
