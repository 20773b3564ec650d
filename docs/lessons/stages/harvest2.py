"""Save a shop's goods to goods.csv. Run it as: python harvest.py SITE [PATH]"""

import csv
import sys
from html.parser import HTMLParser

from charsets import decode
from fetch import get


class Goods(HTMLParser):
    column = None  # where the next text belongs: 0 for a name, 1 for a price

    def handle_starttag(self, tag, attrs):
        if tag == "h3":
            rows.append(["", ""])
            self.column = 0
        elif dict(attrs).get("class") == "price":
            self.column = 1

    def handle_data(self, data):
        if self.column is not None:
            rows[-1][self.column] = data
            self.column = None


url = sys.argv[1] + (sys.argv[2] if len(sys.argv) > 2 else "/shop")
reply = get(url)
if reply.status != 200:
    sys.exit(f"{reply.url} answered {reply.status}")
text = decode(reply.body, reply.headers.get("content-type", ""))
rows = []
Goods().feed(text)
with open("goods.csv", "w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["name", "price"], *rows])
