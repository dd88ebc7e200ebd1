"""Stage 4. The entities at the start of a recording, how they are related, and how they changed over time."""
