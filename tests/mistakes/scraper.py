"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ('text_of(item, ".price")', 'text_of(page.root, ".price")', "inside each item"),
    ("    require_whole(crawler)\n    return", "    return", "require_whole"),
    ('decode(reply.body, reply.headers.get("content-type", ""))', "reply.body.decode()", "use your decode"),
    (" as db, db:", " as db:", "commit"),
    (" PRIMARY KEY", "", "no copies"),
    ("Crawler(url, delay)\n    rows", "Crawler(url)\n    rows", "pass `delay` on"),
    ("url TEXT PRIMARY KEY, title TEXT", "url TEXT, title TEXT PRIMARY KEY", "The key is the address"),
    ('"li.item"', '"li"', "Not every li"),
    ("reply.status != 200", "reply.status == 404", "not the only error"),
    ("found[0]", "found[-1]", "first h1"),
    ("year INT", "year TEXT", "must be numbers"),
    ("Crawler(url, delay)\n    records", "Crawler(url, 0)\n    records", "Give the Crawler the delay"),
    ("reply.status != 200", "reply.status >= 400", "only 200 will do"),
    ("OR REPLACE", "OR IGNORE", "replace its old row"),
    (
        "        db.execute(\n",
        '        db.execute("DROP TABLE IF EXISTS films")\n        db.execute(\n',
        "site has removed",
    ),
    ('f"some pages are missing: {crawler.failed}"', '"some pages are missing"', "Name the URLs"),
]
