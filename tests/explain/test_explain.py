"""`explain`: what it says is what the code did."""

import json
import random
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

import stdscrape as ss
from stdscrape.cli.main import main


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "fetch {}/old-chart --auth a:s3cret",
            ["> GET /old-chart", "Authorization: ***", "moved for good", "reusing"],
        ),
        ("fetch {}/busy", ["< 503", "trying again in 1 s", "< 200"]),
        ("charset {}/tokyo", ["shift_jis  wins", "東京の映画館", "windows-1252        “Œ‹ž"]),
        ("tokens {}/messy", ["3:9          start tag  b"]),
        (
            "tree {}/messy",
            ["line 4, column 1: <p> closed because <div> began", "moved to before the table", "|     <h1>"],
        ),
        (
            "select {}/chart table>tr>td",
            ["1        table\n", "table>tr    <- this step leaves none", "<tbody>"],
        ),
        ("select {}/shop //li[9]/a", ["3        //li\n", "//li[9]    <- this step leaves none"]),
        ("table {}/times", ["th: Screen  <", "has rowspan=2", "The header is 2 rows"]),
        ("robots {}/staff/jobs", ["User-agent: *", "Allow: /staff/jobs  11      wins", "is allowed"]),
    ],
)
def test_explain(cli, site, line, expected):
    done = cli("explain", *line.replace("{}", site.url).split())
    assert done.returncode == 0
    assert [text for text in expected if text not in done.out] == []


def test_a_sound_page_needs_no_repairs(cli):
    markup = """<!DOCTYPE html><html><head><meta charset=utf-8><title>t</title><link rel=x></head><body>
    <div><p><a href=x><b>a</b></a><br><img src=y></p><ul><li>b</li></ul><hr><h1>c</h1></div><script>d</script>
    <form><input name=e><select><option>f</option></select><textarea>g</textarea></form><svg><path/></svg>
    <table><colgroup><col></colgroup><tbody><tr><td>h</td></tr></tbody></table><template>i</template></body></html>"""
    assert cli("explain", "tree", "-", stdin=markup).out.startswith("0 repairs")


@pytest.mark.parametrize(
    ("markup", "what", "where"),
    [
        ("<title>a</title>", "<html> added", '"before html" mode'),
        ("<title>a</title>", "<head> added", '"before head" mode'),
        ("<link>a", "<head> closed", '"in head" mode'),
        ("", "<body> added", '"after head" mode'),
        ("<table><td>", "<tbody> added", '"in table" mode'),
        ("<table><td>", "<tr> added", '"in table body" mode'),
        ("<table><td><td>", "<td> closed because <td>", '"in cell" mode'),
        ("<table><td><tr>", "<tr> closed because <tr>", '"in row" mode'),
        ("<table><td><p><div>", "<p> closed", '"in body" mode'),
        ("<table><tr>a", "the text 'a' moved", '"in table" mode'),
        ("<table><tr></i>", "</i> ignored", '"in body" mode'),
        ("<p><template><i></template>", "<i> closed", '"in head" mode'),
        ("<svg><p>", "<svg> closed", '"in foreign content" mode'),
        ("<div><svg></div>", "<svg> closed", '"in body" mode'),
        ("<body></body><p>", "<p> read as part of <body>", '"after body" mode'),
        ("<head></head><link>", "<link> moved into <head>", '"after head" mode'),
        ("<body a><body a b>", "<body> gave b to the first", '"in body" mode'),
        ("<head><html lang=en>", "<html> gave lang to the first", '"in body" mode'),
        ("<body a><body a>", "<body> ignored", '"in body" mode'),
        ("<frameset>a", "the text 'a' dropped", '"in frameset" mode'),
        ('<a href="x>a</a>', "the tag <a swallows the rest", "the tokenizer"),
        ('<a href="x>a</a><a href="y">', "<a> may have swallowed text", "the tokenizer"),
        ("<!--a<p>", "the comment 'a<p>' swallows the rest", "the tokenizer"),
        ("<svg><![CDATA[a<p>", "the text 'a<p>' swallows the rest", "the tokenizer"),
        ("<![CDATA[a]]>", "'<![CDATA[' began a comment", "the tokenizer"),
        ("<title>a</title b='<p>", "</title> swallows the rest", "the tokenizer"),
        ("<title>a</p>", "<title> swallows the rest", '"text" mode'),
        ("<textarea>\n</p>", "<textarea> swallows the rest", '"text" mode'),
        ("<script><!--<script></script>", "<script> swallows the rest", '"text" mode'),
    ],
)
def test_a_repair_names_the_mode_that_made_it(cli, markup, what, where):
    Path("page.html").write_text(markup)
    lines = [line for line in cli("explain", "tree", "page.html").out.splitlines() if f": {what}" in line]
    assert len(lines) == 1 and lines[0].endswith(f"; {where})")


