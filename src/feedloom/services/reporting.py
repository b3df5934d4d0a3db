"""How services tell of their progress. This one stays silent; the command line has its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Reporter:
    def notice(self, message: str) -> None:
        """Something that the user should know, though the work goes on."""

    @contextmanager
    def progress(self, activity: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function that takes the number of steps just done."""
        yield lambda steps: None
