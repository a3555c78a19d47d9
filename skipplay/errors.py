"""The one kind of error that is shown to the listener as a sentence."""


class SkipplayError(Exception):
    """Something the listener can mend. The message names the cause and the remedy."""
