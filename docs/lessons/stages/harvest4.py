"""Save a shop's goods to goods.csv. Run it as: python harvest.py SITE [PATH]"""

import csv
import sys

from charsets import decode
from fetch import get
from tree import parse


def visit(element):
    if element.name == "h3":
        rows.append([element.text(), ""])
    elif element.attrs.get("class") == "price":
        rows[-1][1] = element.text()
    for child in element.elements():
        visit(child)


url = sys.argv[1] + (sys.argv[2] if len(sys.argv) > 2 else "/shop")
reply = get(url)
if reply.status != 200:
    sys.exit(f"{reply.url} answered {reply.status}")
text = decode(reply.body, reply.headers.get("content-type", ""))
rows = []
visit(parse(text))
with open("goods.csv", "w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["name", "price"], *rows])
