"""The MCP server, through which any agent can play."""
