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

    @property
    def is_lasting(self) -> bool:
        """Whether asking again is likely to get the same answer."""
        return (
            self.status is not None and 400 <= self.status < 500 and self.status not in (408, 429)
        )


class DatabaseError(FeedloomError):
    """The database cannot be reached or written, perhaps only for now."""
