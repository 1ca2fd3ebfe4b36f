"""Many games, and what they show. Nothing here prints."""

import engine  # noqa: F401  (first, since it decides whether our compiled modules may load too)
