import feedparser
import pytest
import yaml
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from support.feeds import item, rss

HOSTILE = [
    '"><script>alert(1)</script>',
    "key: value # [not](a link) \\ 'x' *y*",
    "--- {{ 1 }} {% raw %} \u2060 🎉",
    "null",
]


def front_matter(text):
    return yaml.safe_load(text.removeprefix("---\n").partition("\n---\n")[0])


def test_any_title_tag_or_name_stays_text(site, host):
    items = (
        item(f"p{n}", title=text, category=text, author=text) for n, text in enumerate(HOSTILE)
    )
    site.configure(host.serve("/feed", rss(*items, title=HOSTILE[0])), title=HOSTILE[0]).run("run")
    posts = site.json("posts")
    assert [post["title"] for post in posts] == HOSTILE
    for post in posts:
        head = front_matter(site.read(f"markdown/posts/{post['slug']}.md"))
        assert head["title"] == head["author"] == head["tags"][0] == post["title"]
        page = LexborHTMLParser(site.read(f"public/posts/{post['slug']}/index.html"))
        assert page.css_first("h1").text() == post["title"]
    index = LexborHTMLParser(MarkdownIt().render(site.read("markdown/index.md")))
    assert [link.text() for link in index.css("a")] == HOSTILE
    assert [
        entry.title for entry in feedparser.parse(site.read("public/feed.xml")).entries
    ] == HOSTILE


def test_markdown_has_a_file_for_each_post_and_an_index_of_all(site, host):
    site.configure(host.serve("/feed", rss(item("Radio", category="DIY")))).run("run")
    host.serve("/feed", rss(item("Beans", 2)))
    site.run("run", "--force")
    assert site.read("markdown/index.md") == (
        "# My planet\n\n"
        "- [Beans](./posts/beans.md) (Workbench)\n"
        "- [Radio](./posts/radio.md) (Workbench)\n"
    )
    assert site.read("markdown/posts/radio.md") == (
        '---\ntitle: "Radio"\ndate: 2025-03-01T10:00:00Z\nauthor: "Workbench"\n'
        'source: "Workbench"\nsource_url: "https://blog.example/radio/"\n'
        'tags: ["DIY"]\nexcerpt: "All about Radio."\n---\n\n'
        "All about Radio.\n"
    )


def test_a_named_output_is_built_whatever_outputs_says(site):
    site.configure(outputs=["markdown"], site={"dir": "www"}).run("build")
    assert not (site.path / "www").exists()
    site.run("build", "site")
    assert "No posts yet" in site.read("www/index.html")


@pytest.mark.parametrize("folder", [".", "..", ".feedloom"])
def test_the_site_is_never_built_around_the_private_files(site, folder):
    assert "site.dir" in site.configure(site={"dir": folder}).run("build", status=1).stderr
