"""Play an exported bundle in the real agentenv-framework."""
