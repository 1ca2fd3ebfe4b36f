"""Checking, submitting and marking other people's bots."""
