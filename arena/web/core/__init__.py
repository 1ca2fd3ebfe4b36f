"""What every page relies on: the site's state, live tables, guards, limits and templates."""
