"""From records to tools: the primary origin, path templates and names."""
