"""URLs against the web platform's test set."""

from corpus import read_json

import stdscrape as ss


def test_web_platform_url_cases():
    def is_web(url):
        return (url or "").strip().lower().startswith(("http:", "https:"))

    parsed = refused = 0
    for case in read_json("conformance/url/urltestdata.json"):
        if isinstance(case, dict):
            try:
                url = ss.resolve_url(case["base"], case["input"])
            except ss.InvalidURL:
                url = None
            if is_web(case.get("href")):
                assert url == case["href"], case
                parsed += 1
            elif case.get("failure"):
                assert not is_web(url), case
                refused += url is None and (is_web(case["input"]) or is_web(case["base"]))
    assert parsed == 247
    assert refused >= 198
