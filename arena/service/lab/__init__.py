"""Tools for a bot's author and a deck's designer."""
