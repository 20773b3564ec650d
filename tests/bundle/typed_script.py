"""A script that `make lint` checks with mypy, beside the library that is bundled for it."""

import stdscrape as ss


def main(site: str) -> int:
    page: ss.Response = ss.get(site + "/shop")
    count = ss.save(ss.records(page, "li.item", {"name": "h3"}), "first.csv")
    return count + ss.save(ss.scrape(site + "/shop", "li.item", {"name": "h3"}, next="a.next"), "all.csv")
