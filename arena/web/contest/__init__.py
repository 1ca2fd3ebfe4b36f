"""A contest's pages and routes: accounts, entries, the ladder and the organiser's page."""
