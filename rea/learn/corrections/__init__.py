"""The user's corrections, each held against the recorded calls and then put first among the rules."""
