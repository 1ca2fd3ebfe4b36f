"""The rule for what an entry holds, of all that was handed in."""
