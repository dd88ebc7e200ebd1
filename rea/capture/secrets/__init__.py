"""Finding credentials in a recording, and putting placeholders in their place."""
