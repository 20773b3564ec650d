"""RSS, Atom and JSON Feed."""

import pickle
from datetime import datetime, timezone
from pathlib import Path

import pytest

import stdscrape as ss


@pytest.mark.parametrize(("path", "format"), [("rss", "rss 2.0"), ("atom", "atom 1.0"), ("json", "json 1.1")])
def test_one_model_for_every_format(site, path, format):
    feed = ss.parse_feed(ss.get(f"{site.url}/feed.{path}"))
    entry = feed.entries[1]
    assert (feed.title, feed.format, feed.repairs) == ("New films", format, [])
    assert (entry.title, entry.link) == ("Café des Étoiles", site.url + "/title/cafe_des_etoiles")
    assert entry.published == datetime(2024, 5, 1, 9, tzinfo=timezone.utc)
    assert (entry.summary, entry.author, entry.categories) == (None, None, [])
    copy = pickle.loads(pickle.dumps(feed))
    assert (copy, copy.element, copy.entries[0].element) == (feed, None, None)


def test_atom_with_bases_and_each_type_of_text():
    feed = ss.parse_feed(
        """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><author><name>Desk</name></author>
        <entry xml:base="2026/"><title>a &lt;b&gt;</title><summary type="html">&lt;p>x&lt;p>y</summary>
        <link rel="edit" href="e"/><link href="post"/><link rel="enclosure" href="a.mp3" length="7"/>
        <category term="news"/><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
        <p class="a">1 &lt; 2<br/></p></div></content></entry></feed>""",
        url="https://example.org/feed",
    )
    [entry] = feed.entries
    assert (entry.title, entry.summary, entry.author) == ("a <b>", "x\ny", "Desk")
    assert (entry.link, entry.categories) == ("https://example.org/blog/2026/post", ["news"])
    assert entry.content_html == '<p class="a">1 &lt; 2<br></p>'
    assert entry.enclosures == [ss.Enclosure("https://example.org/blog/2026/a.mp3", None, 7)]


def test_rss_1_with_modules():
    feed = ss.parse_feed(
        """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:c="http://purl.org/rss/1.0/modules/content/"
        xmlns:i="http://www.itunes.com/DTDs/Podcast-1.0.dtd"><channel><link>https://example.org/</link></channel>
        <item r:about="k"><title>AT&amp;amp;T &lt;div&gt;</title><link>/1</link><d:date>2026-01</d:date>
        <c:encoded><![CDATA[<b>x</b>]]></c:encoded><i:duration>1:02:03</i:duration><i:image href="i.png"/>
        <extra>e</extra></item></r:RDF>"""
    )
    [entry] = feed.entries
    assert (feed.format, entry.id, entry.title) == ("rss 1.0", "k", "AT&T <div>")
    assert (entry.link, entry.image) == ("https://example.org/1", "https://example.org/i.png")
    assert (entry.content_html, entry.summary, entry.duration) == ("<b>x</b>", "x", 3723)
    assert (entry.published.month, entry.element.findtext("{*}extra")) == (1, "e")


def test_items_in_odd_places_are_found():
    item = "<item><title>a</title></item>"
    text = f"<rss><channel><items>{item}</items></channel><channel>{item}</channel>{item}</rss>"
    assert len(ss.parse_feed(text).entries) == 3


def rss(items, head=""):
    return f'<rss version="2.0"><channel><title>T</title>{head}{items}</channel></rss>'


@pytest.mark.parametrize(
    "authors",
    [
        "<dc:creator>Ann Lee</dc:creator><dc:creator>Bo Ray</dc:creator>",
        "<author><name>Ann Lee</name></author><author><name>Bo Ray</name></author>",
        "<dc:creator>Ann Lee</dc:creator><author>a@x.test</author><author>b@x.test (Bo Ray)</author>"
        "<author>Ann Lee</author><itunes:author>The Show</itunes:author>",
    ],
)
def test_every_author_is_kept(authors):
    assert ss.parse_feed(rss(f"<item>{authors}</item>")).entries[0].author == "Ann Lee, Bo Ray"


