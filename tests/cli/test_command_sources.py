"""A command's sources: URLs, files, standard input, lists and wildcards."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from commands import QUICK, python, run
from conftest import EDITION
from sites import links

from fixtures.server import Reply

needs_modules = pytest.mark.skipif(bool(EDITION), reason="its script imports the package's own modules")


def test_a_guessed_encoding_is_named():
    page = "<p>чай".encode("cp1251")
    assert "guessed windows-1252, which encoding= (--encoding)" in run("text", "-", stdin=page).err
    done = run("text", "-", "--encoding", "windows-1251", stdin=page)
    assert (done.out, done.err) == ("чай\n", "")


def test_accents_in_an_ascii_locale(cli):
    Path("é.html").write_text("<p>thé<p>x", "utf-8")
    done = cli("select", "é.html", "p:contains('é')", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.out == "text\nthé\n"


def test_an_empty_source_is_named():
    assert "it is empty" in run("tables", "-").err


@pytest.mark.parametrize("jobs", [1, 2])
def test_sources_keep_their_order_and_a_missing_one_fails_the_run(cli, site, jobs):
    Path("-é b.html").write_text("<h1>File</h1>")
    done = cli("select", "--jobs", jobs, "--", "-é b.html", "gone.html", site.url + "/shop", "h1")
    assert done.out == f"source,text\n'-é b.html,File\n{site.url}/shop,Shop\n"
    assert done.returncode == 1 and "gone.html" in done.err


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
def test_on_windows_wildcards_in_sources_are_expanded(words, expected, monkeypatch):
    Path("a.html").write_text("<p>A")
    Path("[b].html").write_text("<p>B")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        done = run(*words.split())
    assert expected in done.out + done.err


def test_sources_from_a_file(site):
    text = f"\ufeff# films\r\n\r\n {site.url}/year/2023#top  # old\r\n{site.url}/year/2024"
    Path("list.txt").write_bytes(text.encode())
    assert run("select", "@list.txt", "h1").out.count("Films of") == 2
    assert run("records", "@list.txt", "a", "link=@href").out.count("/title/") == 4
    assert "nothing matches '@href'" in run("select", "@list.txt", "@href", "--xpath").err
    assert run("links", "@list.txt", "-o", "list.txt", "-f", "csv").returncode == 2
    Path("list.txt").write_bytes(text.encode("utf-16"))
    assert "-Encoding utf8" in run("links", "@list.txt").err


@pytest.mark.parametrize("seconds, heading", [(0, "New"), (30, "Old")])
def test_one_page_commands_follow_an_immediate_refresh(serve, seconds, heading):
    order = f"{seconds}; url=/new"
    meta = f'<meta http-equiv=refresh content="{order}"><h1>Old</h1>'
    server = serve(
        {"/meta": meta, "/header": Reply("<h1>Old</h1>", 200, {"Refresh": order}), "/new": "<h1>New</h1>"}
    )
    for path in ("/meta", "/header"):
        done = run("records", server.url + path, "h1", "name=.", "-f", "jsonl")
        assert (done.returncode, json.loads(done.out)) == (0, {"name": heading})


@needs_modules
@pytest.mark.parametrize("command", ["crawl", "select"])
def test_pages_that_were_read_do_not_pile_up_in_memory(serve, command):
    page = f"<h1>Tea</h1><script>{'x' * 200_000}</script>" + "<br>" * 60  # the collector counts objects
    paths = [f"/p/{n}" for n in range(200)]
    server = serve({"/": links(*paths), **dict.fromkeys(paths, page)})
    urls = [server.url + path for path in paths]
    words = [server.url, "--field", "name=h1"] if command == "crawl" else [*urls, "h1"]
    done = python(
        "import sys, tracemalloc; from stdscrape.cli.main import main\n"
        f"sys.argv[1:] = {[command, *words, *QUICK, '-o', 'out.csv']}; tracemalloc.start()\n"
        "print(main(), tracemalloc.get_traced_memory()[1])",
        stdout=subprocess.PIPE,
    )
    status, peak = map(int, done.stdout.split())
    assert status == 0 and peak < 30_000_000  # the pages are 40 MB


@needs_modules
@pytest.mark.parametrize(("jobs", "parses"), [(1, 3), (2, 1)])
def test_the_search_for_error_pages_parses_nothing_again(serve, jobs, parses):
    server = serve({"/a": "<h1>Tea</h1>", "*": "<p>Hello"})
    words = ["select", *(server.url + path for path in ("/a", "/b", "/c")), "h1", "-j", str(jobs), *QUICK]
    done = python(
        "from stdscrape.cli.main import main; from stdscrape.html import parser\n"
        "built, build = [], parser.build_document\n"
        "parser.build_document = lambda *given: built.append(1) or build(*given)\n"
        f"print(main({words}), len(built))",
        stdout=subprocess.PIPE,
    )
    assert done.stdout.decode().splitlines()[-1] == f"1 {parses}"
    assert done.stderr.decode().count("several URLs gave this same page") == 2
