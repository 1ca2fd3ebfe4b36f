"""Defaults and limits that a command's help shows. It imports nothing, so that help is quick."""

DEFAULT_GAME = "mmoist"
MOVE_TIME = 1.0
CONTEST_MOVE_TIME = 0.1
CONTEST_RESERVE = 2.0
CONCURRENCY = 4
"""Games at once with language models."""
PRIOR = 0.5
"""Pseudo-deals for each bot, shared among its opponents: half won twice, half lost twice."""
DEALS = 50
MOST_OPENINGS = 100
"""Random moves at the start of a deal."""
FINAL_MARGIN = 20.0
MOST_POSITIONS = 10_000
"""In an exam."""
# The other ways in which each draw is tried, to measure its luck. Each is a prime number.
LUCK_WAYS = 7
THOROUGH_LUCK_WAYS = 47  # which take four times as long, and save a sixth of the games
