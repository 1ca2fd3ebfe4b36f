"""Makes bots stronger: a network by self-play, and a bot's options by tuning."""
