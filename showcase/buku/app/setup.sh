# Nothing to do: buku makes its database at the first start.
