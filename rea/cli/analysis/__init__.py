"""The analysis operations that `rea mcp` offers as tools."""
