"""How types are related: references, embedded copies, counters and inverse lists."""
