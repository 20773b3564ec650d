"""The forms that a source may take."""

import gzip
import io
import quopri
from pathlib import Path

import pytest

import stdscrape as ss

PAGE = "<table>\n<tr><th>Café<th>Prix\n<tr><td>thé\nvert<td>5 €\n</table>"
RECORDS = [{"Café": "thé vert", "Prix": "5 €"}]


def as_mhtml(page):
    head = "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=B\r\n"
    part = "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    return f"{head}\r\n--B\r\n{part}\r\n".encode() + quopri.encodestring(page.encode()) + b"\r\n--B--\r\n"


@pytest.mark.parametrize(
    "data",
    [
        PAGE.encode("utf-8-sig"),
        PAGE.encode("utf-16"),
        b"\xfe\xff" + PAGE.encode("utf-16-be"),
        PAGE.encode("cp1252"),
        PAGE.replace("\n", "\r\n").encode(),
        PAGE.replace("\n", "\r").encode(),
        PAGE.replace("<t", "<T").encode(),
        gzip.compress(PAGE.encode(), mtime=0),
        as_mhtml(PAGE),
    ],
    ids="bom utf-16 utf-16be cp1252 crlf cr capitals gzip mhtml".split(),
)
def test_pages_as_people_save_them(data):
    path = Path("page (1) é.xls")
    path.write_bytes(data)
    for source in (data, path, io.BytesIO(data)):
        assert ss.tables(source)[0].records() == RECORDS


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\r\n", "an image"),
        (b"PK\3\4", "xlsx"),
        (b"{\\rtf1\\ansi", "rich text"),
        (PAGE.encode("utf-32"), "UTF-32"),
        (PAGE.encode("utf-16-le"), "utf-16le"),
        (gzip.compress(PAGE.encode(), mtime=0)[:-9], "cut short"),
        (Path("missing.html"), "missing.html: No such file"),
        (" https://example.org/a\n", r"get\("),
    ],
)
def test_what_is_not_a_page_is_named(source, cause):
    with pytest.raises(ss.ScrapeError, match=cause):
        ss.parse(source)


@pytest.mark.parametrize("name", ["page.html", "saved/Page.HTM", r"C:\pages\feed.xml", "my page.html"])
def test_a_files_name_is_not_markup(name):
    Path("my page.html").write_text("<p>")
    with pytest.raises(ss.ParseError, match=r"pass Path\("):
        ss.tables(name)


def test_text_that_mentions_a_file_is_markup():
    assert ss.parse("See index.html").text == "See index.html"
    assert ss.parse("<p>index.html").text == "index.html"
