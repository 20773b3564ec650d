"""Chapter 9: the learner's Crawler, beside ours. A site is written as a dict from path to page."""

import importlib

import stdscrape as ss
from fixtures.server import Raw, Reply

from . import Case, Step
from .sites import session, site_of

RULES = "User-agent: *\nDisallow: /b"


def to(*targets):
    return "".join(f"<a href={target}>{target}</a>" for target in targets)


def your_name():
    return importlib.import_module("fetch").USER_AGENT.partition("/")[0]


def observed(crawl, name, pages, *args):
    """What the crawl gave, and what the servers saw. In a page, //HOST is this site and OTHER a second."""
    with site_of({"*": "elsewhere"}) as other:
        other_url = other.url.replace("127.0.0.1", "localhost")
        pages = {
            path: page.replace("OTHER", other_url).replace("YOUR_NAME", name)
            if isinstance(page, str)
            else page
            for path, page in pages.items()
        }
        with site_of(pages) as site:
            for path, page in site.routes.items():
                if isinstance(page, str):
                    site.routes[path] = page.replace("//HOST", site.url)
            urls, failed = crawl(site.url + "/", *args)
    asked = [target for target in site.targets if target != "/robots.txt"]
    return {
        "pages": [url.removeprefix(site.url) for url in urls],
        "requests": sorted(asked + ["OTHER" + target for target in other.targets]),
        "failed": failed,
    }


def your_crawl(module, method):
    def crawl(start, argument):
        crawler = module.Crawler(start, delay=0)
        return [page.url for page in getattr(crawler, method)(argument)], len(crawler.failed)

    return crawl


def our_crawl(start, pattern):
    with session() as client:
        crawler = ss.Crawler(start, delay=0, workers=1, allow_failures=9, session=client)
        crawler.on(f"^{start}$|{pattern}", lambda page: {"url": page.url})
        return [record["url"] for record in crawler], len(crawler.report.failed)


def our_paginate(start, selector):
    urls = []
    try:
        for page in ss.paginate(start, next=selector, delay=0):
            urls.append(page.url)
    except ss.ScrapeError:
        return urls, 1
    return urls, 0


def our_paging(pages, selector):
    if "OTHER" in pages["/"]:  # stdscrape follows a list to another site, and the chapter does not
        return {"pages": ["/"], "requests": ["/"], "failed": 1}
    return observed(our_paginate, "stdscrape", pages, selector)


def crawling(title, *cases):
    return Step(
        title,
        "Crawler(SITE + '/').crawl({1!r}) on the site {0!r}",
        lambda module, *args: observed(your_crawl(module, "crawl"), your_name(), *args),
        lambda *args: observed(our_crawl, "stdscrape", *args),
        list(cases),
    )


def your_limit(module, limit):
    with site_of({"*": lambda request: to(request.path + "a")}) as site:
        crawler = module.Crawler(site.url + "/", delay=0, limit=limit)
        return {"pages": len(list(crawler.crawl("."))), "says so": bool(crawler.failed)}


def our_limit(limit):
    with site_of({"*": lambda request: to(request.path + "a")}) as site:
        crawler = ss.Crawler(site.url + "/", delay=0, max_pages=limit)
        crawler.on(".", lambda page: {"url": page.url})
        return {"pages": len(list(crawler)), "says so": True}


def our_wait(delay, rules):
    return f"at least {max(delay, ss.Robots(rules).delay('YOUR_NAME'))} seconds"


def your_wait(module, delay, rules):
    pages = {"/": to("/a", "/b", "/d"), "/a": 500, "/b": "-> /c", "/c": "C", "/d": "D"}
    with site_of({"/robots.txt": rules.replace("YOUR_NAME", your_name()), **pages}) as site:
        list(module.Crawler(site.url + "/", delay=delay).crawl("."))
    asked = [request for request in site.requests if request.path != "/robots.txt"]
    gap, path = min((after.time - before.time, before.path) for before, after in zip(asked, asked[1:]))
    if gap > 0.07:  # some clocks are coarse
        return our_wait(delay, rules)
    return f"{gap:.3f} seconds after {path}, which answers {pages[path]!r}"


def is_queued(module, link):
    """Nothing is fetched: the link only goes through `add`."""
    with site_of({}) as site:
        crawler = module.Crawler(site.url + "/shop/", delay=0)
        before = len(crawler.queue)
        crawler.add(link.replace("PORT", str(site.port)))
    return len(crawler.queue) > before


