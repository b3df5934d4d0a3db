import pytest

pytestmark = pytest.mark.any_database

OPML = """<?xml version="1.0"?>
<opml version="2.0"><head><title>Q&A</title></head><body>
  <outline text="Café &amp; <b> "co"" xmlUrl="https://a.example/feed?x=1&y=2"/>
  <outline text="Tech">
    <outline title="B & B" xmlurl=" https://b.example/feed "/>
    <outline text="Python"><outline xmlUrl="https://c.example/feed"/></outline>
  </outline>
  <outline text="Friends"><outline text="B again" xmlUrl="http://b.example/feed/"/></outline>
  <outline text="Broken" xmlUrl="not a url"/>
  <outline text="A note"/>
</body></opml>
"""
SOURCES = [
    ('Café & <b> "co"', "https://a.example/feed?x=1&y=2", []),
    ("B & B", "https://b.example/feed", ["Tech", "Friends"]),
    ("c.example", "https://c.example/feed", ["Tech", "Python"]),
]


def sources(site):
    return [(feed["name"], feed["url"], feed["collections"]) for feed in site.json("feeds")]


def imported(site, content, *options, status=0):
    file = site.path.parent / "liste é.opml"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return site.run("import", file, *options, status=status)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_import_keeps_names_and_folders_and_reports_counts(site, encoding):
    result = imported(site.configure(), OPML.replace("\n", "\r\n").encode(encoding))
    assert "Found 5 feeds: 3 added, 0 there already, 1 repeated, 1 skipped." in result.stdout
    assert "“Broken”" in result.stderr
    assert sources(site) == SOURCES
    before = site.read("feedloom.toml")
    assert "0 added, 3 there already" in imported(site, OPML).stdout
    assert site.read("feedloom.toml") == before


@pytest.mark.parametrize("options", [[], ["--follow"]])
def test_export_round_trips(new_site, options):
    one, other = new_site().configure(), new_site().configure()
    imported(one, OPML, *options)
    exported = one.run("export", *options).stdout
    imported(other, exported, *options)
    assert other.run("export", *options).stdout == exported
    assert sources(other) == sources(one)


def test_follow_imports_into_the_profile_and_lists_nothing(site):
    imported(site.configure("https://b.example/feed"), OPML, "--follow")
    assert len(site.json("following")) == 3
    assert "a.example" not in site.read("feedloom.toml") + site.run("export").stdout


def test_a_plain_list_works_too(site):
    result = imported(
        site.configure(), "# Blogs\n\n a.example/feed  # Ada\r\nnonsense\nfeed://b.example\n"
    )
    assert "line 4" in result.stderr
    assert [source["fetch_url"] for source in site.json("feeds")] == [
        "https://a.example/feed",
        "https://b.example",
    ]


def test_no_address_on_a_line_or_in_an_outline_is_passed_over(site):
    imported(
        site.configure(),
        'https://a.example/1,2,Ada Lovelace\n"Bo",https://b.example https://c.example',
    )
    imported(
        site,
        '<opml><body><outline url="d.example"/><outline htmlUrl="e.example"/>',
    )
    assert [source["url"] for source in site.json("feeds")] == [
        *(
            "https://a.example/1,2",
            "https://b.example",
            "https://c.example",
            "d.example",
            "e.example",
        )
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "names no feeds"),
        ("<html><a href='https://a.example'>", "neither OPML nor"),
        (OPML.replace('<outline title="B', '< outline title="B'), "too damaged"),
    ],
    ids=range(3),
)
def test_a_file_that_cannot_be_read_whole_changes_nothing(site, content, problem):
    assert problem in imported(site.configure(), content, status=1).stderr
    assert site.json("feeds") == []


def test_export_leaves_secrets_out_and_says_so(site):
    result = site.configure("https://ada:hunter2@a.example/?token=s3cret").run("export")
    assert "is left out" in result.stderr
    assert not any(secret in result.stdout + result.stderr for secret in ("hunter2", "s3cret"))
