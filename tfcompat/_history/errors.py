"""The one error of this package."""


class HistoryError(ValueError):
    """A snapshot cannot be taken or read, or a release is unknown. The message is ready for the user."""