@pytest.mark.parametrize("start", ["<plaintext>", "<svg><desc><plaintext>", "<xmp>", "<svg><desc><title>"])
def test_what_looks_like_cdata_in_raw_text_is_just_text(cli, start):
    said = cli("explain", "tree", "-", stdin=f"<body>{start}<![CDATA[a").out
    assert said.count("swallows the rest") == 1 and "the tokenizer" not in said


def test_xml_is_not_shown_as_html(cli):
    markup = "<?xml version='1.0'?><rss><Link>a</Link></rss>"
    assert cli("explain", "tree", "-", stdin=markup).out.endswith('| <rss>\n|   <Link>\n|     "a"\n')
    assert "is XML" in cli("explain", "tree", "-", "--steps", stdin=markup).err
    assert "malformed XML" in cli("explain", "tree", "-", stdin=markup + "<").err


def test_lines_are_parsed_in_their_context(cli):
    markup = "<table><td>\n<td>\n<p>"
    assert cli("explain", "tree", "-", "--steps", "--lines", "2-2", stdin=markup).out.splitlines()[:5] == [
        "line 2, column 1: <td>",
        "  mode:   in cell > in row",
        "  rule:   start_cell",
        '  repair: <td> closed because <td> began (its end tag may be left out; "in cell" mode)',
        "  stack:  html body table tbody tr td",
    ]
    for lines in ("4", "0-1", "3-2", "x"):
        assert cli("explain", "tree", "-", "--lines", lines, stdin=markup).returncode == 2


def test_the_classroom_page_keeps_scraped_markup_as_text(cli):
    markup = "\n<b title='\"><img src=x>'>1<p></pre><script>alert(1)</script></b><svg onload=f()><!--<script>"
    cli("explain", "tree", "-", "--html", "-o", "tree.html", stdin=markup)
    page = ss.parse(Path("tree.html"))
    assert page.select("img, svg, b, i, [onload], [src]") == []
    assert page.find("pre").raw_text == markup
    assert "adoption agency" in page.find("ol").raw_text
    data, player = (script.raw_text for script in page.find_all("script"))
    assert "<" not in data and len(json.loads(data)) == len(page.select("pre > span"))
    policy = page.select("[http-equiv]")[0]["content"]
    assert policy.endswith(f"script-src 'sha256-{b64encode(sha256(player.encode()).digest()).decode()}'")


def classroom_steps(tmp_path, markup):
    source, output = tmp_path / "page.html", tmp_path / "tree.html"
    source.write_text(markup)
    assert main(["explain", "tree", str(source), "-o", str(output)]) == 0
    page = output.read_text("utf-8")
    return json.loads(re.search('"application/json">(.*)</script>', page)[1])


def replayed(lists, number):
    """A node's contents, from the lists that the classroom page's script keeps."""
    parts = []
    for child in lists.get(f"c{number}", []):
        if isinstance(child, int):
            parts.append(f"{lists[f't{child}'][0]}{replayed(lists, child)}</>")
        else:
            parts.append(child if isinstance(child, str) else "<!>")
    return "".join(parts)


def parsed(node):
    parts = []
    for child in getattr(node, "content", node).nodes:
        if isinstance(child, ss.Element):
            parts.append(f"{child!r}{parsed(child)}</>")
        else:
            parts.append(child if isinstance(child, str) else "<!>")
    return "".join(parts)


NAMES = """html head body p div a b i nobr table tr td caption colgroup col form select option selectedcontent
    template svg math desc li h1 h2 br input frameset noscript title textarea script pre button""".split()
ODD = [*"<!-- --> <![CDATA[ ]]> <? </ < > </> <a'x=' <!doctype> <plaintext>".split(), "<p x='", "</p ", " "]


def soup(chance, length):
    for number in range(length):
        name = chance.choice(NAMES)
        yield chance.choice(
            [f"<{name}>", f"<{name}>", f"<{name} k{number % 3}>", f"</{name}>", "x", chance.choice(ODD)]
        )


def test_the_last_step_has_the_tree_that_parse_builds(tmp_path):
    chance = random.Random(1)
    for _ in range(300):
        markup, lists = "".join(soup(chance, 25)), {}
        for *_, changes in classroom_steps(tmp_path, markup):
            for key, keep, added in changes:
                lists.setdefault(key, [])[keep:] = added
        ours, real = (text.replace(" ", "") for text in (replayed(lists, 0), parsed(ss.parse(markup))))
        assert ours == real or "..." in ours, markup  # long text is shortened


def test_a_page_that_needs_no_repairs_loses_no_text(tmp_path):
    chance, sound = random.Random(2), 0
    for _ in range(300):
        markup = "<html><head></head>" + chance.choice(["<body>", "<body>", "<frameset>"])
        markup += "".join(soup(chance, 2)) + "(words)" + chance.choice(["", ">", "</body></html>"])
        if not any(repairs for _, _, _, repairs, _ in classroom_steps(tmp_path, markup)):
            sound += 1
            assert "(words)" in ss.parse(markup).find("body").raw_text, markup
    assert sound > 10
