"""Whole crawls, and robots.txt."""

import re
import shutil
import sys
from pathlib import Path

from harness import CORPUS, job, race, row
from processes import nginx, peak_of, python
from protego import Protego

import stdscrape as ss

SCRAPY = """
import sys, scrapy, scrapy.crawler
class Spider(scrapy.Spider):
    name, start_urls = "bench", [sys.argv[1]]
    def parse(self, response):
        yield {"name": response.css("h1::text").get()}
        yield from response.follow_all(css="a")
process = scrapy.crawler.CrawlerProcess({"LOG_ENABLED": False, "WARN_ON_GENERATOR_RETURN_VALUE": False, "ROBOTSTXT_OBEY": True, "TELNETCONSOLE_ENABLED": False})
crawler = process.create_crawler(Spider)
process.crawl(crawler)
process.start()
assert crawler.stats.get_value("item_scraped_count") >= 2000
"""
OUR_CRAWL = """
import sys, stdscrape as ss
crawler = ss.Crawler(sys.argv[1], delay=0, state=sys.argv[2] or None, max_pages=int(sys.argv[3]))
crawler.on("", lambda page: {"name": page.document.find("h1").text})
assert sum(1 for _ in crawler) == int(sys.argv[3])
"""
TRAFILATURA = """
import sys, pathlib, urllib.parse, requests, trafilatura
start, folder = sys.argv[1], pathlib.Path(sys.argv[2])
queue, seen, session = [start], {start, start + "index.html"}, requests.Session()
for url in queue:
    reply = session.get(url)
    if not reply.ok or "html" not in reply.headers["content-type"]:
        continue
    tree = trafilatura.load_html(reply.content)
    if tree is None:
        continue
    for href in tree.xpath("//a/@href"):
        link = urllib.parse.urljoin(url, href.partition("#")[0])
        if link.startswith(start) and link not in seen:
            seen.add(link)
            queue.append(link)
    text = trafilatura.extract(tree, url=url, output_format="markdown", include_links=True, include_images=True, with_metadata=True)
    path = (folder / (url[len(start):] or "index")).with_suffix(".md")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text or "", encoding="utf-8")
"""
PYTHON_DOCS = Path("/usr/share/doc/python3/html")


@job
def markdown_site_job():
    if not PYTHON_DOCS.is_dir():
        sys.exit("this job needs Debian's python3-doc")
    with nginx() as (url, folder):
        (folder / "docs").symlink_to(PYTHON_DOCS)

        def run(*words):
            python(*words, folder / "out")
            assert len(list((folder / "out").rglob("*.md"))) > 450
            shutil.rmtree(folder / "out")

        race(
            "`crawl --markdown`, Python's docs, whole process",
            [url + "/docs/"],
            lambda one: run("-m", "stdscrape", "crawl", one, "--markdown", "--delay", "0", "-o"),
            {"requests and trafilatura": lambda one: run("-c", TRAFILATURA, one)},
            2,
        )


@job
def crawl_job():
    with nginx() as (url, folder):
        state = folder / "state.db"

        def with_state(one):
            python("-c", OUR_CRAWL, one, state, 2000)
            state.unlink()

        peers = {"Scrapy": lambda one: python("-c", SCRAPY, one), "ours with `state=`": with_state}
        race(
            "`Crawler`, 2,000 pages of 18 KB, whole process",
            [url + "/0"],
            lambda one: python("-c", OUR_CRAWL, one, "", 2000),
            peers,
            3,
        )
        (folder / "many").mkdir()
        (folder / "leaf").write_text("<h1>A page</h1>")
        for name, targets in [
            ("0", range(1, 101)),
            *((str(n), range(n * 1000, n * 1000 + 1000)) for n in range(1, 101)),
        ]:
            (folder / "many" / name).write_text(
                "<h1>List</h1>" + "".join(f'<a href="{n}">x</a>' for n in targets)
            )
        row(
            "`Crawler`, 100,000 pages with `state=`, peak memory",
            peak_of(OUR_CRAWL, url + "/many/0", state, 100_000),
            "",
        )


@job
def hosts_job():
    """nginx stands in for every host, as their proxy."""
    with nginx() as (url, folder):
        (folder / "leaf").write_text("<h1>A page</h1>")

        def crawl(hosts):
            with ss.Session(proxies=url) as session:
                starts = [f"http://h{host}.test/many/{page}" for host in range(hosts) for page in range(5)]
                crawler = ss.Crawler(starts, delay=0, session=session)
                crawler.on("", lambda page: {"url": page.url})
                assert len(list(crawler)) == len(starts)

        race("`Crawler`, 100 hosts of 5 pages", [100], crawl, {"1,000 hosts": lambda hosts: crawl(1000)}, 3)


def urls_to_ask(text):
    """The paths that a robots.txt names, and then enough ordinary ones."""
    paths = re.findall(r"(?m)llow: *(/[\w/-]*)", text) + ["/news/1?a=b", "/"] * 50
    return [f"https://example.org{path}" for path in paths]


@job
def robots_job():
    texts = [
        path.read_bytes().decode("utf-8", "replace")
        for path in sorted(CORPUS.glob("conformance/robots/real/*.txt"))
    ]
    for count in (1, 100):
        cases = [(text, urls_to_ask(text)[:count]) for text in texts]

        def ours(case):
            robots = ss.Robots(case[0])
            return [robots.can_fetch("stdscrape", url) for url in case[1]]

        def protego(case):
            robots = Protego.parse(case[0])
            return [robots.can_fetch(url, "stdscrape") for url in case[1]]

        race(f"`Robots`, 300 real files, {count} asked of each", cases, ours, {"Protego": protego})
