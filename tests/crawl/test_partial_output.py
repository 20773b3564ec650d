"""What a run that is not whole gives, and what it leaves as it was."""

import json
import os
from pathlib import Path

import pytest
from commands import names_in, run, warnings_in
from sites import CRAWL, crawler_of, items, names, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply


def test_iterating_raises_at_the_end_of_a_run_that_is_not_whole(serve, caplog):
    server = serve(shop(3))
    assert whole_crawl(server) == items(range(3)) and warnings_in(caplog) == []
    spoil(server, [1], Reply("Oops", 500))
    found = []
    with pytest.raises(ss.IncompleteError, match="/p/1"):
        found.extend(crawler_of(server))
    assert names(crawler_of(server)) == sorted(record["name"] for record in found) == items([0, 2])


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl", "xlsx", "sqlite"])
def test_save_raises_and_keeps_the_earlier_file(serve, kind):
    server = serve(shop(3))
    ss.save(crawler_of(server), f"out.{kind}")
    before = Path(f"out.{kind}").read_bytes()
    spoil(server, [1], Reply("Oops", 500))
    with pytest.raises(ss.IncompleteError, match=f"out.partial.{kind}") as caught:
        ss.save(crawler_of(server), f"out.{kind}")
    assert isinstance(caught.value, ss.FetchError)
    assert Path(f"out.{kind}").read_bytes() == before
    assert sorted(os.listdir()) == sorted([f"out.{kind}", f"out.partial.{kind}"])


def test_the_process_exits_1_and_still_prints_its_rows(serve, cli):
    server = serve(shop(3))
    spoil(server, [1], Reply("Oops", 500))
    done = cli("crawl", server.url, *CRAWL, "-f", "jsonl")
    assert done.returncode == 1
    assert sorted(json.loads(line)["name"] for line in done.out.splitlines()) == items([0, 2])


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_site_that_is_down_does_not_empty_the_file(serve, path):
    server = serve({**shop(3), path: Reply("Oops", 500)})
    Path("out.csv").write_text("name\nkept\n")
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 1
    assert names_in("out.csv") == ["kept"]


def test_an_existing_file_outlasts_a_failure(serve):
    server = serve({"/": "<li>a<a rel=next href=/2>", "/2": Reply(status=500)})
    Path("f.csv").write_text("old")
    for words in (
        ["records", server.url, "li", "--next"],
        ["tables", server.url],
        ["crawl", server.url + "/2"],
    ):
        done = run(*words, "--delay", "0", "-o", "f.csv")
        assert (done.returncode, Path("f.csv").read_text()) == (1, "old")
        assert "left as it was" in done.err
