"""Save a shop's goods to goods.csv. Run it as: python harvest.py SITE [PATH]"""

import csv
import sys

from charsets import decode
from css import select
from fetch import get
from tree import parse


def field(item, selector):
    found = select(item, selector)
    return found[0].text() if found else ""


url = sys.argv[1] + (sys.argv[2] if len(sys.argv) > 2 else "/shop")
reply = get(url)
if reply.status != 200:
    sys.exit(f"{reply.url} answered {reply.status}")
text = decode(reply.body, reply.headers.get("content-type", ""))
rows = [[field(item, "h3"), field(item, ".price")] for item in select(parse(text), "#goods > .item")]
with open("goods.csv", "w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["name", "price"], *rows])
