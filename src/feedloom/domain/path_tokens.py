"""Finds the long random tokens that private feeds have in their paths.

Nothing in a path says that a part is secret, so a token is known by its look. A public feed that
is taken for a private one is left out of the OPML, so slugs, numbers and known ids never count.
"""

import re

_SHORTEST = 20
_HOST_AND_PATH = re.compile(r"(?:[^/?#]*://)?([^/?#]*)([^?#]*)")
# Base64 may be percent-encoded. Any other escape, or a ${NAME}, is matched only to be skipped.
_RUN = re.compile(r"\$\{\w+\}|((?:[A-Za-z0-9_=+-]|%2[BFbf]|%3[Dd])+)|%..")
_HEX = re.compile(rf"(?i)(?=\d*[a-f])[0-9a-f]{{{_SHORTEST},}}")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# CamelCase and numbers count as words too.
_WORD = re.compile(r"\d*(?:[A-Za-z][a-z]+(?:[A-Z][a-z]+)*\d*)?")
# Each match is a place where a text is unlike the names that people make up.
_ODDITY = re.compile(
    r"""(?<=[a-zA-Z])\d | (?<=\d)[a-zA-Z]           # A letter meets a digit.
      | (?<=[a-z])[A-Z](?![a-z]{2})                 # A capital begins no word.
      | (?<=[A-Z]{2})[a-z]                          # Capitals end without a break.
      | (?i:(?<=[^\W\daeiouy_]{2})[^\W\daeiouy_])   # A third consonant follows two.
      | (?i:[jqxz](?![aeiouy]))                     # A rare letter has no vowel after it.
    """,
    re.VERBOSE,
)
_LEAST_ODDITY = 0.25  # A token has at least this many oddities per character.
# These hosts name public feeds by random ids. Their private feeds have other paths or a query.
_PUBLIC_IDS = re.compile(
    r"""(?:[^/]*@)?(?:[\w-]+\.)*(?:
        # Podcasts
        acast\.com/public/ | (?:feeds|rss)\.acast\.com/[\w-]+/?$ | omnycontent\.com/d/playlist/
      | feeds\.redcircle\.com/ | rss\.flightcast\.com/ | feeds\.audiomeans\.fr/ | wavlake\.com/feed/
      | radiofrance-podcast\.net/ | podcloud\.fr/
        # Code, channels and blogs
      | github\.com/ | githubusercontent\.com/ | gitlab\.com/ | youtube\.com/ | bsky\.app/profile/
      | news\.google\.com/ | feedburner\.com/ | medium\.com/ | mirror\.xyz/ | typepad\.com/
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def path_tokens(url: str) -> list[str]:
    """Return the parts of the URL's path that look like secrets. It may lack its scheme."""
    host, path = _HOST_AND_PATH.findall(url)[0]
    if len(path) < _SHORTEST or _PUBLIC_IDS.match(host + path):
        return []
    return [run for run in _RUN.findall(path) if len(run) >= _SHORTEST and _is_random(run)]


def _is_random(run: str) -> bool:
    if _HEX.search(run) or _UUID.search(run):
        return True
    others = [part for part in re.split("[-_+=]", run) if not _WORD.fullmatch(part)]
    # A run that is mostly words is a slug, unless one of its other parts is a token by itself.
    text = run if sum(map(len, others)) > len(run) / 2 else max(others, key=len, default="")
    return len(text) >= _SHORTEST and len(_ODDITY.findall(text)) >= _LEAST_ODDITY * len(text)
