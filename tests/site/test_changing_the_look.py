import pytest

from support.feeds import item, rss
from support.static import publish

pytestmark = pytest.mark.any_database

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'


def write(site, files):
    for name, text in files.items():
        (site.path / name).parent.mkdir(exist_ok=True)
        (site.path / name).write_text(text, encoding="utf-8", newline="")


def test_settings_pages_css_and_templates_change_the_site(site, host, browser):
    write(
        site,
        {
            "logo.svg": PICTURE,
            "pages/about.md": "\ufeff# About us\r\n\r\n![](photo.svg) [Rules](Our%20rules.md)",
            "pages/more/Our rules.md": "---\ntitle: 'The rules'\n---\n# One\n[All](all.csv)",
            "pages/more/all.csv": "Be kind.",
            "pages/draft.txt": "SECRET",
            "pages/photo.svg": PICTURE,
            "theme/custom.css": "h1 { color: rgb(1, 2, 3); }",
            "theme/.env": "SECRET=1",
            "theme/post.html": '{% extends "default/post.html" %}'
            "{% block main %}{{ super() }}<p>Thanks, {{ post.author }}!</p>{% endblock %}",
        },
    )
    site.configure(
        {"url": host.serve("/feed", rss(item("Radio"))), "member": "Ada"},
        site={"logo": "logo.svg", "accent": "#FF0"},
        link=[{"title": "Forum", "url": "forum.example"}, {"title": "Topics", "url": "/tags/"}],
        member=[{"name": "Ada", "picture": "logo.svg"}],
    ).run("run")
    assert b"SECRET" not in b"".join(site.files("public").values())
    page = browser.new_page()
    page.goto(f"{(home := publish(site, host))}posts/radio/")
    assert page.get_by_text("Thanks, Ada!").is_visible()
    style = "node => getComputedStyle(node).color"
    assert page.locator("h1").evaluate(style) == "rgb(1, 2, 3)"
    assert page.locator(".kicker a").evaluate(style) == "rgb(112, 112, 0)"  # yellow, made readable
    links = page.locator("nav a").evaluate_all("links => links.map(link => link.href)")
    assert {"https://forum.example/", f"{home}tags/"} <= set(links)
    loaded = "images => images.map(image => image.naturalWidth > 0)"
    assert page.locator("img").evaluate_all(loaded) == [True, True]
    page.get_by_role("link", name="About us").click()
    page.wait_for_url("**/about/")
    assert page.locator("main img").evaluate_all(loaded) == [True]
    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_role("heading", name="The rules").wait_for()
    assert page.locator("#one").inner_text() == "One"
    assert page.request.get(page.get_by_text("All").evaluate("a => a.href")).text() == "Be kind."

    write(site, {"theme/footer.html": "<footer>Ours</footer>"})
    (site.path / "pages/about.md").unlink()
    site.run("build")
    assert "Ours" in site.read("public/posts/radio/index.html")
    assert not (site.path / "public/about").exists()


@pytest.mark.parametrize(
    ("files", "settings", "problem"),
    [
        ({"theme/front.html": "\n{% if %}"}, {}, "front.html, line 2"),
        ({"theme/header.html": "{{ site.nmae }}"}, {}, "header.html, line 1"),
        ({"pages/posts.md": "Mine"}, {}, "is taken"),
        ({".env": ""}, {"site": {"logo": ".env"}}, "the picture '.env'"),
        ({}, {"site": {"accent": "red;}"}}, "not a colour"),
        ({}, {"language": "klingon"}, "not a language"),
        ({}, {"link": [{"title": "x", "url": "javascript:alert(1)"}]}, "not a web address"),
    ],
)
def test_a_slip_is_named(site, files, settings, problem):
    write(site, files)
    assert problem in site.configure(**settings).run("build", status=1).stderr
