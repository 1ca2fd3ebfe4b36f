"""The commands for a contest: its terms, its entries and its accounts."""
