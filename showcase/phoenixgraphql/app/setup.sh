# Nothing to do: Phoenix makes its database at the first start.
