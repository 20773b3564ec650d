"""Which declaration of an encoding counts, and what each label means."""

import pytest

import stdscrape as ss


@pytest.mark.parametrize(
    ("data", "content_type", "encoding", "reason"),
    [
        (b"\xef\xbb\xbf<meta charset=koi8-r>", "text/html; charset=gbk", "utf-8", "byte order mark"),
        (b"<meta charset=koi8-r>", 'text/html;Charset="GB2312"', "gbk", "header"),
        (b"<META CHARSET='latin1'>", "text/html", "windows-1252", "<meta>"),
        (b"<meta charset=utf-16>", None, "utf-8", "<meta>"),
        (b"<script>'<meta charset=gbk>'</script><meta charset=big5>", None, "big5", "<meta>"),
        (
            b" " * 9999 + b"<meta content='a; charset=euc-kr' http-equiv=Content-Type>",
            None,
            "euc-kr",
            "<meta>",
        ),
        (b"<meta name=x content='charset=gbk'>", None, "utf-8", "a guess"),
        (b"<?xml version='1.0' encoding='sjis'?><a><meta charset='gbk'/></a>", None, "shift_jis", "XML"),
        (b"<rss><![CDATA[<meta charset=gbk>]]></rss>", None, "utf-8", "a guess"),
        (b"<meta charset=MacCyrillic>", None, "x-mac-cyrillic", "<meta>"),
        (b"<meta charset=gbk>", "text/html; charset=utf_8", "gbk", "<meta>"),
        (b"caf\xe9", "text/html; charset=utf-7", "windows-1252", "a guess"),
    ],
)
def test_the_strongest_clue_decides(data, content_type, encoding, reason):
    decoded = ss.decode(data, content_type=content_type)
    assert decoded.encoding == encoding
    assert reason in decoded.reason


@pytest.mark.parametrize(
    ("data", "label", "text"),
    [
        (b"\x80\x81", "latin-1", "€\x81"),
        (b"\xef\xbb\xbfa", "utf-8-sig", "a"),
        (b"\x87\x40", "cp932", "①"),
        (b"\xad\xa1\xa4\xa2", "euc-jp", "①あ"),
        (b'\x1b$B-!$"\x1b(Ba', "iso-2022-jp", "①あa"),
        (b"\x80\xb2\xe8", "gbk", "€茶"),
        (b"\xa3\xe1", "big5", "€"),
        (b"\x82<b>", "shift_jis", "\ufffd<b>"),
    ],
)
def test_the_callers_encoding_wins_and_has_the_webs_meaning(data, label, text):
    assert ss.decode(data, content_type="text/html; charset=koi8-r", encoding=label).text == text


@pytest.mark.parametrize("label", ["klingon", "hex", "utf-7", "idna", "a\0"])
def test_an_unknown_encoding_is_refused(label):
    with pytest.raises(ss.ParseError, match="unknown encoding"):
        ss.decode(b"a", encoding=label)
