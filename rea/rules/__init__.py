"""Rules: small hypotheses that explain a recorded value and produce a new one."""
