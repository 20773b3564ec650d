"""`TreeParser`, on html.parser, builds the tree that `parse` does."""

import pytest

import stdscrape as ss


@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_treeparser_agrees_however_it_is_fed(size):
    markup = (
        "<!DOCTYPE html><title>a &amp; <b>b</b></title><script>if (a<b) c('&amp;')</script>\r\n"
        "<P CLASS=a class=b hidden>x &lt; y<div/><a href='?a&copy=1'>z</a><![foo]><!-- c -->"
        "<table> t <tr><td>1<td>2</table><pre>\nk</pre><svg><path/><g/></svg><script>unclosed"
    )
    parser = ss.TreeParser()
    for start in range(0, len(markup), size):
        parser.feed(markup[start : start + size])
    assert parser.close().dump() == ss.parse(markup).dump()


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize("place", ["<p>", "<svg>", "<math><mi>", "<title>", "<textarea>", "<xmp>"])
def test_treeparser_agrees_on_declarations(place, size):
    whole = ["<![endif]>", "<![if !IE]>", "<![endif]-->", "<![]>", "<![>", "<![a]]>", "<!x>", "<?x?>"]
    sections = ["<![CDATA[a]]>", "<![CDATA[]]>", "<![CDATA[a>\r\n<i>]]]>", "<![cdata[a]]>"]
    unfinished = ["<![endif", "<![CDATA[a", "<![CDATA[a>b", "<![CDA"]
    for declaration in whole + sections + unfinished:
        markup = f"{place}1{declaration}2"
        parser = ss.TreeParser()
        for start in range(0, len(markup), size):
            parser.feed(markup[start : start + size])
        assert parser.close().dump() == ss.parse(markup).dump(), markup


def test_treeparser_can_be_subclassed():
    class NoComments(ss.TreeParser):
        def handle_comment(self, data):
            pass

    parser = NoComments()
    parser.feed("a<!--b-->c&#" + "1" * 5000 + ";" + "<a " * 20_000)
    assert parser.close().find("body").html == "<body>ac\ufffd</body>"
