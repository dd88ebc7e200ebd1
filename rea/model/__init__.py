"""What is learned from a recording, as plain data, and its saved format."""
