"""Whole jobs over many pages, as whole processes: the README's job, detail pages, and many hosts."""

import asyncio
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from harness import job, race
from processes import nginx, python

PARSEL = """
import sys, openpyxl, parsel, requests
from urllib.parse import urljoin
book, url = openpyxl.Workbook(), sys.argv[1]
book.active.append(["title", "link", "image", "price", "stock"])
with requests.Session() as session:
    while url:
        page = parsel.Selector(session.get(url).content.decode())
        for item in page.css("li.item"):
            link, image = (urljoin(url, item.css(css).get()) for css in ("h3 a::attr(href)", "img::attr(src)"))
            price = float(item.css(".price::text").get().lstrip("£"))
            book.active.append([item.css("h3 a::text").get(), link, image, price, item.css(".stock::text").get()])
        onward = page.css("a.next::attr(href)").get()
        url = onward and urljoin(url, onward)
assert book.active.max_row == 6001
book.save(sys.argv[2])
"""
SCRAPY = """
import sys, scrapy, scrapy.crawler
class Spider(scrapy.Spider):
    name, start_urls = "bench", sys.argv[2:]
    def parse(self, response):
        if "/goods/" in response.url:
            yield from self.detail(response, {"source": response.url})
        for item in response.css("li.item"):
            row = {"name": item.css("h3 a::text").get()}
            yield response.follow(item.css("a")[0], self.detail, cb_kwargs={"row": row})
        yield from response.follow_all(css="a.next")
    def detail(self, response, row):
        yield {**row, "sku": response.css(".sku::text").get()}
    async def start(self):
        for url in self.start_urls:  # Scrapy counts hosts without their ports, unless it is told
            yield scrapy.Request(url, meta={"download_slot": url.split("/")[2]} if len(self.start_urls) > 1 else {})
process = scrapy.crawler.CrawlerProcess({
    "LOG_ENABLED": False, "WARN_ON_GENERATOR_RETURN_VALUE": False, "ROBOTSTXT_OBEY": True, "TELNETCONSOLE_ENABLED": False, "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS": 8, "CONCURRENT_REQUESTS_PER_DOMAIN": 4, "FEEDS": {sys.argv[1]: {"format": "csv", "overwrite": True}},
})
process.crawl(Spider)
process.start()
"""
OUR_SCRAPE = (
    "import sys, stdscrape as ss; ss.save(ss.typed(ss.scrape(sys.argv[1], next=True, delay=0)), sys.argv[2])"
)


def framed(main):
    menu = "".join(f'<li><a href="/department/{n}">Department {n}</a></li>' for n in range(80))
    return f"""<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Shop</title>
<link rel="stylesheet" href="/site.css"></head><body><header><nav class="menu"><ul>{menu}</ul></nav></header>
<main>{main}</main><footer><p>Open Monday to Saturday.</p></footer></body></html>"""


def shop_page(number, last):
    items = "".join(
        f'<li class="item"><img src="/pictures/{n}.jpg" alt=""><h3><a href="/goods/{n}">Teapot number {n}</a></h3>'
        f'<span class="price">£{n % 90 + 5}.50</span> <span class="stock">{n % 17} in stock</span></li>\n'
        for n in range(40 * number - 40, 40 * number)
    )
    onward = f'<a class="next" href="/shop/page/{number + 1}">Next</a>' * (number < last)
    return framed(f'<h1>Teapots</h1><ul class="goods">{items}</ul><div class="pager">{onward}</div>')


def slow_page(path):
    number = int(path.rpartition("/")[2]) if path[-1].isdigit() else 0
    if path.startswith("/goods/"):
        return framed(f'<h1>Teapot number {number}</h1><p class="sku">TP-{number}</p>')
    return shop_page(number, 3) if number else ""


@contextmanager
def slow_hosts(count, latency=0.05):
    """Servers on loopback, each of which takes this long over every reply."""

    async def answer(reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                body = slow_page(head.split()[1].decode()).encode()
                await asyncio.sleep(latency)
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b"
                    % (len(body), body)
                )
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    loop = asyncio.new_event_loop()
    servers = [loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0)) for _ in range(count)]
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}" for server in servers]
    loop.call_soon_threadsafe(loop.stop)


def records(*words):
    python("-m", "stdscrape", "records", *words, "--delay", "0")


@job
def scrape_job():
    with nginx() as (url, folder):
        (folder / "shop/page").mkdir(parents=True)
        for number in range(1, 151):
            (folder / f"shop/page/{number}").write_text(shop_page(number, 150), "utf-8")
        out = folder / "out.xlsx"
        named = ["li.item", "title=h3", "link=a@href", "image=img@src", "price=.price", "stock=.stock"]
        peers = {
            "requests + parsel + openpyxl": lambda start: python("-c", PARSEL, start, folder / "peer.xlsx"),
            "ours from Python": lambda start: python("-c", OUR_SCRAPE, start, out),
            "ours with selectors": lambda start: records(start, *named, "--next", "a.next", "-o", out),
        }
        label = "`records --next -o out.xlsx`, no selectors, 150 pages of 40 rows"
        race(label, [url + "/shop/page/1"], lambda start: records(start, "--next", "-o", out), peers)


@job
def latency_job():
    with slow_hosts(8) as hosts, tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.csv")

        def expecting(count, run):
            def checked(urls):
                run(urls)
                assert out.read_text("utf-8").count("TP-") == count, run

            return checked

        def scrapy(urls):
            python("-c", SCRAPY, out, *urls)

        def with_details(urls):
            records(
                *urls,
                "li.item",
                "name=h3",
                "--next",
                "a.next",
                "--detail",
                "a",
                "--field",
                "sku=.sku",
                "-o",
                out,
            )

        first_page = [hosts[0] + "/shop/page/1"]
        label = "`records --detail`, 120 detail pages, 50 ms replies"
        race(label, [first_page], expecting(120, with_details), {"Scrapy": expecting(120, scrapy)}, 3)
        urls = [f"{host}/goods/{n}" for host in hosts for n in range(12)]
        ours = expecting(96, lambda urls: records(*urls, "main", "sku=.sku", "-o", out))
        race(
            "`records`, 96 URLs on 8 hosts, 50 ms replies", [urls], ours, {"Scrapy": expecting(96, scrapy)}, 3
        )
