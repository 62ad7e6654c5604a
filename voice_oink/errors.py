"""The one error that users see."""


class OinkError(Exception):
    """Input or a device that can't be used. The message is one line: the cause, then the cure."""
