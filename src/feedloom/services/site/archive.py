"""Carries on from a site's archive, when another machine has written to it."""

from contextlib import suppress

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.publish.archive.state import STATE_FOLDER, State
from feedloom.store import markers
from feedloom.store.archive.importer import Imported, import_state


def is_imported(site: Site) -> bool:
    """Tell whether the archive is as this database last read or wrote it, or does not exist."""
    with suppress(FeedloomError):
        return _unread_digest(site) is None
    return False


def import_archive(site: Site) -> Imported:
    """Import all of it, or raise an error and import nothing."""
    if (digest := _unread_digest(site)) is None:
        return Imported()
    state = State(site.output_folder("archive"))
    return import_state(digest, state.roster(), state.batches)


def was_never_read(site: Site) -> bool:
    return markers.get(markers.ARCHIVE) is None and not is_imported(site)


def _unread_digest(site: Site) -> str | None:
    digest, known = State(site.output_folder("archive")).digest(), markers.get(markers.ARCHIVE)
    if digest is None and known is None and "archive" in site.settings.wanted_outputs:
        _refuse_a_mistyped_folder(site)
    return None if digest == known else digest


def _refuse_a_mistyped_folder(site: Site) -> None:
    """Refuse to start afresh beside an archive, which would publish a site without its history."""
    for state_folder in site.root.glob(f"*/{STATE_FOLDER}"):
        if State(state_folder.parent).digest():  # An interrupted first write leaves none.
            raise FeedloomError(
                f"archive.dir is {site.settings.archive.dir!r}, which holds no archive, but "
                f"{state_folder.parent.name}/ does. Mend the setting, or move that folder"
            )