MOVED = {"/": to("/a", "/b"), "/a": "A", "/b": "B"}
# The first site's pages, the second's, the pages to yield, and whether the crawl fails.
STARTS = [
    (
        ({"/": "-> OTHER/"}, MOVED, ["OTHER/", "OTHER/a", "OTHER/b"], False),
        "When the start redirects, its target is the new start, and that origin is the site.",
    ),
    (
        ({"/": "-> /x", "/x": "-> OTHER/a"}, MOVED, ["OTHER/a"], False),
        "The start may redirect more than once. Move it each time.",
    ),
    (
        ({"/": "-> OTHER/"}, {**MOVED, "/robots.txt": RULES}, ["OTHER/", "OTHER/a"], False),
        "Each origin has its own robots.txt. Read the new one when the start moves.",
    ),
    (
        ({"/": "-> OTHER/b"}, {**MOVED, "/robots.txt": RULES}, [], True),
        "The new start may be forbidden. Note that in failed, as for the first.",
    ),
    (
        ({"/": "-> /x", "/x": "-> /"}, {}, [], True),
        "A start that redirects in a circle gives no page. Note that in failed.",
    ),
]


def moved_start(module, first, second, *_):
    with site_of(second) as other:
        pages = {path: page.replace("OTHER", other.url) for path, page in first.items()}
        with site_of(pages) as site:
            urls, failed = your_crawl(module, "crawl")(site.url + "/", ".")
    return {"pages": [url.replace(other.url, "OTHER") for url in urls], "failed": bool(failed)}


def forbidden_link_hint(yours):
    if "'failed': 1" in yours:
        return "A forbidden link is left out, and is no failure."
    return "Ask can_fetch before you queue."


def then(target):
    return f"<a class=next href={target}>Next</a>"


