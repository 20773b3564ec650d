"""Links resolve as they do in a browser."""

import random

import pytest

import stdscrape as ss


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (" ../x y\n", "https://example.org/x%20y"),
        ("\\\\Other.ORG:443\\a", "https://other.org/a"),
        ("a//b/%2e%2E/c", "https://example.org/d/a//c"),
        ("?", "https://example.org/d/p?"),
        ("#é", "https://example.org/d/p?q#%C3%A9"),
        ("https:z", "https://example.org/d/z"),
        ("http://faß.de", "http://xn--fa-hia.de/"),
        ("http://0x7f.1:80", "http://127.0.0.1/"),
        ("http://[0:0::FFFF:1.2.3.4]", "http://[::ffff:102:304]/"),
        ("MAILTO:a@example.org", "mailto:a@example.org"),
    ],
)
def test_a_reference_resolves_as_in_a_browser(reference, expected):
    assert ss.resolve_url("https://example.org/d/p?q#f", reference) == expected


@pytest.mark.parametrize(
    "url", ["/a", "http://", "http://a b/", "http://a:99999", "http://[x]/", "http://1.2.3.999"]
)
def test_an_invalid_url_is_refused(url):
    with pytest.raises(ss.InvalidURL):
        ss.resolve_url(None, url)


def test_a_resolved_url_resolves_to_itself():
    rng = random.Random(1)
    parts = "http: https: // / \\ . .. %2e ? # @ : [ ] ::1 a é 0x 80 %zz %41 \t \ud800".split(" ") + [" "]
    resolved = 0
    for _ in range(5000):
        try:
            url = ss.resolve_url("http://example.org/a/b", "".join(rng.choices(parts, k=rng.randint(0, 8))))
        except ss.InvalidURL:
            continue
        if url.startswith(("http:", "https:")):
            assert ss.resolve_url(None, url) == url
            resolved += 1
    assert resolved > 2500
