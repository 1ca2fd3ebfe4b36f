"""The commands that play, serve, replay and explain single games."""
