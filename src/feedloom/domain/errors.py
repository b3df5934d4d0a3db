"""Problems that the user can act on."""


class FeedloomError(Exception):
    """Stops a command. The message says what happened, why, and what to do next."""


class UsageError(FeedloomError):
    """An argument makes no sense."""


class SourceError(FeedloomError):
    """One source could not be read. The others go on."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class DatabaseError(FeedloomError):
    """The database cannot be reached or written, perhaps only for now."""
