"""A secret is sent, but is not printed or stored. Ordinary data is never taken for one."""

import json
from pathlib import Path

import pytest
from apps import serving
from commands import QUICK, run, sql

import stdscrape as ss
from stdscrape.crawl import state

KEY = "Zq81xKw7"
JSON = {"Content-Type": "application/json"}
ITEMS = "".join(f'<li class=job><h3><a href="#{n}">Mend wall {n}</a></h3><p>Crew {n}' for n in range(6))


def files_with(secret):
    return [
        path.name for path in Path().rglob("*") if path.is_file() and secret.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize(
    "name, value, is_secret",
    [
        ("projectKey", "APOLLO", False),
        ("issueKey", "APOLLO-1234", False),
        ("appid", "440", False),
        ("productKey", "B08N5WRWNW", True),
        ("password", "Popcorn", True),
    ],
)
def test_masking_leaves_data_alone(name, value, is_secret):
    row = {"id": f"{value}-1", "text": f"Fence the {value} site", "link": f"/?{name}={value}"}
    with serving(lambda request: (200, JSON, json.dumps([row]))) as site:
        done = run("get", site, "--param", f"{name}={value}", "--format", "json")
    assert json.loads(done.out) == [{**row, "link": f"/?{name}=***"} if is_secret else row]


@pytest.mark.parametrize(
    "command, path, words",
    [
        ("records", "/", ["--data", f"user=guest&password={KEY}"]),
        ("records", "/", ["--data", "user=guest", "--data", f"password={KEY}&x"]),
        ("records", "/", ["--data", json.dumps({"login": {"password": KEY}})]),
        ("records", f"/?api_key={KEY}", []),
        ("records", f"/?api_key={KEY}%2F+b", []),
        ("crawl", "/", ["--param", f"api_key={KEY}/+ é", "--state", "s.db"]),
        ("crawl", f"/?myKey={KEY}", ["--state", "s.db"]),
    ],
)
def test_a_secret_is_sent_but_not_kept(command, path, words):
    with serving(lambda request: ITEMS if KEY in request.target + request.body else None) as site:
        done = run(command, site + path, *words, *QUICK, "--append", "-o", "a.csv")
    assert done.returncode == 0 and KEY not in done.out + done.err
    assert files_with(KEY) == []


def test_a_key_that_an_api_repeats_is_masked():
    with serving(lambda request: (200, JSON, json.dumps({"error": f"bad key {KEY}"}))) as site:
        done = run("records", f"{site}/?api_key={KEY}")
    assert "bad key ***" in done.err


def test_the_source_column_hides_only_secrets():
    with serving(lambda request: ITEMS) as site:
        urls = [f"{site}/?projectKey={name}&api_key={KEY}" for name in ("APOLLO", "GEMINI")]
        sources = {row["source"] for row in ss.scrape(urls, "li", {"name": "h3"}, delay=0)}
    assert sources == {url.replace(KEY, "***") for url in urls}


@pytest.mark.parametrize("is_from_old_release", [False, True])
def test_a_crawl_resumes_with_its_secret(is_from_old_release, monkeypatch):
    asked = []

    def app(request):
        asked.append(request.target)
        return f'<h1>{request.path}</h1><a href="/{min(len(asked), 2)}?api_key={KEY}">on</a>'

    def crawl(**options):
        crawler = ss.Crawler(f"{site}/0?api_key={KEY}", state="s.db", delay=0, **options)
        crawler.on("", lambda page: {"url": page.url})
        return [record["url"].removeprefix(site) for record in crawler]

    with serving(app) as site:
        with monkeypatch.context() as patch:
            if is_from_old_release:
                patch.setattr(state, "secret_pairs", lambda url: [])
            crawl(max_pages=1)
        assert crawl() == asked == [f"/{n}?api_key={KEY}" for n in range(3)]
    assert files_with(KEY) == [] and sql("SELECT count(*) FROM urls", "s.db") == [(3,)]


def test_submit_prefers_the_sites_own_form():
    here, there, fields = [], [], "<input name=user><input type=password name=password>"
    with serving(lambda request: there.append(request.body) or "Thanks") as other:
        page = f"<form method=post action={other}/in>{fields}</form><form method=post>{fields}<input name=x>"
        with serving(lambda request: (here.append(request.body) or "Hi") if request.body else page) as site:
            run("submit", site, "user=guest", "password=popcorn")
    assert (here, there) == (["user=guest&password=popcorn&x="], [])


def test_an_error_reply_that_quotes_a_secret_is_masked():
    with serving(lambda request: (200, JSON, '{"error": "bad token Zq81xKw7"}')) as site:
        done = run("records", site + "/", "--data", "token=Zq81xKw7")
    assert done.returncode == 1 and "bad token ***" in done.err
