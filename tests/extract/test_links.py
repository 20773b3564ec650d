"""Links and pictures."""

import pytest
from samples import URL, page_at_url

import stdscrape as ss


def test_links_are_resolved_and_scripts_left_out():
    markup = "<a href=a rel='Next x'>A</a><a href=' JavaScript:x'></a><area href=mailto:b alt=B><a href=c><img alt=C>"
    assert ss.links(page_at_url(markup)) == [
        ss.Link(URL + "a", "A", ["next", "x"]),
        ss.Link("mailto:b", "B", []),
        ss.Link(URL + "c", "C", []),
    ]
    assert [link.url for link in ss.links(markup)] == ["a", "mailto:b", "c"]
    assert ss.links("<base href=https://example.org/><a href=a>")[0].url == "https://example.org/a"


def test_a_picture_has_its_url_alt_and_srcset():
    markup = (
        "<picture><source srcset='a.webp, b.webp 2x'><img src=a.jpg alt=A></picture>"
        "<img src='data:,' data-src=lazy.jpg><img>"
    )
    assert ss.images(page_at_url(markup)) == [
        ss.Image(URL + "a.jpg", "A", [URL + "a.webp", URL + "b.webp"]),
        ss.Image(URL + "lazy.jpg", None, []),
    ]


DOT = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        (f'<img src="{DOT}" data-lazy-src=/kite.jpg>', ["kite.jpg"]),
        ("<img src=/img/blank.gif data-src=/lamp.jpg>", ["lamp.jpg"]),
        ("<img src=grey.gif data-original=lamp.jpg>", ["lamp.jpg"]),
        (f'<img src="{DOT}" data-srcset="/a-400.jpg 400w, /a-800.jpg 800w">', ["a-400.jpg"]),
        ("<img src=a.jpg data-srcset='b.jpg 2x' data-lazy=true data-src='{\"a\": \"/b\"}'>", ["a.jpg"]),
        ("<img src='a.jpg?d=blank' srcset='b.jpg 2x'>", ["a.jpg?d=blank"]),
        ("""<img src=e1.gif data-src='{"small": "//example.test/s.jpg"}'>""", ["s.jpg"]),
        ("<picture><source data-srcset=a.webp><img src=spacer.gif></picture>", ["a.webp"]),
        (f'<img src="{DOT}" alt=A><noscript><img src=a.jpg alt=A></noscript>', ["a.jpg"]),
        ("<p><noscript><img src=a.jpg></noscript><img data-src=a.jpg>", ["a.jpg"]),
        ("<img data-src=a.jpg><noscript><img src=b.jpg></noscript>", ["a.jpg", "b.jpg"]),
    ],
)
def test_a_lazy_picture_gives_its_real_url_once(markup, names):
    site = "http://example.test/"
    page = ss.parse(markup, url=site)
    assert [image.url for image in ss.images(page)] == [site + name for name in names]
    assert ss.markdown(page).count("](" + site) == len(names)
    assert site + names[0] in ss.markdown(page)


def test_an_inline_picture_stays():
    markup = f'<img src="{DOT}" data-id=a.jpg><noscript><img src=/count width=1></noscript>'
    assert [image.url for image in ss.images(markup)] == [DOT, "/count"]
