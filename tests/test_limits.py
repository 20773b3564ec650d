"""Huge and deep input. Most cases run in a process with a cap on memory and processor
time, so work that grows too fast fails; tests/bench/scaling.py measures the growth."""

import subprocess
import sys

import pytest

import stdscrape as ss

CAPPED = """
import gzip, resource
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import stdscrape as ss
try:
    assert {}
except ss.LimitError:
    print("refused")
"""


def capped(expression):
    if sys.platform != "linux":
        pytest.skip("the caps need Linux")
    done = subprocess.run([sys.executable, "-c", CAPPED.format(expression)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-1000:]
    return done.stdout.strip()


@pytest.mark.parametrize(
    "tag", ["<div>", "<b id={}>", "<ul><li>", "<table><td>", "<blockquote><i>", "<svg>", "<template>"]
)
def test_deep_pages_are_read_whole(tag):
    page = ss.parse("".join(tag.format(n) for n in range(5000)) + "<a href=x>end</a>")
    assert page.html.count("end") == 1
    if tag != "<template>":
        assert (
            page.text
            == page.raw_text
            == page.select_one("* * a").text
            == page.xpath("string(//*//a)")
            == "end"
        )
        assert "[end](x)" in ss.markdown(page)
        assert len(ss.links(page)) == 1
        assert [table.rows for table in ss.tables(page)] == [[["end"]]] * 5000 * (tag == "<table><td>")


@pytest.mark.parametrize(
    "expression",
    [
        "ss.parse('<p><button>' + '<div>' * 40_000 + '</span></p></li>' * 40_000)",
        "ss.parse('<b>' * 9000 + '<div>' * 9000 + '</b>' * 9000)",
        "ss.parse('<table>' + 'x<br>' * 100_000 + '</table>' + 'y</z>' * 100_000)",
        "ss.parse('<a ' * 300_000) and ss.parse('<!--' * 300_000) and ss.parse('<script>' + '<!--<script>' * 100_000)",
        "len(ss.parse('<p' + ''.join(f' a{n}=1' for n in range(100_000)) + '>').find('p').attrs) == 100_000",
        "[(p := ss.parse('<ul>' + '<li>x' * 100_000))] and [len(p.select(q)) for q in ('li:nth-child(2n)', 'li ~ li', 'li:has(~ b)')] == [50_000, 99_999, 0]",
        "len(ss.parse('<li>' * 100_000).xpath('//li/following-sibling::li | //li/preceding::li[1]')) == 100_000",
        "len(ss.records('<li><b>x</b>' * 50_000, 'li', {'b': 'li:nth-child(odd) b'})) == 50_000",
        "[(p := ss.parse('<div>x' * 40_000))] and not p.select('p div div div, div:has(p), div:contains(y)') and p.xpath('//div//div/ancestor::div')",
        "not ss.parse('<p>').select('a ' * 20_000 + ',b' * 20_000) and ss.parse('').xpath('1+' * 20_000 + '1')",
        "len(ss.records('<dt>a<dd>b' * 30_000, 'dt', {'a': '~ dd'})) == 30_000",
        "ss.Robots('User-agent: *\\nDisallow: /' + '*a' * 5000 + 'b').can_fetch('x', '/' + 'a' * 9000)",
        "ss.embedded_json('<script>' + 'a={\"x;' * 100_000 + 'b=' + '[' * 100_000) == {}",
        "ss.parse_feed('<rss><channel><item>' + '<a>' * 40_000 + '</b>&' * 40_000 + '</item>').entries",
        "ss.parse('<div>' * 40_000).find_all('div')[-1].css_path.count('>') == 40_001",
        "ss.next_page(f'<a rel=next href=http://a/2 class={\"_\" * 1000}>Next</a>') == 'http://a/2'",
        "len(ss.typed([{f'k{n}': '1'} for n in range(20_000)])) == 20_000",
        "__import__('stdscrape.url.masking').url.masking.mask_url(chr(92) * 500_000)",
    ],
    ids="""stray-end-tags misnested-formatting foster-parenting unclosed-markup attributes siblings-css
    siblings-xpath rows descendants long-queries next-siblings robots-stars script-json feed css-path
    next-page columns masking""".split(),
)
def test_large_input_is_read(expression):
    assert capped(expression) == ""


@pytest.mark.parametrize(
    "fields",
    [
        {"./preceding::h2[1]": "top", "./preceding-sibling::h2[1]": "top", "./preceding::h3[1]": None},
        {"../h2": "top", "ancestor::section/h2": "top", "ancestor::*[b]/h2": "top", "../h3": None},
        {
            "./following-sibling::b": "end",
            "./following::p/@title": None,
            "string(following::*/text())": "end",
        },
        {"~ b": "end", "~ span": None, "~ p@title": None, "~ * ~ i, ~ b": "end", "::text-after": "end"},
    ],
    ids=["above", "around", "below", "css"],
)
def test_fields_look_outside_many_rows(fields):
    page = "'<section><h2>top</h2>' + '<p></p>' * 20_000 + '<b>end</b>'"
    assert capped(f"ss.records({page}, 'p', {dict(zip(fields, fields))}) == [{fields}] * 20_000") == ""


@pytest.mark.parametrize(
    "expression",
    [
        "ss.parse('<div>' * 10**6)",
        "ss.parse('<a>' * 10**6, xml=True)",
        "ss.parse('<p>' + ''.join(f'<b id={n}>' for n in range(3000)) + '<p>x' * 3000)",
        "ss.tables('<table><tr>' + '<td colspan=1000 rowspan=0>x' * 100 + '<tr><td>' * 10_000)",
        "ss.tables('<table><tr><td colspan=1000>' + 'x' * 10**6)",
        "ss.metadata('<div itemscope itemprop=a>' * 5000)",
        "ss.parse('').select(':not(' * 5000)",
        "ss.parse('').xpath('(' * 5000)",
        "ss.parse_feed('{\"a\":' * 10**6)",
        "ss.parse_sitemap(gzip.compress(bytes(10**7)) * 200)",
        "ss.parse_feed('<!DOCTYPE rss [<!ENTITY e0 \"ha\">' + ''.join('<!ENTITY e%d \"%s\">' % (n + 1, '&e%d;' % n * 10) for n in range(9)) + ']><rss>&e9;</rss>')",
        "ss.parse_xml('<!DOCTYPE a [<!ENTITY e \"' + 'x' * 50_000 + '\">]><a>' + '&e;' * 50_000 + '</a>')",
        "ss.parse_xml('<!DOCTYPE a [<!ATTLIST b c CDATA \"' + 'x' * 50_000 + '\">]><a>' + '<b/>' * 50_000 + '</a>')",
    ],
    ids="""html-depth xml-depth reopened-formatting spans wide-text microdata css-depth xpath-depth
    json-depth gzip-bomb nested-entities repeated-entity default-attributes""".split(),
)
def test_input_past_a_limit_is_refused(expression):
    assert capped(expression) == "refused"
