"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ("opening[2].lower()", "opening[2]", "Tag names ignore case"),
    ("            position = start\n", "", "did not finish"),
    ('end = search(">", text, position)', 'end = search(">", text, opening.end())', "in quotes ends nothing"),
    ("attrs.setdefault(found[1].lower(), value)", "attrs[found[1].lower()] = value", "the first counts"),
    (
        're.sub(r"&#?\\w+;", lambda reference: unescape(reference[0]), value)',
        "unescape(value)",
        "decode only",
    ),
    ("position = end + 3", "position = end + 1", "after the three characters"),
    ('("text", text[position:end])', '("text", unescape(text[position:end]))', "not unescaped"),
    ('in "!?"', '== "!"', 'Skip "<?"'),
    (
        "name))\n        return position\n    tokens.append",
        "name))\n    else:\n        tokens.append",
        "Only a start tag",
    ),
    ("unescape(text[position:start])", "unescape(text[position:start]).strip(chr(10))", "White space"),
    ("</{name}[", "</(script|style)[", "own end tag ends"),
    (
        "attrs.setdefault(found[1].lower(), value)",
        "attrs.update({} if found[1] in attrs else {found[1].lower(): value})",
        "Lower a name before",
    ),
    ("&#?", "&", "may be numeric"),
]
