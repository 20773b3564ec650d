"""`records` with no selectors, and the command that it prints."""

import json
import shlex
import sys

import pytest
from commands import run
from samples import MENU, NAMES, SHOP

import stdscrape as ss
from fixtures.server import Server
from stdscrape.cli.retyping import quoted
from stdscrape.extract.hints import likely_cause


@pytest.fixture
def shop(tmp_path):
    (path := tmp_path / "my shop.html").write_text(SHOP)
    return str(path)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is read back by a POSIX shell's rules")
@pytest.mark.parametrize(
    "more", [[], ["div.good"], ["--index", "1"], ["--url", "https://example.org/?a=1&b"]]
)
def test_the_printed_command_gives_the_same_records(shop, more):
    done = run("records", shop, *more, "-f", "jsonl")
    assert (done.returncode, bool(done.out)) == (0, True)
    again = run(*shlex.split(done.err.splitlines()[-1])[1:])
    assert (again.returncode, again.out, again.err) == (0, done.out, "")


@pytest.mark.parametrize("switch", ["--typed", "--no-typed"])
def test_the_printed_command_keeps_the_choice_of_types(shop, switch):
    words = run("records", shop, switch).err.splitlines()[-1].split()
    assert [word for word in words if word.endswith("-typed")] == [switch]


def test_the_printed_command_has_no_secret(shop):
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
    done = run("records", shop, *secrets, "--url", "https://me:hunter2@example.org/?key=hunter2")
    assert "stdscrape records " in done.err
    assert "hunter2" not in done.err


def test_quoting_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(map(quoted, ["li.a", "ul > li", 'a"&b', "c d\\"])) == [
        "li.a",
        '"ul > li"',
        '"a""&b"',
        '"c d\\\\"',
    ]


def test_several_sources_share_selectors_only_where_they_have_the_same_list(shop, tmp_path):
    (other := tmp_path / "other").write_text(SHOP.replace("good", "ware"))
    done = run("records", shop, shop, str(other), "-f", "jsonl")
    assert [json.loads(line)["title"] for line in done.out.splitlines()] == NAMES * 3
    assert done.err.count("stdscrape records ") == 2


def test_later_pages_keep_the_first_pages_selectors(site):
    done = run("records", site.url + "/shop", "--next", "--delay", "0", "-f", "jsonl")
    found = list(map(json.loads, done.out.splitlines()))
    assert (done.returncode, len(found), len({tuple(record) for record in found})) == (0, 7, 1)
    assert done.err.count("stdscrape records ") == 1
    *_, command, closing_line = done.err.splitlines()
    assert "--next" in command
    assert "the list ended after 3 pages" in closing_line


def test_a_good_run_prints_three_lines(site):
    done = run("records", site.url + "/shop", "--next", "--delay", "0", "-o", "x.xlsx")
    saved, hint, command = done.err.splitlines()
    assert saved == "stdscrape: wrote 7 records to x.xlsx from 3 pages; converted price (number)"
    assert "--example" in hint
    assert command.startswith("stdscrape records ")


@pytest.mark.parametrize(
    "options", [["--next", "--verbose"], ["--next", "--max-pages", "2"], ["--next", "a.wrong"]]
)
def test_why_a_list_ended_is_said_if_asked_for_or_if_rows_may_be_missing(site, options):
    done = run("records", site.url + "/shop", *options, "--delay", "0", "-o", "x.csv")
    assert " after " in done.err.splitlines()[-1]
    assert done.err.splitlines()[-1].startswith("stdscrape: the list ")


def test_explain_shows_the_selectors_and_the_marks(shop):
    done = run("explain", "list", shop)
    assert all(words in done.out for words in ["div.good", "not a menu", "span.cost"])


NO_CONTENT = [
    ('<div id="root"></div><script src="app.js"></script>', "built by JavaScript"),
    ('<div id="app"></div><script>var goods = [{"a": 1}, {"a": 2}]</script>', "meta --scripts"),
    ("<h1>Welcome</h1><form><input name=user><input type=password></form>", "a login"),
    ("<h1>We use cookies</h1><form><button>Accept all</button></form>", "consent"),
]


def test_no_list_says_so_with_the_cause(tmp_path):
    (path := tmp_path / "app.html").write_text(f"<nav>{MENU}</nav>" + NO_CONTENT[0][0])
    done = run("records", str(path))
    assert (done.returncode, done.out) == (1, "")
    assert "no list on this page; the page is built by JavaScript" in done.err


@pytest.mark.parametrize(("page", "cause"), NO_CONTENT)
def test_the_likely_cause_is_named(page, cause):
    assert cause in likely_cause(ss.parse(page))


def test_a_mere_word_or_a_login_box_is_no_cause():
    assert likely_cause(ss.parse("<p>We bake cookies.")) == ""
    assert likely_cause(ss.parse("<p>" + "Words. " * 600 + "<input type=password>")) == ""


def read_pages(item, pages, last_link=None):
    """The records of a list with three items on each page. The printed command must give the same."""

    def page(request):
        number = int(request.query.get("page", 1))
        if number > pages:  # the site begins again
            number = 1
        items = "".join(map(item, range(3 * number - 3, 3 * number)))
        link = f"<a href=?page={number + 1}>Next</a>" if number < pages or last_link else ""
        return f"<ul class=goods>{items}</ul><ul class=basket><li class=good>Nothing yet</ul>{link}"

    with Server({"/": page}) as server:
        done = run("records", server.url, "--next", "--delay", "0", "-f", "jsonl")
        [command] = [line for line in done.err.splitlines() if line.startswith("stdscrape records ")]
        if sys.platform != "win32":
            assert run(*shlex.split(command)[1:]).out == done.out
    return list(map(json.loads, done.out.splitlines()))


def late_sale(n):
    price = "<del>$9</del> <ins>$4</ins>" if n == 7 else f"${n}"
    return f"<li class=good><h3>Tea {n}</h3><p class=price>{price}</p><p class=stock>{'Here' if n < 5 else 'Gone'}"


def test_parts_that_the_first_page_lacks_get_their_columns():
    found = read_pages(late_sale, 3)
    assert found[0] == {"title": "Tea 0", "price": "$0", "old_price": None, "stock": "Here"}
    assert found[7] == {"title": "Tea 7", "price": "$4", "old_price": "$9", "stock": "Gone"}


def test_a_page_that_comes_again_is_known_though_the_fields_have_changed():
    assert [record["title"] for record in read_pages(late_sale, 11, True)] == [f"Tea {n}" for n in range(33)]


def test_a_class_that_only_the_first_items_have_loses_no_later_ones():
    def item(n):
        return f"<li class='good {'in' if n < 34 else 'out-of'}-stock'><h3>Tea {n}</h3><b>${n}</b>"

    assert [record["title"] for record in read_pages(item, 13)] == [f"Tea {n}" for n in range(39)]


def test_a_subheading_on_a_later_page_is_no_record():
    def page(request):
        first = 4 * int(request.query.get("page", 0))
        rows = [f"<tr><td>{n}<td><a href=/{n}>Ticket {n}</a><td>Ann {n}" for n in range(first, first + 4)]
        rest = "<a rel=next href=?page=1>Next</a>" if first == 0 else ""
        return f"<table><thead><tr><th>No<th>Name<th>Owner<tbody>{'<tr><td colspan=3>Later' * first}{''.join(rows)}</table>{rest}"

    with Server({"/": page}) as server:
        assert [row["no"] for row in ss.scrape(server.url, next=True, delay=0)] == list("01234567")
