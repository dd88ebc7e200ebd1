"""An OpenAPI description, 2.0 to 3.1. It may be out of date or wrong, so all that it says is a hint."""
