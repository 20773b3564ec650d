"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ("while column in grid[number]:", "while grid[number].get(column):", "even if its text is empty"),
    ("grid[number : number + down]", "grid[number : number + 1]", "Fill the slots below"),
    ('[row + [""] * (width - len(row)) for row in rows]', "rows", "Pad short rows"),
    ("if written.isdecimal() else 1", "if written else 1", "not all digits"),
    ('children(group, "tr")', 'select(group, "tr")', "Use children, not select"),
    ('urljoin(url, link.attrs["href"].strip())', 'url + link.attrs["href"]', "urljoin the page's URL"),
    ("max(slots, default=-1)", "max(slots)", "default of -1"),
    ("min(int(written), 1000)", "int(written)", "a row of 1001 slots"),
    ("suppress(ValueError)", "suppress()", "refuses the <base>"),
    ('"base[href]"', '"base"', "no href does not count"),
    (
        'not target.lower().startswith("javascript:")',
        '"javascript:" not in target.lower()',
        "only at the start",
    ),
    ("isdecimal", "isdigit", "use isdecimal"),
    ("target.lower().starts", "target.starts", "may have capitals"),
]
