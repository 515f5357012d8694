"""The one kind of error that is shown to users without a traceback."""


class NegfocusError(Exception):
    """A problem that the user can fix. The message names the place, the cause and the way out."""
