"""Ten times the input should cost about ten times the time and memory, whatever its shape."""

import gc
import time
import tracemalloc

from harness import big_table, job, row, shop

import stdscrape as ss


def numbered(template, count):
    return "".join(template.format(n) for n in range(count))


def everything(markup):
    page = ss.parse(markup, url="https://example.org/")
    readers = (ss.tables, ss.links, ss.images, ss.forms, ss.metadata, ss.embedded_json, ss.markdown)
    return page.text, page.html, page.select("p a"), [read(page) for read in readers]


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
    "scripts": lambda n: "<script>" + "a={b:f()};c={d:1};" * n,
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
    "TreeParser": lambda n: (parser := ss.TreeParser(), parser.feed("<p>x" * n + "<a " * n), parser.close()),
    "css_path": lambda n: ss.parse("<div>" * (n // 10)).find_all("div")[-1].css_path,
    "remove": lambda n: [one.remove() for one in ss.parse("<li>" * 10 * n).select("li")],
}


def cost(work):
    best = float("inf")
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best, peak


def cases(n):
    for name, make in PAGES.items():
        yield name, lambda markup=make(n): everything(markup)  # noqa: B008
    for query, make in QUERIES.items():
        page = ss.parse(make(n))
        yield query, lambda q=query, p=page: p.xpath(q) if q.startswith("/") else p.select(q)
    for name, work in OTHERS.items():
        yield name, lambda work=work: work(n)


@job
def scaling_job():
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
