"""Keep the shop and the films up to date. Run it as `python harvest.py http://127.0.0.1:8000`."""

import csv
import sys

from scraper import goods, save_films

site = sys.argv[1].rstrip("/")
delay = 0.1  # short, as the practice site is our own

records = goods(site + "/shop", delay)  # first, so that a failure leaves the old file alone
with open("goods.csv", "w", newline="", encoding="utf-8") as file:
    writer = csv.DictWriter(file, ["name", "price"])
    writer.writeheader()
    writer.writerows(records)
save_films(site + "/year/", "films.db", delay)
