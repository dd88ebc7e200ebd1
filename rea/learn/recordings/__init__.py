"""Stage 1. Records become tools and a timeline of calls, with their bodies made plain."""
