"""The search for a rule that gives a recorded value. The stages that learn reads and writes use it."""
