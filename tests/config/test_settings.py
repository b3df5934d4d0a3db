import pytest

from feedloom.config.cache import checked_settings
from feedloom.config.site import load_site
from feedloom.domain.errors import FeedloomError

CLEAN = """title = "Café"
timezone = "Africa/Kampala"
outputs = ["site"]

[[source]]
url = "https://ada.example/"
collections = ["tech"]
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "feedloom.toml").write_bytes(data)
        return load_site(tmp_path).settings

    return load


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('= "', '= " ').replace('"\n', ' "  \n\n'),
        CLEAN.replace("url", "URL").replace("source", "Source").replace("site", "Site"),
        CLEAN.replace("Africa/Kampala", "africa/kampala"),
        CLEAN.replace('["tech"]', '"tech"').replace("[[source]]", "[source]"),
    ],
    ids=range(6),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', "line 1: titel: unknown key; did you mean 'title'?"),
        (
            CLEAN + '\n[[source]]\nurl = "b.example"\nmembr = "x"',
            "line 11: source.membr: unknown key",
        ),
        (CLEAN + '[[source]]\nname = "x"', "line 8: source: missing key `url`"),
        (
            CLEAN + '[[source]]\nurl = "nonsense"',
            "line 9: source.url: 'nonsense' is not a web address",
        ),
        ("\n[fetch]\ninterval = 5", "line 3: fetch.interval: '5' is not a duration"),
        (
            '[fetch]\nallow_networks = ["lan"]',
            "line 2: fetch.allow_networks: 'lan' is not a network",
        ),
        ('timezone = "Mars"', "'Mars' is not a time zone"),
        ('outputs = ["pdf"]', "'pdf' is not one of: "),
        ("title = 5", "title: expected text in quotes, got a number"),
        ('exclude = [{ rule = "title", value = "(", regex = true }]', "not a regular expression"),
        ('exclude = [{ rule = "title", value = "" }]', "a rule needs a value"),
        ('[[member]]\nname = "Ada"\njoined = "soon"', "line 3: member.joined: expected a date"),
        ("title = x", "line 1, column 9"),
        ('\ntitle = "Café"'.encode("cp1252"), "line 2: not UTF-8"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named_with_its_line(load, text, message):
    with pytest.raises(FeedloomError) as error:
        load(text)
    assert message in str(error.value)


def test_a_long_file_reads_the_same_from_its_cache(tmp_path):
    text = 'language = "fr"\nfetch.interval = "90m"\nsite.accent = "#123"\n'
    text += '[[member]]\nname = "Ada"\njoined = 2025-01-06\n'
    text += "".join(f'[[source]]\nurl = "{n}.example"\ninterval = "2h"\n' for n in range(900))
    cache = tmp_path / "cache"
    fresh, kept = (checked_settings(text, tmp_path, cache) for _ in range(2))
    assert cache.exists()
    assert repr(fresh) == repr(kept)
    assert checked_settings(text.replace("90m", "1h"), tmp_path, cache) != fresh
