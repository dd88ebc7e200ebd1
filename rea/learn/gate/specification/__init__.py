"""The policy of the core rules: any difference withholds the writes that it is put down to."""
