"""The command line, run as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND

from fixtures.server import Reply, redirect
from stdscrape.cli.main import main

COMMANDS = (
    "get tables links images text select records where forms meta feed sitemap robots crawl explain".split()
)
TWO_TABLES = "<table><tr><th>S<tr><td>s</table><table><caption>Big</caption><tr><th>名前<th>B<tr><td>é<td>=A1<tr><td>abcde<td>-5"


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
def test_commands(cli, site, line, expected):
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
def test_an_error_is_one_line(cli, site, line, status, cause):
    Path("doc.pdf").write_bytes(b"%PDF-1.4")
    done = cli(*line.replace("{}", site.url).split())
    assert (done.returncode, done.out, done.err.count("\n")) == (status, "", 1)
    assert cause in done.err and "s3cret" not in done.err


def test_text_knows_every_name_of_a_format(cli):
    cli("text", "-", "-o", "t.ndjson", stdin="<p>Tea")
    cli("text", "-", "-o", "t.sqlite3", stdin="<p>Tea")
    assert json.loads(Path("t.ndjson").read_text()) == {"text": "Tea"}
    assert Path("t.sqlite3").read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(cli, name):
    assert f"example:\n  stdscrape {name} " in cli(name, "--help").out


def test_help_takes_a_commands_name(cli):
    assert cli("help", "records").out == cli("records", "--help").out
    assert "did you mean records?" in cli("help", "record").err


def test_a_pipe_gets_the_largest_table(cli):
    done = cli("tables", "-", stdin=TWO_TABLES)
    assert done.out == "名前,B\né,'=A1\nabcde,-5\n"
    assert "--index 1" in done.err and "before 1 cell" in done.err
    assert "é,=A1" in cli("tables", "-", "--no-escape-formulas", stdin=TWO_TABLES).out
    assert json.loads(cli("tables", "-", "--index", "0", "-f", "json", stdin=TWO_TABLES).out) == [{"S": "s"}]


def test_a_terminal_gets_previews_and_aligned_columns(terminal):
    Path("p.html").write_text(TWO_TABLES, "utf-8")
    shown = terminal("tables", "p.html")
    assert "[0] 1 row, 1 column\n" in shown and "[1] Big (2 rows, 2 columns)\n" in shown
    assert terminal("tables", "p.html", "-m", "Big") == "名前   B\n-----  ---\né      =A1\nabcde  -5\n"


@pytest.mark.parametrize(
    "line", ["get", "text", "tables", "tables -f csv", "tables -f json", "tables -f markdown", "meta"]
)
def test_control_characters_never_reach_the_terminal(terminal, line):
    Path("p.html").write_text("<title>\x1b[2J</title><table><td>a\x1b]52;\x07\x9b&#13;b", "utf-8")
    shown = terminal(*line.split(), "p.html")
    assert "\ufffd" in shown or "\\u001b" in shown
    assert not set(shown) & set("\x1b\x07\x9b\r")


def test_a_closed_pipe_is_quiet():
    Path("p.html").write_text("<a href=x>y</a>" * 50_000)
    with subprocess.Popen(
        [*COMMAND, "links", "p.html"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_guessed_encoding_is_named(cli):
    page = "<p>чай".encode("cp1251")
    assert "guessed windows-1252, which encoding= (--encoding)" in cli("text", "-", stdin=page).err
    done = cli("text", "-", "--encoding", "windows-1251", stdin=page)
    assert (done.out, done.err) == ("чай\n", "")


def test_accents_in_an_ascii_locale(cli):
    Path("é.html").write_text("<p>thé<p>x", "utf-8")
    done = cli("select", "é.html", "p:contains('é')", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.out == "text\nthé\n"


def test_an_empty_source_is_named(cli):
    assert "it is empty" in cli("tables", "-").err


def test_get(cli, serve):
    server = serve({"/": b"\x89PNG\r\n\x1b"})
    assert (
        cli("get", server.url, "--data", "a=é &", "-H", "X-A: b", "--auth", "t").stdout == b"\x89PNG\r\n\x1b"
    )
    sent = server.requests[0]
    assert (sent.body, sent.headers["X-A"], sent.headers["Authorization"]) == (
        b"a=%C3%A9+%26",
        "b",
        "Bearer t",
    )
    cli("get", server.url, "-o", "a.png")
    cli("get", server.url, "--cache", "c")
    assert (
        Path("a.png").read_bytes()
        == cli("get", server.url, "--cache", "c", "--offline").stdout
        == b"\x89PNG\r\n\x1b"
    )
    assert len(server.requests) == 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_many_sources(cli, site, jobs):
    Path("-é b.html").write_text("<h1>File</h1>")
    done = cli("select", "--jobs", jobs, "--", "-é b.html", "gone.html", site.url + "/shop", "h1")
    assert done.out == f"source,text\n'-é b.html,File\n{site.url}/shop,Shop\n"
    assert done.returncode == 1 and "gone.html" in done.err


def test_an_existing_file_outlasts_a_failure(cli, serve):
    server = serve({"/": "<li>a<a rel=next href=/2>", "/2": Reply(status=500)})
    Path("f.csv").write_text("old")
    for words in (
        ["records", server.url, "li", "--next"],
        ["tables", server.url],
        ["crawl", server.url + "/2"],
    ):
        done = cli(*words, "--delay", "0", "-o", "f.csv")
        assert (done.returncode, Path("f.csv").read_text()) == (1, "old")
        assert "left as it was" in done.err


def test_a_crawl_with_a_dead_link_is_whole(cli, serve):
    server = serve({"/": "<title>t</title><a href=/gone>"})
    done = cli("crawl", server.url, "--delay", "0", "-o", "f.json")
    assert done.returncode == 0 and "/gone: gone: HTTP 404" in done.err
    assert json.loads(Path("f.json").read_text()) == [{"url": server.url + "/", "status": 200, "title": "t"}]


def test_feed_repairs_and_an_advertised_feed_elsewhere(cli, serve):
    other = serve({"/": "<rss><channel><item><title>a & b</title></item></channel></rss>"})
    home = serve({"/": f"<link rel=alternate type=application/rss+xml href={other.url}>"})
    done = cli("feed", home.url, "--auth", "t")
    assert "a & b" in done.out and "repaired: escaped a bare &" in done.err
    assert "Authorization" not in other.requests[0].headers


def test_jobs_reads_pages_that_were_parsed_as_they_were_fetched(cli, serve):
    page = "<meta http-equiv=refresh content=600><input type=password><h1>Tea</h1>" + "<p>Words." * 900
    server = serve({"/a": page, "/b": page})
    done = cli("select", server.url + "/a", server.url + "/b", "h1", "--jobs", "2", "-f", "lines")
    assert (done.returncode, done.out) == (0, "Tea\nTea\n")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_url_is_for_every_saved_source_but_not_a_followed_feed(cli, serve, jobs):
    feed = "<rss><channel><item><link>post</link></item></channel></rss>"
    home = serve({"/feeds/all": feed})
    Path("page.html").write_text("<link rel=alternate type=application/rss+xml href=/feeds/all>")
    Path("saved.xml").write_text(feed)
    words = ["saved.xml", "page.html", "saved.xml", "--url", f"{home.url}/blog/", "--jobs", jobs]
    links = [row["link"] for row in json.loads(cli("feed", *words, "-f", "json").out)]
    assert links == [f"{home.url}/{folder}/post" for folder in ("blog", "feeds", "blog")]


@pytest.mark.parametrize(
    ("words", "markup", "cause"),
    [
        (["tables"], "<p>x<!-- <table><td>1</table> -->", "HTML comment"),
        (["tables"], "<p>x<iframe src=data.html></iframe>", "iframe: try data.html"),
        (["tables"], "<p>x<script>rows = [{a: 1}, {a: 2}]</script>", "script, as rows"),
        (["links"], "<div id=root></div><script src=app.js></script>", "built by JavaScript"),
        (["select", ".product-nme"], "<p class=product-name>", "try '.product-name'"),
        (["select", "table > tr"], "<table><tr>", "try 'table > tbody > tr'"),
        (["select", "--xpath", "//table/tr"], "<table><tr>", "try '//table/tbody/tr'"),
        (["where", "Tea"], "<p>x<script>f('Tea')</script>", "inside a script"),
    ],
)
def test_the_likely_cause_of_nothing(cli, words, markup, cause):
    done = cli(words[0], "-", *words[1:], stdin=markup)
    assert done.returncode == 1 and cause in done.err


def test_no_cause_is_named_without_evidence(cli):
    assert (
        cli("select", "-", ".x", stdin="<p>a<!-- b --><script>f()</script>").err
        == "stdscrape: -: nothing matches '.x'\n"
    )


def test_a_matching_page_that_has_moved_keeps_its_record(cli, serve):
    server = serve({"/": "<a href=/t/1>", "/t/1": redirect("/y"), "/y": "<h1>Y"})
    assert cli("crawl", server.url, "--match", "/t/", "--field", "n=h1", "--delay", 0).out.endswith("/y,Y\n")


def test_paged_tables_keep_to_one_table(cli, serve):
    def page(request):
        number = int(request.query["p"])
        rows = {1: "<tr><td>a<td>1" * 3, 2: "<tr><td>b<td>2"}.get(number)
        return f"<table><tr><td>on<td>{number * 7}<tr><td>x<td>y</table>" + f"<table>{rows}</table>" * bool(
            rows
        )

    done = cli("tables", serve({"/": page}).url, "--page-param", "p", "--delay", 0)
    assert done.out == "column 1,column 2\n" + "a,1\n" * 3 + "b,2\n"


@pytest.mark.parametrize(
    ("second", "selector", "status", "said"),
    [
        ("<li>b", ".nxt", 0, "no second page"),
        ("<li>a</li>12:01 <a class=next href=/3>", ".next", 0, "same rows"),
        ("<input type=password>", ".next", 1, "login page"),
    ],
)
def test_a_list_that_ends_oddly_says_so(cli, serve, second, selector, status, said):
    server = serve({"/": "<li>a</li><a class=next href=#></a><a class=next href=/2>", "/2": second})
    done = cli("records", server.url, "li", "--next", selector, "--delay", 0)
    assert (done.out, done.returncode) == ("text\na\n", status) and said in done.err


def test_where_sees_a_whole_grid(cli):
    row = "<div class=row><div class=card><h3>{}</h3></div><div class=card><h3>x</h3></div></div>"
    assert (
        "div.row > div.card > h3,4,"
        in cli("where", "-", "Tea", stdin=row.format("Tea") + row.format("y")).out
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("select *.html *:not(html,head,body)", "source,text\n[b].html,B\na.html,A\n"),
        ("select ?.html p", "text\nA\n"),
        ("select [b]*.html p", "text\nB\n"),
        ("select *.htm p", "cannot read *.htm"),
        ("select *.html p -f csv -o a.html", "would overwrite a.html"),
        ("explain tree *.html", "2 files match"),
    ],
)
def test_on_windows_wildcards_in_sources_are_expanded(words, expected, monkeypatch, capsys):
    Path("a.html").write_text("<p>A")
    Path("[b].html").write_text("<p>B")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        main(words.split())
    assert expected in "".join(capsys.readouterr()).replace("\r\n", "\n")