def test_every_author_in_a_json_feed():
    item = '{"authors": [{"name": "Ann"}, {"name": "Bo"}], "author": {"name": "Ann"}}'
    feed = ss.parse_feed(f'{{"version": "https://jsonfeed.org/version/1.1", "items": [{item}]}}')
    assert feed.entries[0].author == "Ann, Bo"


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("2026-03-19", "2026-03-19 00:00"),
        ("20260319T1030Z", "2026-03-19 10:30"),
        ("2026-03-19+02:00", "2026-03-18 22:00"),
        ("March 3rd, 2026 at 12:15 a.m. PST", "2026-03-03 08:15"),
        ("Thu Mar 19 2026 10:00:00 GMT+0530 (India Standard Time)", "2026-03-19 04:30"),
        ("mar., 15 déc. 2026 09:30:00 +0100", "2026-12-15 08:30"),
        ("mar, 15/12/2026 - 09:30", "2026-12-15 09:30"),
        ("15 de marzo de 2026", "2026-03-15 00:00"),
        ("Вт, 15 дек 2026 09:30:00 MSK", "2026-12-15 06:30"),
        ("3.4.2026 7:05 Uhr", "2026-04-03 07:05"),
        ("04/25/2026", "2026-04-25 00:00"),
        ("1 Jul 2026 12:00 ET", "2026-07-01 16:00"),
        ("4 mars 2026 à 10h30", "2026-03-04 10:30"),
        ("4. März 2026, 10.30 Uhr", "2026-03-04 10:30"),
        ("10:00 2026-03-04", "2026-03-04 10:00"),
        ("2026-03-04T10:00:00+01:00[Europe/Paris]", "2026-03-04 09:00"),
        ("下午 3:00 2026/03/04", None),
        ("IST 4 Mar 2026 10:00", None),
        ("03/04/2026", None),
        ("1 Jul 2026 12:00 IST", None),
        ("1 Jul 2026 12:00 XYZ", None),
        ("1 Jul 2026 12:00 Europe/Paris", None),
        ("31 Feb 2026", None),
        ("1 jui 2026", None),
        ("yesterday", None),
    ],
)
def test_a_date_is_utc_or_none_if_in_doubt(written, utc):
    [entry] = ss.parse_feed(rss(f"<item><pubDate>{written}</pubDate></item>")).entries
    assert (entry.published and str(entry.published)) == (utc and utc + ":00+00:00")
    assert entry.published_text == written


@pytest.mark.parametrize(
    ("text", "titles", "repair"),
    [
        (rss("<item><title>a&nbsp;&foo;</title></item>"), ["a &foo;"], "HTML entities"),
        (rss("<item><title>1 < 2&#1;</title></item>"), ["1 < 2"], "bare <"),
        (rss("<item><title>a</title></item>") + "<script>x", ["a"], "junk after"),
        (rss("<item><x:y a=b><title>a</title><item><title>b</TITLE></item>"), ["a", "b"], "unclosed <item>"),
        (rss("<item><description>x<br>y</description><title>a</title></p></item>"), ["a"], "stray </p>"),
        (rss("<item><title>a</title></item><item><title>b</title><link>h")[:-16], ["a"], "cut short"),
        (rss("<item><title>a</title></item><item><title><![CDATA[b")[:-16], ["a"], "cut short"),
        ('<!DOCTYPE rss [<!ENTITY e "é">]>' + rss("<item><title>&e; &</title></item>"), ["é &"], "bare &"),
    ],
)
def test_a_broken_feed_is_read_and_its_repair_named(text, titles, repair):
    feed = ss.parse_feed(text)
    assert [entry.title for entry in feed.entries] == titles
    assert repair in " ".join(feed.repairs)


@pytest.mark.parametrize(
    ("source", "what"),
    [
        (b" \n", "empty"),
        ("<!DOCTYPE html><p>Write <rss> like this", "HTML page"),
        ("<html><body>fine XML</body></html>", "HTML page"),
        ("<urlset/>", "root is <urlset>"),
        ('{"error": 1}', "JSON"),
        ("Too many requests", "plain text"),
        ("<rss><channel><item><title>a", "cut short"),
    ],
)
def test_what_is_not_a_feed_is_named(source, what):
    with pytest.raises(ss.ParseError, match=what):
        ss.parse_feed(source)


def test_external_entities_are_never_loaded(serve):
    server = serve({"*": "secret"})
    Path("secret").write_text("secret")
    for address in (server.url, Path("secret").resolve().as_uri()):
        doctype = f'<!DOCTYPE rss SYSTEM "{address}" [<!ENTITY e SYSTEM "{address}">]>'
        assert ss.parse_feed(doctype + rss("<item><title>&e;</title></item>")).entries[0].title == "&e;"
        with pytest.raises(ss.ParseError):
            ss.parse_xml(doctype + "<a>&e;</a>")
    assert server.requests == []
