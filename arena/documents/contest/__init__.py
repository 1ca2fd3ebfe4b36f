"""A contest's terms, accounts, entries and ladder."""
