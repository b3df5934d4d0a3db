"""Sorts names as a printed list would, whatever their script."""

import re
import unicodedata

from feedloom.domain.text import PLAIN_LETTERS, fold

# Unicode numbers some letters of these alphabets out of their order.
_ALPHABETS = (
    "абвгґдђѓеєжзѕиіїйјклљмнњопрстћќуўфхцчџшщъыьэюя",
    "ابپتٹثجچحخدڈذرڑزژسشصضطظعغفقكکگلمنهوىيی",
)
_PLACES = {
    ord(letter): alphabet[0] + chr(ord("0") + place)
    for alphabet in _ALPHABETS
    for place, letter in enumerate(alphabet)
}
_KATAKANA_AS_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
_LATIN = PLAIN_LETTERS | str.maketrans({"ð": "d", "þ": "th", "ħ": "h", "ŋ": "n", "ə": "e"})
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u3099\u309a]")


def name_order(name: str) -> tuple[list[str], str]:
    """Return a sort key in which case, accents and punctuation only break ties."""
    words = filter(None, map(_letters, name.split()))
    return list(words), name.casefold()


def _letters(word: str) -> str:
    # A letter such as й has its own place, so only the other letters lose their marks.
    parts = (c if ord(c) in _PLACES else unicodedata.normalize("NFD", c) for c in fold(word))
    letters = "".join(c for c in _MARKS.sub("", "".join(parts)) if unicodedata.category(c) != "So")
    return letters.translate(_LATIN | _KATAKANA_AS_HIRAGANA | _PLACES)
