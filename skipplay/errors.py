"""The one kind of error that is shown to the listener as a sentence."""

# What a program can tell apart. They are plain strings because every hotkey imports this module.
REFUSED = "refused"
TOO_LATE = "too_late"
NO_LIBRARY = "no_library"
NOT_STORED = "not_stored"
NOT_RUNNING = "not_running"


class SkipplayError(Exception):
    """Something the listener can mend. The message names the cause and the remedy."""

    def __init__(self, message: str, code: str = REFUSED) -> None:
        super().__init__(message)
        self.code = code
