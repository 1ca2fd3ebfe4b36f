"""The path at which release 0.1.0 offered `load_bot`. Programs and pickles still name it."""

from bots.loading.loader import load_bot

__all__ = ["load_bot"]
