"""What reaches a terminal, a pipe or a file."""

import json
import subprocess
from pathlib import Path

import pytest
from commands import run
from conftest import COMMAND

import stdscrape as ss
from fixtures.server import Reply


def test_text_knows_every_name_of_a_format():
    run("text", "-", "-o", "t.ndjson", stdin="<p>Tea")
    run("text", "-", "-o", "t.sqlite3", stdin="<p>Tea")
    assert json.loads(Path("t.ndjson").read_text()) == {"text": "Tea"}
    assert Path("t.sqlite3").read_bytes().startswith(b"SQLite")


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


@pytest.mark.parametrize("topic", ["fetch", "charset", "tokens", "tree", "select", "table", "robots"])
@pytest.mark.parametrize("options", [["-o", "x.HTM"], ["--html", "-o", "x.html"]])
def test_explain_writes_no_live_markup_into_a_page(serve, topic, options):
    markup = "</pre><img src=x>"
    page = f"<meta charset='{markup}'><!--{markup}--><table><tr><td>{markup.replace('<', '&lt;')}</table>"
    server = serve(
        {
            "/": Reply(page, headers={"X-Note": markup}),
            "/robots.txt": "User-agent: *\nDisallow: /*<img>\nAllow: /",
        }
    )
    selector = [f"td[title='{markup}']"] if topic == "select" else []
    url = server.url + ("/<img>" if topic == "robots" else "/")
    assert run("explain", topic, url, *selector, *options).returncode == 0
    written = ss.parse(Path(options[-1]))
    assert written.select("img, table") == []
    assert "img" in written.find("pre").text
    assert bool(written.select("main")) is (topic == "tree")
