"""Play-tests for designers: an experiment is played, scored, surveyed, and put into words."""
