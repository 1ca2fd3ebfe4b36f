"""Checking other people's bots, and naming them."""
