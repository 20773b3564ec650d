"""Each command as a user runs it: its output, its help, and its errors."""

from pathlib import Path

import pytest
from commands import run

from stdscrape.cli.command import COMMAND_NAMES


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tables {}/chart", "Rank,Title,Year,Rating\n1,Salt Road,2023,8.9\n"),
        ("tables {}/times --format markdown", "| Friday | 21:00 | 21:15 |\n"),
        ("tables {}/times -f tsv --header-rows 0", "column 1\tcolumn 2\tcolumn 3\nShow times\t"),
        ("links {}/messy -f jsonl", '{"url": "{}/chart", "text": "Chart", "rel": ""}\n'),
        ("images {}/title/salt_road", "{}/posters/salt_road.jpg,Poster,\n"),
        ("text {}/tokyo", "東京の映画館\n①番スクリーン\n"),
        ("text {}/year/2023 --markdown --select ul", "- [Salt Road]({}/title/salt_road)\n"),
        ("select {}/shop a.next --attr href", "href\n{}/shop?page=2\n"),
        ("select {}/shop em --html --param page=1", "html\n<em>sold out</em>\n"),
        ("select --xpath {}/weather.xml count(//lowC)", "value\n2\n"),
        ("records {}/shop li.item n=h3 p=[.price] --next a.next --delay 0", 'Gift card,"[""20.00""]"\n'),
        ("records {}/shop //li n=./h3 --page-param page --delay 0", "Enamel mug\nGift card\n"),
        ("where {}/shop teapot", "#goods > li.item > h3 > a,3,Blue teapot\n"),
        ("where {}/chart 2025", "tbody > tr > td:nth-of-type(3),6,2025\n"),
        ("forms {}/login", "0,POST,{}/login,token,t-81\n"),
        ("meta {}/", "feeds,{}/feed.rss\n"),
        ("meta {}/app --scripts -f json", '{"SHOWS": {"today": [{"title": "Salt Road"'),
        ("get {}/api/films --path films --next --delay 0", "slow_comet,Slow Comet,2025,7.5\n"),
        ("feed {}/", "2023-05-01T09:00:00+00:00,Salt Road,"),
        ("feed {}/feed.json --full -f jsonl", '"enclosures": []'),
        ("sitemap {} --delay 0", "{}/title/slow_comet,2025-05-01T00:00:00+00:00\n"),
        ("robots {}/staff/rota", "disallowed,line 2: Disallow: /staff/,0.05\n"),
        ("crawl {}/year/ --follow /year/ --delay 0", "url,status,title\n{}/year/,200,Films by year\n"),
        (
            "crawl {}/year/ --follow /year/ --match /title/ --field n=h1 --delay 0",
            "{}/title/slow_comet,Slow Comet\n",
        ),
    ],
)
def test_each_command_gives_its_output_in_an_ascii_locale(cli, site, line, expected):
    done = cli(*line.replace("{}", site.url).split(), LC_ALL="C", PYTHONIOENCODING="ascii")
    assert done.returncode == 0, done.err
    assert expected.replace("{}", site.url) in done.out


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("tables missing.html", 1, "missing.html: No such file"),
        ("tables example.org/a", 1, "https://example.org/a"),
        ("tables doc.pdf", 1, "a PDF"),
        ("tables {}/nope", 1, "404"),
        ("tables {}/shop", 1, "no table"),
        ("tables {}/chart --index 3", 1, "from 0 to 0"),
        ("tables {}/chart --encoding klingon", 2, "unknown encoding"),
        ("tables {}/chart --format xml", 2, "no format"),
        ("tables doc.pdf -o ./doc.pdf -f csv", 2, "would overwrite"),
        ("tables", 2, "usage"),
        ("tabels x", 2, "no command"),
        ("select {}/shop a[", 2, "<HERE>"),
        ("records {}/shop name=h3", 2, "rows is missing"),
        ("get {}/shop --format csv", 1, "HTML"),
        ("get {}/api/films --format csv", 1, "--path films"),
        ("get {}/ --header s3cret", 2, "NAME:VALUE"),
        ("feed {}/shop", 1, "advertises no feed"),
        ("sitemap {}/ --param oops", 2, "--param"),
        ("crawl {}/ --state a.db -o a.db", 2, "would overwrite"),
        ("get {}/ --ca-file doc.pdf -o doc.pdf", 2, "would overwrite"),
        ("links doc.pdf --cookies c.csv -o c.csv", 2, "would overwrite"),
        ("crawl {}/ --follow (", 2, "regular expression"),
    ],
)
def test_an_error_is_one_line(site, line, status, cause):
    Path("doc.pdf").write_bytes(b"%PDF-1.4")
    done = run(*line.replace("{}", site.url).split())
    assert (done.returncode, done.out, done.err.count("\n")) == (status, "", 1)
    assert cause in done.err and "s3cret" not in done.err


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_help_has_an_example(name):
    assert f"example:\n  stdscrape {name} " in run(name, "--help").out


def test_help_takes_a_commands_name(cli):
    assert cli("help", "records").out == cli("records", "--help").out
    assert "did you mean records?" in cli("help", "record").err


def test_where_sees_a_whole_grid():
    row = "<div class=row><div class=card><h3>{}</h3></div><div class=card><h3>x</h3></div></div>"
    assert (
        "div.row > div.card > h3,4,"
        in run("where", "-", "Tea", stdin=row.format("Tea") + row.format("y")).out
    )


def test_feed_repairs_and_an_advertised_feed_elsewhere(serve):
    other = serve({"/": "<rss><channel><item><title>a & b</title></item></channel></rss>"})
    home = serve({"/": f"<link rel=alternate type=application/rss+xml href={other.url}>"})
    done = run("feed", home.url, "--auth", "t")
    assert "a & b" in done.out and "repaired: escaped a bare &" in done.err
    assert "Authorization" not in other.requests[0].headers


@pytest.mark.parametrize("path, feed", [("/tag/tea/", "tea"), ("/tag/tea/a-post/", "all")])
def test_a_tags_page_gives_the_tags_feed(serve, path, feed):
    head = "".join(
        f"<link rel=alternate type=application/rss+xml href={url}>" for url in ("/feed/", path + "feed/")
    )
    rss = "<rss><channel><item><title>{}</title></item></channel></rss>"
    server = serve({path: f"<html>{head}", "/feed/": rss.format("all"), path + "feed/": rss.format("tea")})
    assert f",{feed}," in run("feed", server.url + path).out
