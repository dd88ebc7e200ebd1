"""From recorded writes to plans, by the core rules."""
