"""A contest's terms, entries, accounts and ladder, in a terminal."""
