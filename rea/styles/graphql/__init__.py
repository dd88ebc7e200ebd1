"""GraphQL: each root field is an operation, and a document only chooses what to show of its result."""
