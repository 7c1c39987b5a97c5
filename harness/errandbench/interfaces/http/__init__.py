"""Everything served over HTTP: the MCP endpoints, the API and the console."""
