"""The error that a user can do something about."""


class CoscoutError(Exception):
    """A mistake in a request or its input. The message names the cause and says what to do."""
