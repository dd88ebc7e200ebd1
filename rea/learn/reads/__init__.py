"""Stage 5. A view for each read tool: its fields, its envelope, and a list's filters, order and pages."""