STEPS = [
    crawling(
        "following links",
        Case({"/": "hello"}, ".", hint="Add the start, take it from the queue, visit it and yield the Page."),
        Case({"/": to("/a"), "/a": to("/b"), "/b": "B"}, ".", hint="Add what onward gives for every page."),
        Case({"/": to("/a", "/b"), "/a": "A", "/b": "B"}, ".", hint="Take from the queue's front: popleft."),
        Case(
            {"/": Reply(to("/a").encode("utf-16-le"), type="text/html; charset=utf-16le"), "/a": "A"},
            ".",
            hint="Read the body with your decode, and give it the content-type header.",
        ),
        Case({"/": to("/a", "/b"), "/a": "A", "/b": "B"}, "/b", hint="Follow only links that fit the regex."),
    ),
    crawling(
        "each page once",
        Case({"/": to("/a", "/a"), "/a": "A"}, ".", hint="Mark an address as seen when you queue it."),
        Case({"/": to("/a"), "/a": to("/")}, ".", hint="The start page is seen too: put it through add."),
        Case({"/": to("/#top")}, ".", hint="A #fragment is a place in the same page: drop it."),
        Case({"/": to("/a?p=1", "/a?p=2"), "/a": "A"}, ".", hint="Another query is another page: keep it."),
        Case({"/": to("/a", "/A"), "/a": "a", "/A": "A"}, ".", hint="Capitals matter in a path."),
        Case({"/": to("//HOST")}, ".", hint='An empty path is "/": both spellings are one page.'),
    ),
    Step(
        "only this site",
        "whether add({!r}) queues it, when the start is http://127.0.0.1:PORT/shop/",
        is_queued,
        lambda link: link.startswith("http://127.0.0.1:PORT/"),
        [
            Case("http://localhost:PORT/a", hint="Stay on the site: compare the host with the start's."),
            Case("http://127.0.0.1:PORT/a", hint="The site is the whole origin, not only the start's path."),
            Case("http://127.0.0.1:1/a", hint="Another port is another site. The host name is not enough."),
            Case("https://127.0.0.1:PORT/a", hint="Another scheme is another site: compare it too."),
            Case(
                "http://127.0.0.1:PORT@localhost/a",
                hint="A URL can begin like ours and lead elsewhere. Compare urlsplit's parts, not startswith.",
            ),
            Case("mailto:a", hint="A link may have no host at all. Leave it out."),
        ],
    ),
    crawling(
        "replies that are not pages",
        Case(
            {"/": to("/a", "/b"), "/a": 500, "/b": "B"}, ".", hint="Note a bad status in failed, and go on."
        ),
        Case(
            {"/": to("/a"), "/a": Raw([b"not HTTP\r\n\r\n"])},
            ".",
            hint="Catch OSError and HTTPException, and note it in failed.",
        ),
        Case(
            {"/": to("/a"), "/a": Raw([b"HTTP/1.0 200 OK\r\n\r\n\x89PNG\0"])},
            ".",
            hint='A reply may have no content type: headers.get("content-type", "").',
        ),
        Case({"/": to("/a"), "/a": Reply(b"\x89PNG\0", type="image/png")}, ".", hint="Parse only HTML."),
        Case(
            {"/": to("/a"), "/a": Reply("<p>A</p>", type="application/xhtml+xml")},
            ".",
            hint='Any content type with "html" in it is a page, not only text/html.',
        ),
        Case({"/": to("/a"), "/a": 403}, ".", hint="A 4xx status is a failure too, not only a 5xx."),
        Case(
            {"/": to("/a"), "/a": 300},
            ".",
            hint="Any status but 200 that is no redirect is a failure, even one below 400.",
        ),
        Case({"/": to("OTHER/a")}, ".", hint="A link to another site is left out, and is no failure."),
        Case({"/": to("/a"), "/a": "-> /b", "/b": "B"}, ".", hint="Give a redirect's target to add."),
        Case(
            {"/": to("/a"), "/a": "-> OTHER/b"},
            ".",
            hint="get follows redirects anywhere. Use send, and add.",
        ),
    ),
    crawling(
        "robots.txt",
        Case(
            {"/robots.txt": RULES, "/": to("/b"), "/b": "B"},
            ".",
            hint=forbidden_link_hint,
        ),
        Case(
            {"/robots.txt": "User-agent: YOUR_NAME\nDisallow: /b", "/": to("/b"), "/b": "B"},
            ".",
            hint="Ask under your own name, USER_AGENT. As * you miss the rules that were written for you.",
        ),
        Case(
            {"/robots.txt": RULES, "/": to("/a"), "/a": "-> /b", "/b": "B"},
            ".",
            hint="A redirect's target needs asking about too: give it to add.",
        ),
        Case({"/robots.txt": 503, "/": "hello"}, ".", hint="If the start is forbidden, note that in failed."),
    ),
    Step(
        "waiting",
        "the time between requests, with delay={} and the robots.txt {!r}",
        your_wait,
        our_wait,
        [
            Case(
                0.1,
                "",
                hint="Sleep before each request, also after an error or a redirect. crawl_delay may give None.",
            ),
            Case(
                0.1, "User-agent: *\nCrawl-delay: 0.01", hint="If your own delay is the longer, keep to it."
            ),
            Case(0, "User-agent: *\nCrawl-delay: 0.1", hint="Wait the longer of your delay and the site's."),
            Case(0, "User-agent: YOUR_NAME\nCrawl-delay: 0.1", hint="Ask for the delay as USER_AGENT."),
        ],
    ),
    Step(
        "a site with no end",
        "Crawler(SITE + '/', limit={}).crawl('.'), where each page links to a new one",
        your_limit,
        our_limit,
        [Case(3, hint="Make at most `limit` visits. Then note in failed each address left in the queue.")],
    ),
    Step(
        "paging",
        "Crawler(SITE + '/').paginate({1!r}) on the site {0!r}",
        lambda module, *args: observed(your_crawl(module, "paginate"), your_name(), *args),
        our_paging,
        [
            Case({"/": "one"}, "a.next", hint="The last page has no next link. Yield it, and stop."),
            Case(
                {"/": then("/2") + to("/a"), "/2": "two"}, "a.next", hint="urljoin the selected link's href."
            ),
            Case(
                {"/": then("d/2"), "/d/2": then("3"), "/d/3": "3"}, "a.next", hint="Join to this page's URL."
            ),
            Case(
                {"/": "<a class=next>Next</a>"}, "a.next", hint="On the last page, the link may have no href."
            ),
            Case(
                {"/": "<a class=next>Next</a>" + then("/2"), "/2": "two"},
                "a.next",
                hint="Pass over a match with no href, and follow the first that has one.",
            ),
            Case(
                {"/": then("OTHER/a")},
                "a.next",
                hint="A next page on another site leaves the list incomplete. Note it in failed.",
            ),
            Case(
                {"/": then("/2") + then("/3"), "/2": "2", "/3": "3"},
                "a.next",
                hint="Follow only the first match.",
            ),
            Case(
                {"/robots.txt": RULES, "/": then("/b"), "/b": "B"},
                "a.next",
                hint="A next page that you may not fetch leaves the list incomplete. Note it in failed.",
            ),
        ],
    ),
    Step(
        "a start that redirects",
        "Crawler(SITE + '/').crawl('.') on the site {0!r}, where OTHER is the site {1!r}",
        moved_start,
        lambda first, second, pages, failed: {"pages": pages, "failed": failed},
        [Case(*args, hint=hint) for args, hint in STARTS],
    ),
]
