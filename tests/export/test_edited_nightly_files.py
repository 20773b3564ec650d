"""A nightly file stays right while people edit it, edit the job, and the site changes."""

import re
from pathlib import Path

import pytest
from apps import saved, serving
from commands import QUICK, run, sql

import stdscrape as ss

PRICES = {"a": "$4.00", "b": "$5.50", "c": "$6.00", "d": "$7.00"}
SELECTORS = ["li.item", "name=h3", "price=.price"]
FIELDS = {"name": "h3", "price": ".price"}


def shop(names="abcd", after="", **prices):
    item = '<li class=item><h3><a href="/p/{0}">Thing {0}</a></h3><span class=price>{1}</span></li>'
    items = "".join(item.format(name, {**PRICES, **prices}[name]) for name in names)
    return f"<html><title>Shop</title><body><h1>Shop</h1><ul>{items}</ul>{after}"


class Site(dict):
    def night(self, *words, path="/s", selectors=SELECTORS, file="f.csv"):
        done = run(
            "records",
            self.url + path,
            *selectors,
            "--key",
            "name",
            "-o",
            file,
            "--changes",
            "-",
            *QUICK,
            *words,
        )
        self.last = done
        return done.out.splitlines()[1:]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = Site({"/s": shop()})
    with serving(pages) as pages.url:
        yield pages


def edit(pattern, replacement):
    file = Path("f.csv")
    file.write_bytes(re.sub(pattern, replacement, file.read_bytes().decode()).encode())


def test_columns_does_not_empty_the_columns_it_leaves_out(site):
    ss.save(ss.scrape(site.url + "/s", "li.item", FIELDS), "f.csv", key="name")
    ss.save(ss.scrape(site.url + "/s", "li.item", FIELDS), "f.csv", key="name", columns=["name"])
    assert saved("f.csv")[0]["price"] == "$4.00"


def test_a_spreadsheet_that_respells_one_key_doubles_no_row(site):
    records = [{"sku": "00420", "n": 1}, {"sku": "4006381333931", "n": 2}]
    ss.save(records, "f.csv", key="sku")
    edit("00420", "420")  # LibreOffice keeps a 13-digit barcode
    with pytest.raises(ss.ScrapeError, match="respelled the key 00420 as 420"):
        ss.save(records, "f.csv", key="sku")
    assert len(saved("f.csv")) == 2


def test_a_detail_page_that_redirects_to_the_list_blanks_nothing(site):
    site.update({f"/p/{name}": f"<h1>Thing {name}</h1><p class=isbn>X{name}</p>" for name in "abcd"})
    detail = ["--detail", "a@href", "--field", "isbn=.isbn"]
    site.night(*detail)
    site["/p/b"] = (302, {"Location": "/s"}, "")
    site.night(*detail)
    assert saved("f.csv")[1]["isbn"] == "Xb"


def test_a_linked_next_page_that_is_404_removes_no_rows(site):
    site.update({"/s": shop("ab", "<a rel=next href=/s2>Next</a>"), "/s2": shop("cd")})
    site.night("--next")
    del site["/s2"]
    assert site.night("--next") == []


def test_respelled_last_seen_gives_no_false_changes(site):
    site.night()
    edit(r"(\d{4})-(\d\d)-(\d\d)T(\d\d:\d\d)[^,\r]*", r"\2/\3/\1 \4")
    site["/s"] = shop("abc")
    assert site.night() == [] and "respelled last_seen" in site.last.err


def test_a_row_that_another_job_still_lists_is_not_removed_and_added(site):
    site["/t"] = shop("ab")
    site.night()
    site.night(path="/t")
    site["/t"] = shop("b")
    site.night(path="/t")
    assert site.night() == []  # /s never changed


def test_the_printed_command_is_the_same_job(site):
    def night(*selectors):
        return run("records", site.url + "/s", *selectors, "--key", "link", "-o", "f.csv", "--changes", "-")

    kept = ["li.item", "title=h3", "link=a@href", "price=span.price"]
    assert " ".join(kept) in night().err.replace('"', "")  # Windows quotes some words
    site["/s"] = shop("abc")
    assert "/p/d,removed" in night(*kept).out


def test_adding_a_field_misses_no_removal(site):
    site.night()
    site["/s"] = shop("abc")
    assert "Thing d,removed,,," in site.night(selectors=[*SELECTORS, "link=a@href"])


def test_an_untyped_run_keeps_a_column_of_numbers(site):
    site.night(file="f.db")
    ss.save(ss.scrape(site.url + "/s", "li.item", FIELDS), "f.db", key="name")
    assert sql("select price from records")[0] == (4.0,)


def test_a_class_that_changes_back_with_one_item_left(site):
    def night():
        run("records", site.url + "/s", "--key", "link", "-o", "f.csv")

    night()
    site["/s"] = shop().replace("=price", "=cost")
    night()
    site["/s"] = shop("a")
    night()
    assert saved("f.csv")[0]["price"] == "$4.00"


def test_records_that_share_a_key_are_mentioned(site):
    site["/s"] = shop().replace("Thing b", "Thing a")
    site.night()
    assert len(saved("f.csv")) == 3
    assert "1 record had the same key" in site.last.err


def test_a_spreadsheets_true_is_no_change(site):
    for _ in range(2):
        ss.save([{"sku": "a", "ok": True}], "f.csv", key="sku", changes="c.csv")
        edit("true", "TRUE")
    assert saved("c.csv") == []


def test_a_remembered_table_that_has_moved_is_found(site):
    rates = "<table><tr><th>Day<th>Rate<tr><td>x<td>1<tr><td>y<td>2</table>"
    site["/s"] = rates
    words = ["tables", site.url + "/s", "--key", "Day", "-o", "f.csv"]
    run(*words)
    site["/s"] = (
        "<table><tr><th>Rate<th>Day<tr><td>1<td>x<tr><td>3<td>y</table>"
        + "<table><tr><th>A<th>B<th>C"
        + "<tr><td>1<td>2<td>3" * 9
    )
    assert run(*words).returncode == 0


def test_append_does_not_take_another_table_when_its_own_has_gone(site):
    site["/s"] = "<table><tr><th>Day<th>Rate<tr><td>x<td>1<tr><td>y<td>2</table>"
    words = ["tables", site.url + "/s", "--append", "-o", "f.csv"]
    run(*words)
    site["/s"] = "<table><tr><th>Office<th>Hours<tr><td>Leeds<td>9-5<tr><td>York<td>9-4</table>"
    run(*words)
    assert list(saved("f.csv")[0]) == ["Day", "Rate"]
