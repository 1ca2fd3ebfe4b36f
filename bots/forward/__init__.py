"""The forward model: the rules, served to a bot in another language so that it can search."""
