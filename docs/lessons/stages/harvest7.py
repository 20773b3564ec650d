"""Save goods, times and news. Run it as `python harvest.py http://127.0.0.1:8000`."""

import csv
import sys

from charsets import decode
from css import select
from feeds import read_feed
from fetch import get
from tables import links, table_rows
from tree import parse

site = sys.argv[1].rstrip("/")


def read(url):
    reply = get(url)
    if reply.status != 200:
        sys.exit(f"{url}: status {reply.status}")
    return decode(reply.body, reply.headers.get("content-type", ""))


def save(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


goods = [["name", "price", "url"]]
for item in select(parse(read(site + "/shop")), "li.item"):
    prices = select(item, ".price")
    price = prices[0].text() if prices else ""
    goods.append([select(item, "h3")[0].text(), price, links(item, site + "/shop")[0]])
save("goods.csv", goods)
save("times.csv", table_rows(select(parse(read(site + "/times")), "table")[0]))
news = read_feed(read(site + "/feed.rss"))
columns = ["title", "link", "published"]
save("news.csv", [columns] + [[item[column] for column in columns] for item in news])
