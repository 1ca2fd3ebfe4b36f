"""`arena mcp`: the front for agents, by the Model Context Protocol."""
