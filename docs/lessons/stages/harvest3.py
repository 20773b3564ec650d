"""Save a shop's goods to goods.csv. Run it as: python harvest.py SITE [PATH]"""

import csv
import sys

from charsets import decode
from fetch import get
from tokens import tokenize

url = sys.argv[1] + (sys.argv[2] if len(sys.argv) > 2 else "/shop")
reply = get(url)
if reply.status != 200:
    sys.exit(f"{reply.url} answered {reply.status}")
text = decode(reply.body, reply.headers.get("content-type", ""))
rows = []
column = None  # where the next text belongs: 0 for a name, 1 for a price
for token in tokenize(text):
    if token[:2] == ("start", "h3"):
        rows.append(["", ""])
        column = 0
    elif token[0] == "start" and token[2].get("class") == "price":
        column = 1
    elif token[0] == "text" and column is not None:
        rows[-1][column] = token[1]
        column = None
with open("goods.csv", "w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["name", "price"], *rows])
