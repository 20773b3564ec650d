"""Chapter 2: `decode`, beside `ss.decode`."""

import stdscrape as ss

from . import Case, Step

TEA = "чай".encode("cp1251")
META = b"<meta charset=windows-1251>"
LATE_XML = '<p><?xml version="1.0" encoding="koi8-r"?>é'.encode()
XML_AND_META = b'<?xml version="1.0" encoding="koi8-r"?>' + META + TEA
LATE_META = b" " * 1024 + META + "é".encode()


def our_text(body, content_type):
    """A browser reads cp1252's unused byte 0x81 as a control character. Python replaces it."""
    if body == XML_AND_META:  # in the chapter, <meta> wins
        return body.decode("cp1251")
    if body in (LATE_XML, LATE_META):  # the chapter accepts no label that comes this late
        return body.decode()
    return ss.decode(body, content_type=content_type).text.replace("\x81", "\ufffd")


def step(title, *cases):
    return Step(
        title,
        "decode({!r}, {!r})",
        lambda charsets, body, content_type: charsets.decode(body, content_type),
        our_text,
        list(cases),
    )


def labelled(body, label, hint):
    return Case(body, f"text/html; charset={label}", hint=hint)


STEPS = [
    step(
        "the header's charset",
        labelled("é".encode(), "utf-8", "Find the label with charset_in, and pass it to body.decode."),
        labelled(TEA, "windows-1251", "Use the header's label. It may hold digits and hyphens."),
        labelled(TEA, '"windows-1251"', "The label may be in quotes, which are not part of it."),
        Case(TEA, "text/html; Charset=windows-1251", hint="`charset` may be in any case: re.IGNORECASE."),
        labelled(TEA, "windows-1251; x=y", "The label ends at the semicolon."),
        labelled(b"\x93\x8c", "shift_jis", "A label may hold an underscore."),
        labelled(b"a\xffb", "utf-8", 'One bad byte must not lose the page: decode with "replace".'),
    ),
    step(
        "labels as a browser reads them",
        labelled(b"\x80", "iso-8859-1", "On the web this label means cp1252. Look it up in WEB_CODECS."),
        labelled(
            b"\x80", "latin1", "A table has many labels. codecs.lookup(label).name gives the usual one."
        ),
        labelled(b"\x87\x40", "Shift_JIS", "On the web this label means cp932. Look it up in WEB_CODECS."),
        labelled(b"a", "nonsense", "An unknown label counts as none: catch LookupError, and use UTF-8."),
        labelled(b"61", "hex", 'Python has codecs that are not charsets. Try b"a".decode(name, "replace").'),
    ),
    step(
        "what the page says of itself",
        Case(META + TEA, "", hint="With no label in the header, use declared_label."),
        Case(META.upper() + TEA, "", hint="Tags may be in capitals: re.IGNORECASE."),
        Case(b"<meta charset='windows-1251'>" + TEA, "", hint="The quote may be of either kind."),
        Case(b"<meta charset = windows-1251>" + TEA, "", hint="There may be spaces around the `=`."),
        Case(b"<meta charset=Shift_JIS>\x87\x40", "", hint="The page's label goes through codec_for too."),
        Case(b"<meta name=a>" + META + TEA, "", hint="Look at every <meta>, not only the first."),
        Case(
            b'<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">' + TEA,
            "",
            hint="This older form also holds `charset=`, so give the whole tag to charset_in.",
        ),
        Case("<a charset=koi8-r>é".encode(), "", hint="Only a <meta> tag counts, and no other tag."),
        Case(b" " * 900 + META + TEA, "", hint="Look at all of the first 1024 bytes."),
        Case(LATE_META, "", hint="Look no further than the first 1024 bytes."),
        Case(XML_AND_META, "", hint="Use the <?xml label only if no <meta> has one."),
        Case(META + b"<meta charset=koi8-r>" + TEA, "", hint="Of two labels, the first counts."),
        Case("charset=koi8-r é".encode(), "", hint="Only a `charset=` inside a <meta> tag counts."),
        Case(b"<!--\n<meta charset=koi8-r>-->" + META + TEA, "", hint="Take comments out first (re.DOTALL)."),
        Case(b"<!---->" + META + b"<!---->" + TEA, "", hint="A comment ends at the first `-->`: use `.*?`."),
        Case(b'<?xml version="1.0" encoding="windows-1251"?>' + TEA, "", hint="XML says `encoding=`."),
        Case(b"<?xml version='1.0' encoding='cp1251'?>" + TEA, "", hint="XML allows single quotes too."),
        Case(
            LATE_XML,
            "",
            hint="<?xml counts only at the very start: use re.match.",
        ),
    ),
    step(
        "which clue wins",
        labelled(META + "é".encode(), "utf-8", "The header beats the <meta> tag."),
        labelled(META + TEA, "nonsense", "If the header's label is unknown, go on to the <meta> tag."),
        Case(b"\xef\xbb\xbfa", "", hint="The byte order mark is not part of the text: cut it off."),
        Case(b"\xff\xfea\x00", "", hint="Try each of BYTE_ORDER_MARKS. They differ in length."),
        Case(b"\xfe\xff\x00a", "", hint="UTF-16 has two byte orders, each with its own mark."),
        Case(b"a\xef\xbb\xbfb", "", hint="A byte order mark counts only at the very start."),
        Case(b"\xef\xbb\xbf\xff", "", hint='After a byte order mark, too, decode with "replace".'),
        labelled(b"\xef\xbb\xbf\xc3\xa9", "latin1", "A byte order mark beats even the header."),
    ),
    step(
        "no clue at all",
        Case(b"", "", hint="An empty body is an empty text."),
        Case("é".encode(), "text/html", hint="Try UTF-8 first."),
        Case(b"caf\xe9 \x80", "text/html", hint='Try UTF-8 without "replace". If that raises, use cp1252.'),
        Case(b"\xe9\x81", "", hint='cp1252 lacks a few bytes, so it needs "replace" too.'),
    ),
]
