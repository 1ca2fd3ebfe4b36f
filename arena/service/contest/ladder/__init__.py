"""A contest's ladder and final: playing them, and their standings."""
