"""The path by which pickles from release 0.1.0 name an LLM bot's server."""

from bots.llm.types import Server

__all__ = ["Server"]
