"""The two ways in for other programs: MCP, and the web UI of ADK."""
