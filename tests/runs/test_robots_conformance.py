"""robots.txt against Google's test set."""

from corpus import read_json

import stdscrape as ss


def test_googles_cases():
    misses, count = [], 0
    for case in read_json("conformance/robots/spec/cases.json"):
        robots = ss.Robots(case["robotstxt_latin1"].encode("latin-1"))
        for check in case["expectations"]:
            if not check["google_specific"]:
                count += 1
                if robots.can_fetch(check["useragent"], check["url"]) != check["allowed"]:
                    misses.append((check["useragent"], check["url"].split("/", 3)[3]))
    assert count == 378
    assert misses == [
        # RFC 9309, 2.2.2: a URL and a rule are compared after both are percent-encoded alike.
        ("FooBot", "foo/bar/ツ"),
        ("FooBot", "foo/bar/ツ"),
        ("FooBot", "foo/bar/baz"),
        # 2.2.2: /robots.txt is always allowed.
        ("asdfbot", "robots.txt"),
        ("BarBot", "robots.txt"),
        # 2.2.1: a group is for the crawler that it names. Google reads "AB42bot" as "AB".
        ("AB42bot", "foo/bar"),
        ("AB42bot", ""),
        ("AB", ""),
        ("AB", "robots.txt"),
        ("XYZ", "robots.txt"),
    ]
