"""Commands that offer workflows to assistants, and the MCP server."""
