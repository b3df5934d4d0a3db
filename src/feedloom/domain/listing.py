"""Which stored source is each source in the settings?"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from feedloom.domain.addresses import source_key
from feedloom.domain.records import Source


def aliases(source: Source) -> set[str]:
    """The keys of the addresses that a source had before, or is known to lead to."""
    keys = set(source.former_keys)
    for url in (source.polling.fetch_url, source.polling.served_from):
        with suppress(ValueError):
            keys.add(source_key(url))
    return keys


def claims(
    formerly: Mapping[str, Sequence[str]], stored: Iterable[Source]
) -> dict[str, list[Source]]:
    """For each listed key, given with its former keys, the stored sources that it stands for.

    A key has several when a move is declared after the new address was already synced.
    """
    unclaimed = {source.key: source for source in stored}
    claimed = {key: [unclaimed.pop(key)] if key in unclaimed else [] for key in formerly}
    for key, former_keys in formerly.items():
        claimed[key] += [unclaimed.pop(old) for old in former_keys if old in unclaimed]
    for source in unclaimed.values():
        if heirs := sorted(key for key in aliases(source) if claimed.get(key) == []):
            claimed[heirs[0]].append(source)
    return claimed
