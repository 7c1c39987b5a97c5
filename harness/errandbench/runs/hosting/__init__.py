"""MCP endpoints over HTTP, and the server that holds them."""
