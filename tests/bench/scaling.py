"""Ten times the input should cost about ten times the time and memory, whatever its shape."""

import gc
import tempfile
import time
from contextlib import suppress

from harness import big_table, job, peak_memory, row, shop

import stdscrape as ss
from stdscrape.url.masking import mask_url


def numbered(template, count):
    return "".join(template.format(n) for n in range(count))


def everything(markup):
    page = ss.parse(markup, url="https://example.org/")
    readers = (ss.tables, ss.links, ss.images, ss.forms, ss.metadata, ss.embedded_json, ss.markdown)
    readers += (ss.lists, ss.next_page)
    with suppress(ss.ParseError):  # most of these pages hold no article
        ss.article(page)
    return page.text, page.html, page.select("p a"), [read(page) for read in readers]


def selectors_of_lists(page):
    """`lists` works these out only when they are read."""
    return [(found.rows, found.fields) for found in ss.lists(page)]


def append_twice(records):
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):
            ss.save(records, folder + "/a.csv", append=True, key="id")


PAGES = {
    "a list": shop,
    "a table": big_table,
    "nested blocks": lambda n: "<div>x" * n,
    "nested lists": lambda n: "<ul><li>x" * n,
    "nested tables": lambda n: "<table><tr><td>" * n + "x",
    "nested SVG": lambda n: "<svg>" + "<g>" * n + "</x>" * n,
    "nested templates": lambda n: "<template>" * n,
    "unclosed formatting": lambda n: numbered("<font color={}>x<b>y</b></i>", n),
    "unclosed links": lambda n: numbered("<a href={}><div>x", n),
    "misnested formatting": lambda n: "<b>" * n + "<div>" * n + "</b>" * n,
    "stray end tags": lambda n: "<div>" * n + "</span></p></li></h1></table></b>" * n,
    "foster parenting": lambda n: "<table>" + "x<i>y</i>" * n,
    "unfinished tags": lambda n: "<a " * 10 * n,
    "unfinished comments": lambda n: "<!-- -" * 10 * n,
    "attributes": lambda n: "<a" + numbered(" a{}=1", 10 * n) + ">",
    "references": lambda n: "&a&#&amp" * 10 * n,
    "spans": lambda n: "<table>" + "<tr><td colspan=9 rowspan=2>x" * n,
    "repeated column names": lambda n: "<table><tr>" + "<th>a" * n + "<tr><td>1",
    "many tables": lambda n: "<table><tr><td>a<td>b<tr><td>c</table>" * n,
    "forms": lambda n: "<form><input name=a><select name=b><option>c</select></form>" * n,
    "microdata": lambda n: "<p itemscope><b itemprop=a>x</b>" * n,
    "nested formulas": lambda n: "<math>" + "<mfrac><mi>a</mi>" * n,
    "a pager": lambda n: numbered("<a href=?page={0}>{0}</a> ", n),
    "a long class on a link": lambda n: f"<a rel=next href=/2 class={'_' * 10 * n}>Next</a>",
    "a Next.js stream": lambda n: "<script>" + numbered('self.__next_f.push([1,"{}:[1]\\n"]);', n),
    "scripts": lambda n: "<script>" + "a={b:f()};c={d:1};" * n,
}
# At the larger size, each has 100,000 siblings or 5,000 levels.
LISTS = {
    "numbered links": lambda n: numbered("<a href=?page={0}>{0}</a> ", 20 * n),
    "table rows": lambda n: (
        "<table><tr><th>A<th>B" + numbered("<tr><td><a href=/{0}>No. {0}</a><td>${0}", 20 * n)
    ),
    "terms": lambda n: "<dl>" + numbered("<dt><a href=/{0}>No. {0}</a><dd>All about {0}", 10 * n),
    "nested numbered links": lambda n: numbered("<div><a href=?page={0}>{0}</a> ", n),
    "links inside links": lambda n: numbered("<a href=?page={0}><object>", n // 2),
    "nested table rows": lambda n: numbered("<table><tr><td><a href=/{0}>No. {0}</a><tr><td>${0}", n // 4),
    "nested terms": lambda n: numbered("<dl><dt><a href=/{0}>No. {0}</a><dd>a<dt>b<dd>c", n // 2),
    "a list far down": lambda n: "<div>" * n + numbered("<li><h3>No. {0}</h3><b>${0}</b>", n),
    "deep items": lambda n: numbered("<section><h3>No. {0}</h3>" + "<div>x{0}" * n + "</section>", 4),
}
QUERIES = {
    **dict.fromkeys(
        ["li:nth-child(2n of .a)", "li:nth-last-of-type(3)", "li ~ li", "li:has(~ b)", "li + li"],
        lambda n: "<li class=a>" * 20 * n,
    ),
    **dict.fromkeys(
        ["div div div div", "div:has(b)", "div:not(p div)", "div:contains(y)", "div:lang(en)"],
        lambda n: "<div>x" * n,
    ),
    **dict.fromkeys(
        ["//div//div", "//div/ancestor::div", "//div/following::*", "//div[div]"], lambda n: "<div>x" * n
    ),
    **dict.fromkeys(
        ["//li/following-sibling::li[1]", "//li/preceding-sibling::li", "//li[last()]"],
        lambda n: "<li>" * 20 * n,
    ),
}
FIELDS = [
    "./preceding::h2[1]",
    "./preceding-sibling::h2[1]",
    "./following-sibling::p",
    "./following-sibling::p[position() < 3]",
    "./following::h3[1]",
    "../h2",
    "ancestor::section/h2",
    "~ span",
    "~ p@title",
    "+ dd",
    "::text-after",
]
OTHERS = {
    "a long selector": lambda n: ss.parse("<p>").select("p " * n + f",#x{time.perf_counter_ns()}"),
    "a long URL": lambda n: ss.resolve_url("http://a/", "é/../" * 10 * n),
    "a feed": lambda n: ss.parse_feed("<channel>" + "<item><title>a</title></item>" * n + "</channel>"),
    "a broken feed": lambda n: ss.parse_feed(
        "<channel>" + "<item><title>a & <b></title></x>" * n + "</channel>"
    ),
    "a sitemap": lambda n: ss.parse_sitemap("<urlset>" + "<url><loc>http://a/</loc></url>" * n + "</urlset>"),
    "XML": lambda n: ss.parse("<a>" * n + "</a>" * n, xml=True).text,
    "robots rules full of *": lambda n: ss.Robots("User-agent: *\nDisallow: /" + "*a" * n + "b").can_fetch(
        "x", "/" + "a" * 2 * n
    ),
    "robots agents and delays": lambda n: ss.Robots(
        numbered("User-agent: a{}\nCrawl-delay: 1\n", 3 * n)
    ).delay("a1"),
    "a URL of backslashes": lambda n: mask_url("\\" * 100 * n),
    "a long number": lambda n: [
        read("1," * 10 * n) for read in (ss.parse_number, ss.parse_price, ss.parse_date)
    ],
    "records with no key in common": lambda n: ss.typed([{f"k{key}": "1"} for key in range(n)]),
    "appending many columns": lambda n: append_twice([{"id": "a", **{f"k{key}": "a" for key in range(n)}}]),
    "TreeParser": lambda n: (parser := ss.TreeParser(), parser.feed("<p>x" * n + "<a " * n), parser.close()),
    "css_path": lambda n: ss.parse("<div>" * n).find_all("div")[-1].css_path,
    "remove": lambda n: [one.remove() for one in ss.parse("<li>" * 10 * n).select("li")],
}


def cost(work):
    best = float("inf")
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    return best, peak_memory(work)


def cases(n):
    for name, make in PAGES.items():
        yield name, lambda markup=make(n): everything(markup)  # noqa: B008
    for name, make in LISTS.items():
        page = ss.parse(make(n), url="https://example.org/?page=3")
        yield f"`lists` on {name}", lambda page=page: selectors_of_lists(page)
        yield f"`next_page` on {name}", lambda page=page: ss.next_page(page)
    for query, make in QUERIES.items():
        page = ss.parse(make(n))
        yield query, lambda q=query, p=page: p.xpath(q) if q.startswith("/") else p.select(q)
    rows = ss.parse("<section><h2>a</h2>" + "<p><img></p>" * n)
    for field in FIELDS:
        yield f"the field {field}", lambda field=field: ss.records(rows, "p", {"a": field})
    for name, work in OTHERS.items():
        yield name, lambda work=work: work(n)


@job
def scaling_job():
    gc.freeze()  # or the larger input alone would pay for the collector's search of the peers' modules
    growth = {}
    for (name, small), (_, large) in zip(cases(500), cases(5000)):
        growth[name] = [big / little for big, little in zip(cost(large), cost(small))]
    for index, measure in enumerate(("time", "memory")):
        ranked = sorted(growth, key=lambda name: -growth[name][index])
        worst = ", ".join(f"{name} {growth[name][index]:.0f}x" for name in ranked[:4])
        median = growth[ranked[len(ranked) // 2]][index]
        row(
            f"Ten times the input, {len(growth)} shapes: {measure}", f"median {median:.0f}x", f"most: {worst}"
        )
