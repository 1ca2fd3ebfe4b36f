"""Games for agents, which play through `arena mcp`."""
