# Nothing to do: Kinto keeps its data in memory, so start.sh seeds it.
