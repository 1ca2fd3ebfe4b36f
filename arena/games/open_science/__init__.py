"""Open Science in a terminal, on a page and on paper."""
