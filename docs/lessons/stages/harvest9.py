"""Save every page of the shop. Run it as `python harvest.py http://127.0.0.1:8000`."""

import csv
import sys
import time

from charsets import decode
from crawler import Crawler
from css import select
from feeds import read_feed
from fetch import USER_AGENT, get
from robots import read_robots
from tables import links, table_rows
from tree import parse

site = sys.argv[1].rstrip("/")
rules = read_robots(site)


def read(url):
    if not rules.can_fetch(USER_AGENT, url):
        sys.exit(f"{url}: robots.txt forbids it, or could not be read")
    time.sleep(rules.crawl_delay(USER_AGENT) or 1)
    reply = get(url)
    if reply.status != 200:
        sys.exit(f"{url}: status {reply.status}")
    return decode(reply.body, reply.headers.get("content-type", ""))


def save(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


goods = [["name", "price", "url"]]
crawler = Crawler(site + "/shop", delay=0.1)  # short, as the practice site is our own
for page in crawler.paginate("a.next"):
    for item in select(page.root, "li.item"):
        prices = select(item, ".price")
        price = prices[0].text() if prices else ""
        goods.append([select(item, "h3")[0].text(), price, links(item, page.url)[0]])
if crawler.failed:
    sys.exit(f"some pages are missing: {crawler.failed}")
save("goods.csv", goods)
save("times.csv", table_rows(select(parse(read(site + "/times")), "table")[0]))
news = read_feed(read(site + "/feed.rss"))
columns = ["title", "link", "published"]
save("news.csv", [columns] + [[item[column] for column in columns] for item in news])
