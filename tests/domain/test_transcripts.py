from feedloom.domain.transcripts import transcript


def test_a_transcript_keeps_the_words_and_says_where_links_and_pictures_lead():
    paragraphs, destinations = transcript(
        '<h2>Fish &amp; &lt;b&gt;</h2><p>See\n <a href="https://a.example/?x=1&amp;y">'
        'my <b>shop</b></a><a href="#note">1</a></p><pre>a\n  b</pre>'
        "<table><tr><td>c</td><td>d</td></tr></table>"
        '<a href="https://b.example/"><img src="https://c.example/p.png" alt="Pills"></a>'
        '<img src="data:image/png;base64,AAAA"><video><source src="https://d.example/v"></video>'
    )
    assert paragraphs == [
        *("Fish & <b>", "See my shop1", "a\n  b", "c d"),
        "[picture: Pills][picture][video]",
    ]
    assert destinations == [
        ("link", "my shop", "https://a.example/?x=1&y"),
        ("link", "[picture: Pills]", "https://b.example/"),
        ("picture", "Pills", "https://c.example/p.png"),
        ("recording", "", "https://d.example/v"),
    ]
