"""Where a refresh leads, by the HTML standard's steps."""

from html import escape

import pytest

import stdscrape as ss


@pytest.mark.parametrize(
    ("contents", "path"),
    [
        ([".5;url=/new"], "/new"),
        (["1.2.3 , URL = '/new' junk"], "/new"),
        (['0 "/new'], "/new"),
        (["0;url=/ne\nw"], "/new"),
        (["0;;new"], "/;new"),
        (["0;urn"], "/urn"),
        (["soon", "0;/new"], "/new"),
        (["0;url="], None),
        (["0;url=''"], None),
        (["0; "], None),
        (["0x;url=/new"], None),
        (["-1;url=/new"], None),
        (["300", "0;/new"], None),
    ],
)
def test_a_refresh(serve, contents, path):
    metas = "".join(f'<meta http-equiv=refresh content="{escape(content)}">' for content in contents)
    asked = []
    server = serve(
        {"/": metas, "/robots.txt": "", "*": lambda request: asked.append(request.path) or "<h1>New"}
    )
    crawler = ss.Crawler(server.url, delay=0)
    crawler.on(".")(lambda page: [])
    list(crawler)
    assert asked == ([path] if path else [])
