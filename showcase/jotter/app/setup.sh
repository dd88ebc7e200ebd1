# Nothing to do: Jotter makes its files at the first start.
