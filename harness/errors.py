class HarnessError(Exception):
    """A check could not run, or did not pass. The message names the cause."""
