"""Which stored source is each source in the settings?"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from feedloom.domain.addresses import source_key
from feedloom.domain.records import Source
from feedloom.domain.secrets import mask_renewable


def aliases(source: Source) -> set[str]:
    """The keys of the addresses that a source had before, or is known to lead to."""
    keys = set(source.former_keys)
    for url in (source.polling.fetch_url, source.polling.served_from):
        with suppress(ValueError):
            keys.add(source_key(url))
    return keys


def claims(
    entries: Mapping[str, Sequence[str]], stored: Iterable[Source]
) -> dict[str, list[Source]]:
    """The stored sources that each listed key stands for. It comes with its `url` and `formerly`.

    A key has several when a move is declared after the new address was already synced.
    """
    unclaimed = {source.key: source for source in stored}
    claimed = {key: [unclaimed.pop(key)] if key in unclaimed else [] for key in entries}
    for key, (_, *formerly) in entries.items():
        claimed[key] += [
            unclaimed.pop(old) for old in map(source_key, formerly) if old in unclaimed
        ]
    newcomers = {mask_renewable(entries[key][0]): key for key in entries if not claimed[key]}
    for source in unclaimed.values():
        keys = sorted(aliases(source))
        if source.listed:  # until this edit, which may only have renewed its token
            keys.append(newcomers.get(mask_renewable(source.url), ""))
        if heir := next((key for key in keys if claimed.get(key) == []), None):
            claimed[heir].append(source)
    return claimed
