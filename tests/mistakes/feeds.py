"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ('item.findtext(name, "").strip()', "item.findtext(name).strip()", "A missing field is None"),
    ("text = text.lstrip()", "pass", "nothing before <?xml"),
    ('root.findall(ATOM + "entry")', 'root.findall("entry")', "ATOM before every name"),
    ('pages[0].get("href")', "pages[0].text", "not its text"),
    ('link.get("rel", "alternate") == "alternate"', "True", "another rel"),
    ('"".join(script.children)', "script.text()", "squeezes spaces"),
    ("'script[type=\"application/ld+json\"]'", '"script[type=application/ld+json]"', "type in quotes"),
    ("pages[0]", "pages[-1]", "take the first"),
    ("item.findtext(name,", 'item.findtext(".//" + name,', "child of the item"),
    ('findall(ATOM + "entry")', 'findall(ATOM + "entry")[:1]', "every entry"),
    ('item.findtext(name, "").strip()', '" ".join(item.findtext(name, "").split())', "only the ends"),
    (
        'values.append(json.loads("".join(script.children)))',
        'value = json.loads("".join(script.children))\n            values += value if isinstance(value, list) else [value]',
        "even if that is a list",
    ),
    ('"".join(script.children)', "script.children[0]", "An empty script"),
]
