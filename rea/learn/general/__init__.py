"""The general rules: what `--rules all` adds to the core ones. The same gate judges them."""
