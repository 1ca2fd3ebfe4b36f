"""A contest: its terms, accounts, entries and ladder."""
