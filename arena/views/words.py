"""Figures and times, as every screen writes them."""

from datetime import datetime


def figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def local_time(moment: str, form: str) -> str:
    """Format a document's ISO time in the reader's time zone."""
    return format(datetime.fromisoformat(moment).astimezone(), form)
