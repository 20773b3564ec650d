"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    (" or reply.status >= 500", "", "5xx forbids"),
    ('urljoin(url, "/robots.txt")', 'url + "/robots.txt"', "top of the site"),
    (" and pattern and ", ' and (pattern := pattern or "/") and ', "empty pattern"),
    ("max(found)[1]", "found[:2][-1][1]", "not the first"),
    ('.replace("?", "[?]")', "", "only a ?"),
    ("float(value)", "int(value)", "use float"),
    ('"utf-8-sig", "replace"', '"utf-8-sig"', "One bad byte"),
    ('.lower(), groups.get("*", []))', '.lower()) or groups.get("*", [])', "even if it is empty"),
    ("delay = float(value)", "return float(value)", "the last counts"),
    ('(parts.path or "/")', "parts.path", "empty path"),
    (">= 500", "> 500", "500 itself"),
    ('[0].partition(":")', '[0].rpartition(":")', "first colon"),
    (' if reply.status < 300 else ""', "", "error page"),
    ("unquote(pattern)", "pattern", "unquote it too"),
    ("len(pattern), field", "len(unquote(pattern)), field", "as written"),
    ("re.fullmatch(", "re.match(", "at most one point"),
    ("has_rules = True", 'has_rules = has_rules or field != "crawl-delay"', "counts as a rule"),
]
