"""`records` with no selectors, and the command that it prints."""

import json
import shlex
import sys

import pytest
from samples import MENU, NAMES, SHOP

import stdscrape as ss
from stdscrape.cli.hints import likely_cause
from stdscrape.cli.main import main
from stdscrape.cli.retyping import quoted


def run(capsys, *words):
    status = main(list(words))
    return status, *capsys.readouterr()


@pytest.fixture
def shop(tmp_path):
    (path := tmp_path / "my shop.html").write_text(SHOP)
    return str(path)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is read back by a POSIX shell's rules")
@pytest.mark.parametrize(
    "more", [[], ["div.good"], ["--index", "1"], ["--url", "https://example.org/?a=1&b"]]
)
def test_the_printed_command_gives_the_same_records(capsys, shop, more):
    status, out, err = run(capsys, "records", shop, *more, "-f", "jsonl")
    assert (status, bool(out)) == (0, True)
    assert run(capsys, *shlex.split(err.splitlines()[-1])[1:]) == (0, out, "")


@pytest.mark.parametrize("switch", ["--typed", "--no-typed"])
def test_the_printed_command_keeps_the_choice_of_types(capsys, shop, switch):
    words = run(capsys, "records", shop, switch)[2].splitlines()[-1].split()
    assert [word for word in words if word.endswith("-typed")] == [switch]


def test_the_printed_command_has_no_secret(capsys, shop):
    secrets = [
        "--auth",
        "me:hunter2",
        "-H",
        "X-Mine: hunter2",
        "--param",
        "token=hunter2",
        "-d",
        '{"pw": "hunter2"}',
    ]
    _, _, err = run(capsys, "records", shop, *secrets, "--url", "https://me:hunter2@example.org/?key=hunter2")
    assert "stdscrape records " in err
    assert "hunter2" not in err


def test_quoting_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(map(quoted, ["li.a", "ul > li", 'a"&b', "c d\\"])) == [
        "li.a",
        '"ul > li"',
        '"a""&b"',
        '"c d\\\\"',
    ]


def test_several_sources_share_selectors_only_where_they_have_the_same_list(capsys, shop, tmp_path):
    (other := tmp_path / "other").write_text(SHOP.replace("good", "ware"))
    _, out, err = run(capsys, "records", shop, shop, str(other), "-f", "jsonl")
    assert [json.loads(line)["title"] for line in out.splitlines()] == NAMES * 3
    assert err.count("stdscrape records ") == 2


def test_later_pages_keep_the_first_pages_selectors(capsys, site):
    status, out, err = run(capsys, "records", site.url + "/shop", "--next", "--delay", "0", "-f", "jsonl")
    found = list(map(json.loads, out.splitlines()))
    assert (status, len(found), len({tuple(record) for record in found})) == (0, 7, 1)
    assert err.count("stdscrape records ") == 1
    *_, command, closing_line = err.splitlines()
    assert "--next" in command
    assert "the list ended after 3 pages" in closing_line


def test_explain_shows_the_selectors_and_the_marks(capsys, shop):
    _, out, _ = run(capsys, "explain", "list", shop)
    assert all(words in out for words in ["div.good", "not a menu", "span.cost"])


NO_CONTENT = [
    ('<div id="root"></div><script src="app.js"></script>', "built by JavaScript"),
    ('<div id="app"></div><script>var goods = [{"a": 1}, {"a": 2}]</script>', "meta --scripts"),
    ("<h1>Welcome</h1><form><input name=user><input type=password></form>", "a login"),
    ("<h1>We use cookies</h1><form><button>Accept all</button></form>", "consent"),
]


def test_no_list_says_so_with_the_cause(capsys, tmp_path):
    (path := tmp_path / "app.html").write_text(f"<nav>{MENU}</nav>" + NO_CONTENT[0][0])
    status, out, err = run(capsys, "records", str(path))
    assert (status, out) == (1, "")
    assert "no list on this page; the page is built by JavaScript" in err


@pytest.mark.parametrize(("page", "cause"), NO_CONTENT)
def test_the_likely_cause_is_named(page, cause):
    assert cause in likely_cause(ss.parse(page))


def test_no_cause_is_named_without_evidence():
    assert likely_cause(ss.parse("<p>We bake cookies.")) == ""
    assert likely_cause(ss.parse("<p>" + "Words. " * 600 + "<input type=password>")) == ""
