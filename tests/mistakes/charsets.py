"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ("return WEB_CODECS.get(name, name)", "return name", "means cp1252"),
    ("body[len(mark) :]", "body", "cut it off"),
    (
        "codec_for(charset_in(content_type)) or codec_for(declared_label(body))",
        "codec_for(declared_label(body)) or codec_for(charset_in(content_type))",
        "The header beats",
    ),
    ('return body.decode(codec, "replace")', "return body.decode(codec)", "One bad byte"),
    ('body.decode("utf-8")', 'body.decode("utf-8", "replace")', 'without "replace"'),
    ("codec_for(declared_label(body))", "declared_label(body)", "through codec_for too"),
    ("<!--.*?-->", "<!--.*-->", "first `-->`"),
    ("encoding=[\"']", 'encoding=["]', "single quotes"),
    ('.decode(codec, "replace")\n    codec', ".decode(codec)\n    codec", "After a byte order mark"),
    ("body[:1024]", "body[:512]", "first 1024"),
    ('"cp1252", "replace"', '"cp1252"', "lacks a few bytes"),
    ("body.startswith(mark)", "mark in body", "very start"),
    ('re.match(r"""<\\?xml', 're.search(r"""<\\?xml', "only at the very start"),
    ("[:1024]", "", "no further than"),
]
