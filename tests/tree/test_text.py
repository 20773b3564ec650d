"""An element's text, and the text after it."""

import pytest

import stdscrape as ss


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (" a \n b&nbsp;c ", "a b c"),
        ("<div><p>a</p> <p>b</p></div>c", "a\nb\nc"),
        ("a<br>b <br><br> c<br><p>d", "a\nb\n\nc\nd"),
        ("<table><tr><td>1<td>2<tr><td>3<td>4", "1\t2\n3\t4"),
        ("a<pre>\n  b\n\n <b>c</b><br>d\n</pre>e", "a\n  b\n\n c\nd\ne"),
        ("a<i style='DISPLAY : none !important;display:inline'>b</i><iframe>c</iframe>", "a"),
        ("<i style='display:none;display:inline'>a</i><i data-hidden class=none>b</i>", "ab"),
        ("<svg><title>icon</title><text>a</text></svg>", "a"),
        ("<i style='display:block'>12</i>34", "12\n34"),
        ("東\u3000京", "東\u3000京"),
    ],
)
def test_text_is_laid_out_as_a_browser_shows_it(markup, text):
    assert ss.parse(markup).text == text


def test_the_element_that_you_ask_is_always_read():
    page = ss.parse("<title>t</title><script>a  b</script><p hidden>c<i hidden>d</i></p><template>e")
    assert [page.find(name).text for name in ("title", "script", "p", "template")] == ["t", "a  b", "c", "e"]
    assert page.find("p").raw_text == "cd"


@pytest.mark.parametrize("attribute", ["style='displ&#97;y: none'", "STYLE='DISPLAY: NONE'", "HIDDEN"])
def test_hiding_is_seen_however_it_is_spelled_and_before_attributes_are_read(attribute):
    assert ss.parse(f"<p>Tea<b {attribute}>Jam</b>").text == "Tea"
    assert ss.tables(f"<table><tr><td>Tea<td {attribute}>Jam")[0].rows == [["Tea"]]


def test_the_element_asked_is_read_in_its_own_style():
    page = ss.parse("<p style='white-space:pre;visibility:hidden'>a\nb</p><ruby>東<rt>tō</ruby>")
    assert (page.find("p").text, page.find("rt").text) == ("a\nb", "tō")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<body style='visibility:hidden'>Tides", "Tides"),
        ("<html hidden><body style='display:none'>Tides", "Tides"),
        ("<div style='display:none'><h1>Tides</h1></div><script>show()</script>", "Tides"),
        ("<div style='display:none'><h1>Sign in</h1></div><p>Tides", "Tides"),
    ],
)
def test_a_page_that_is_hidden_until_a_script_runs_is_read(markup, text):
    assert ss.parse(markup).text == text


AFTER = [
    ("<b>Price:</b> 24.00<br>In stock", "24.00"),
    ("<b>Price:</b> <i>24</i>.00", "24.00"),
    ("<b>Price:</b> 24.00 <b>Size:</b> L", "24.00"),
    ("<b>Price</b> 24.00 <b>Size</b> L", "24.00"),
    ("<b>Price:</b> from <b>24</b>", "from 24"),
    ("<b>Price:</b><br><b>Size:</b> L", ""),
    ("<b>Price:</b><br>\n24<br>more", "24"),
    ("<b>Price:</b>&nbsp;<!-- x --><s hidden>30</s><script>1</script>24<p>more", "24"),
    ("<p><b>Price:</b></p>other", ""),
]


@pytest.mark.parametrize(("markup", "value"), AFTER)
def test_the_text_after_an_element(markup, value):
    page = ss.parse(markup)
    before = page.html
    assert page.find("b").text_after == value
    assert page.html == before
    fields = {"css": "b:contains(Price)::text-after", "xpath": ".//b[1]::text-after"}
    assert ss.records(page, "body", fields) == [dict.fromkeys(fields, value or None)]
