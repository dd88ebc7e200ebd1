"""Stage 6. A plan for each write tool: its members, its field rules, its answer and its rejections."""
