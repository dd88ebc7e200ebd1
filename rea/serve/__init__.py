"""A twin over HTTP: MCP, the AgentEnv card and data plane, episodes, and the application's own routes."""
