import json
from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from support.feeds import item, rss
from support.hosts import Reply
from support.wordpress import WordPress

pytestmark = pytest.mark.any_database

TITLE = "</script><img src=x onerror=alert(1)> & [gallery] 東京 🙂"


@pytest.fixture
def planet(site, host):
    """Serves the built embeds, and returns the site's address."""
    today = item("Today", title=TITLE, pubDate=datetime.now(UTC).isoformat())
    ada = host.serve("/ada", rss(today, item("Radio", 2)))
    bo = host.serve("/bo", rss(item("Beans", 3), item("Spam", 4)))
    site.configure(
        {"url": ada, "member": "Ada <b>", "collections": ["tech"]}, {"url": bo, "member": "Bo"}
    ).sync()
    site.run("hide", "spam"), site.run("build")
    for file in (site.path / "public/embed").iterdir():
        kind = "text/javascript" if file.suffix == ".js" else "text/plain"
        host.serve(
            f"/planet/embed/{file.name}", Reply(file.read_bytes(), headers={"Content-Type": kind})
        )
    return f"{host.base}/planet/"


def titles(page, kind):
    return [link.text() for link in page.css(f"ul.feedloom-{kind} a")]


def test_the_json_and_the_html_hold_active_bloggers_and_shown_posts(site, planet):
    lists = {
        "bloggers": ["Ada <b>"],
        "posts": [TITLE, "Beans", "Radio"],
        "posts-tech": [TITLE, "Radio"],
    }
    for name, expected in lists.items():
        rows = json.loads(site.read(f"public/embed/{name}.json"))
        assert [row["title"] for row in rows] == expected
        page = LexborHTMLParser(site.read(f"public/embed/{name}.html"))
        assert titles(page, name.partition("-")[0]) == expected
    assert (site.path / "public" / rows[1]["path"] / "index.html").is_file()


def test_the_script_shows_its_list_on_another_site(planet, new_host, browser):
    scripts = f"""<meta charset="iso-8859-1"><body><script src="{planet}embed/bloggers.js"></script>
        <script async src="{planet}embed/posts.js" data-count="2"></script>"""
    url = new_host().serve("/", Reply(scripts, headers={"Content-Type": "text/html"}))
    tab = browser.new_page()
    tab.goto(url)
    page = LexborHTMLParser(tab.content())
    assert (titles(page, "bloggers"), titles(page, "posts")) == (["Ada <b>"], [TITLE, "Beans"])
    assert page.css("a")[-1].attributes["href"] == f"{planet}posts/beans/"
    assert not page.css("img, b")


@pytest.fixture
def wordpress(host):
    blog = WordPress(f"{host.base}/club")
    try:
        blog.install()
        yield blog
    finally:
        blog.close()


@pytest.mark.slow
def test_wordpress_shows_the_lists_cached_and_while_the_site_is_down(planet, host, wordpress):
    def show(first=""):
        post = '[feedloom_bloggers] [feedloom_posts count="1"] [feedloom_posts collection="Tech"]'
        html = wordpress.run(f"{first} echo do_shortcode(apply_filters('the_content', '{post}'));")
        page = LexborHTMLParser(html)
        assert not page.css("img, b, script")
        return titles(page, "bloggers"), titles(page, "posts")

    assert show() == ([], [])
    good = (["Ada <b>"], [TITLE, TITLE, "Radio"])
    assert show(f"update_option('feedloom_url', '{planet.rstrip('/')}');") == show() == good
    assert host.paths.count("/planet/embed/posts.json") == 1

    expire = """$wpdb->query("DELETE FROM wp_options WHERE option_name LIKE '%transient%'");
        wp_cache_flush();"""
    for broken in (Reply("[]", status=503), "<html>For sale", '[{"title": 1}]', '{"error": "x"}'):
        host.serve("/planet/embed/posts.json", broken)
        assert show(expire) == good
    host.serve("/planet/embed/posts.json", '[{"title": "New", "path": "posts/new/"}]')
    assert show(expire)[1][0] == "New"

    form = wordpress.run(
        """require ABSPATH . 'wp-admin/includes/admin.php';
        do_action('admin_init'); do_settings_fields('general', 'default');"""
    )
    assert LexborHTMLParser(form).css_first("#feedloom_url").attributes["value"] in planet
