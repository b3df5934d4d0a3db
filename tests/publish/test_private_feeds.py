from support.feeds import item, page, rss
from support.hosts import Reply, redirect

TOKEN = "kT9xWq2LmZp4Vb7RnYc3Hd5F"
OTHER = "9f86d081884c7d659a2feaa0c55ad015"


def test_a_token_in_the_path_reaches_no_output_and_no_message(site, host):
    text = f'<p>Yours is {TOKEN}.</p><img src="cover.png"><a href="/off/{TOKEN}">Leave</a>'
    head = f"<link>{host.base}/{TOKEN}/</link>"
    feed = rss(item("Radio", description=text, link=f"{host.base}/{TOKEN}/radio"), head=head)
    host.serve(f"/{OTHER}/rss", feed)
    url = host.serve(f"/{TOKEN}/rss", redirect(302, f"/{OTHER}/rss"))
    site.configure(url, outputs=["site", "markdown", "archive"], site={"search": False})
    runs = [site.run(*command.split()) for command in ("run", "feeds --json", "posts --json")]
    host.serve(f"/{TOKEN}/rss", Reply(status=500))
    runs += [site.run("run", "--force", status=1), site.run("feeds"), site.run("export")]

    said = "".join(run.stdout + run.stderr for run in runs)
    written = b"".join(site.files("public", "markdown", "archive").values()).decode()
    assert "Yours is ***." in site.read("public/posts/radio/index.html")
    assert TOKEN not in said + written and OTHER not in said + written
    assert "xmlUrl" not in site.read("public/feeds.opml")


def test_a_feed_is_found_from_a_page_with_a_token_in_its_path(site, host):
    host.serve(f"/{TOKEN}/posts.xml", rss(item("Radio")))
    site.configure(host.serve(f"/{TOKEN}/", page("posts.xml"))).sync()
    assert site.titles() == ["Radio"]


def test_a_public_address_that_leads_to_a_random_id_stays_public(site, host):
    audio = f"{host.base}/{OTHER}/1.mp3"
    host.serve(f"/{OTHER}/rss", rss(item("Radio", description=f'<a href="{audio}">Listen</a>')))
    url = host.serve("/feed", redirect(301, f"/{OTHER}/rss"))
    site.configure(url, site={"search": False}).run("run")
    assert f'xmlUrl="{url}"' in site.read("public/feeds.opml")
    assert audio in site.read("public/posts/radio/index.html")
