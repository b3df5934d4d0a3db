"""Problems that the user can act on."""

from feedloom.domain.reasons import Reason, because


class FeedloomError(Exception):
    """An error that stops a command. Its message says what happened, why, and what to do next."""


class UsageError(FeedloomError):
    """An argument makes no sense."""


class SettingsError(FeedloomError):
    """feedloom.toml, or another file that a person writes, cannot be used as it is."""


class SourceError(FeedloomError):
    """One source could not be read. The others go on."""

    def __init__(self, reason: Reason | str, status: int | None = None) -> None:
        """Take a Reason for a poll's failure, which is stored, or plain text for a file's."""
        self.reason = because("other", text=reason) if isinstance(reason, str) else reason
        super().__init__(self.reason)
        self.status = status

    @property
    def is_lasting(self) -> bool:
        """Tell whether asking again is likely to get the same answer."""
        return (
            self.status is not None and 400 <= self.status < 500 and self.status not in (408, 429)
        )


class DatabaseError(FeedloomError):
    """The database cannot be reached or written, perhaps only for now."""


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
