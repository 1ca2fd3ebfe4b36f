"""The path and name by which pickles from release 0.1.0 know an LLM bot's connection."""

from bots.llm.connection import Connection as Line

__all__ = ["Line"]
