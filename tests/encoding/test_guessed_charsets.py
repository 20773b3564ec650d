"""Documents that declare no encoding, or declare it badly."""

from pathlib import Path

import pytest
from commands import run

import stdscrape as ss
from fixtures.server import Reply


def test_json_with_a_cut_character_is_still_utf8(serve):
    body = '{"title": "Crème brûlée", "teaser": "Une premi'.encode() + b'\xc3..."}'
    reply = ss.get(serve({"/": Reply(body, type="application/json")}).url)
    assert reply.json() == {"title": "Crème brûlée", "teaser": "Une premi\ufffd..."}


RUSSIAN = "Расписание трамваев изменится с первого числа."
CHINESE = "今天的天气预报和城市新闻，欢迎大家阅读"


@pytest.mark.parametrize("words", ["Müller", "It’s", "£5", RUSSIAN, CHINESE])
@pytest.mark.parametrize("damage", [b"\xc3", b"\xe2\x80", b"\xa9"])
def test_one_broken_character_spoils_only_itself(words, damage):
    assert ss.parse(f"<html lang=ru><p>{words} ".encode() + damage).text == words + " \ufffd"


@pytest.mark.parametrize(
    "words", ["café", "„groß“ und weiß…", "“CAFÉ” NESTLÉ® JOSÉ’S", "un café\xa0» à", "AMANHÃ… é", "2×½ é"]
)
def test_windows_1252_is_not_taken_for_damaged_utf8(words):
    assert ss.decode(words.encode("cp1252")).text == words


@pytest.mark.parametrize(
    ("head", "words", "codec"),
    [
        ('<meta httpequiv="ContentType" content="text/html; charset=gbk">', CHINESE, "gbk"),
        (
            "<html lang=ru><meta http-equiv=content_type content='text/html;charset=koi8-r'>",
            RUSSIAN,
            "koi8-r",
        ),
        ("<meta httpequiv=ContentType content='text/html; charset=gbk'>", CHINESE, "utf-8"),
        ("<meta name=description content='On charset=gbk'>", "café", "cp1252"),
        ('<html lang="ru">', RUSSIAN, "cp1251"),
        ("<!-- <html lang=ru> --><HTML LANG=zh_TW>", "今天的天氣預報", "big5"),
        ("<html lang=zh-Hans-HK>", CHINESE, "gbk"),
        ("<html xml:lang=ja-JP>", "図書館へ行く", "shift_jis"),
        ("<meta http-equiv=Content-Language content=cs>", "Příliš žluťoučký", "cp1250"),
        ("<html lang=fr><a lang=ru></a>", "été", "cp1252"),
    ],
)
def test_a_mistyped_declaration_or_the_language_guides_the_guess(head, words, codec):
    assert ss.parse(f"{head}<p>{words}".encode(codec)).text == words


def test_a_feeds_language_guides_the_guess():
    feed = f'<feed xml:lang="ru"><title>{RUSSIAN}</title></feed>'.encode("cp1251")
    assert ss.parse_feed(feed).title == RUSSIAN


def test_the_language_header_and_one_warning_for_a_reply(serve, caplog):
    page = Reply(RUSSIAN.encode("cp1251"), headers={"Content-Language": "ru, en"}, type="text/html")
    reply = ss.get(serve({"/": page}).url + "/?token=s3cret")
    assert ss.parse(reply).text == reply.text == RUSSIAN
    [warning] = caplog.messages
    assert "guessed windows-1251, which encoding=" in warning and "s3cret" not in warning


def test_only_a_doubtful_guess_warns(caplog):
    ss.parse("café".encode())
    ss.parse(b"caf\xe9", encoding="latin1")
    ss.parse(b"<meta charset=latin1>caf\xe9")
    assert caplog.messages == []
    ss.parse(b"caf\xe9")
    assert len(caplog.messages) == 1


@pytest.mark.parametrize("words", [["text"], ["tables"], ["records", "td", "--next", "a", "--delay", "0"]])
def test_a_command_warns_of_a_guess_once(serve, words):
    page = b"<table><tr><th>A<th>B<tr><td>caf\xe9<td>1</table>"
    Path("page.html").write_bytes(page)
    url = serve({"/": Reply(page, type="text/html")}).url
    for source in [url] if "--next" in words else [url, "page.html"]:
        assert run(words[0], source, *words[1:]).err.count("declares no encoding") == 1
        assert "no encoding" not in run(words[0], source, *words[1:], "--encoding", "latin1").err


def test_explain_knows_the_language_header(serve):
    reply = Reply("<p>Расписание".encode("cp1251"), headers={"Content-Language": "ru"}, type="text/html")
    assert "usual for the page's language" in run("explain", "charset", serve({"/": reply}).url).out
