# Nothing to do: Transmission makes its files at the first start.
