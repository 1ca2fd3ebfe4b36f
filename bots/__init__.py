"""Whatever chooses a move."""

import engine  # noqa: F401  (first, since it decides whether our compiled modules may load too)
