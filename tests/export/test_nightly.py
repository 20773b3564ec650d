"""A file that a job adds to, night after night: what it must remember, keep and report."""

import contextlib
import csv
import json
import sqlite3
from decimal import Decimal

import pytest
from apps import JSON, saved, serving
from commands import run as cli

import stdscrape as ss
from fixtures.server import Reply

JOBS = [
    "Mend the sea wall",
    "Paint the boat shed",
    "Clear the mill pond",
    "Level the bowling green",
    "Rehang the church gate",
    "Sweep the fish quay",
]


@pytest.fixture
def night():
    """Runs a command on one address, whose reply differs from night to night."""
    pages = {}
    with serving(pages) as site:

        def run(reply, command, *words, path="/list", others=()):
            pages.update({path: reply, **dict(others)})
            result = cli(command, site + path, *words, "--delay", "0", "--retries", "0")
            assert "Traceback" not in result.err
            return result

        yield run


def table(*lines, lang="en"):
    head, *body = (line.split("|") for line in lines)
    return (
        f"<html lang={lang}><meta charset=utf-8><table><tr><th>"
        + "<th>".join(head)
        + "".join("<tr><td>" + "<td>".join(row) for row in body)
        + "</table>"
    )


def listing(part, numbers=range(6)):
    return (
        "<main><ul>"
        + "".join(f'<li class=job><h3><a href="/job/{n}">{JOBS[n]}</a></h3>{part(n)}</li>' for n in numbers)
        + "</ul></main>"
    )


def sql(path, *statements):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def cells(path, *names):
    return [tuple(row[name] for name in names) for row in saved(path)] if path.exists() else []


def test_a_vanished_label(night, tmp_path):
    """A label that no item has any more becomes an empty cell, while the user's own column is kept."""
    out = tmp_path / "jobs.csv"
    night(
        listing(lambda n: "<span class=flag>urgent</span>" * (n < 3) + f" <span class=crew>Crew {n}</span>"),
        "records",
        "--key",
        "link",
        "-o",
        out,
    )
    before = [{**row, "notes": f"note {n}"} for n, row in enumerate(saved(out))]
    assert "urgent" in before[0].values()
    with open(out, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([before[0], *(row.values() for row in before)])
    assert (
        night(
            listing(lambda n: f" <span class=crew>Crew {n}</span>"), "records", "--key", "link", "-o", out
        ).returncode
        == 0
    )
    assert saved(out) == [
        {name: value.replace("urgent", "") for name, value in row.items()} for row in before
    ]


def test_a_sale_that_has_ended(night, tmp_path):
    """When a sale ends, each row has today's price, once, and not the sale's."""
    out = tmp_path / "shop.csv"
    sale = listing(
        lambda n: (
            f"<del>${n + 20}.00</del> <ins>${n + 5}.00</ins>"
            if n < 3
            else f"<span class=price>${n + 20}.00</span>"
        )
    )
    for page in sale, listing(lambda n: f"<span class=price>${n + 20}.00</span>"):
        assert night(page, "records", "--key", "link", "-o", out).returncode == 0
    assert [[value for value in row.values() if "$" in value] for row in saved(out)] == [
        [f"${n + 20}.00"] for n in range(6)
    ]


def test_a_value_that_leaves_an_api(night, tmp_path):
    """A sale price that an API no longer sends becomes an empty cell."""
    for price in {"amount": 5, "sale": 3}, {"amount": 6}:
        night(
            (200, JSON, json.dumps([{"id": 1, "price": price}])),
            "get",
            "--key",
            "id",
            "-o",
            tmp_path / "a.csv",
        )
    assert cells(tmp_path / "a.csv", "price.amount", "price.sale") == [("6", "")]


def test_found_selectors_are_kept(night, tmp_path):
    """A list that has shrunk to one item is read with the selectors that were found before."""
    for numbers in range(5), [5]:
        assert (
            night(
                listing(lambda n: f"<span class=price>${n + 20}.00</span>", numbers),
                "records",
                "--key",
                "link",
                "-o",
                tmp_path / "a.csv",
            ).returncode
            == 0
        )
    assert cells(tmp_path / "a.csv", "title", "price") == [(JOBS[n], f"${n + 20}.00") for n in range(6)]


def test_another_jobs_columns(night, tmp_path):
    """Two jobs that write different columns on one key do not empty each other's."""
    for path, *lines in (
        ("/prices", "sku|price", "A|4"),
        ("/stock", "sku|stock", "A|30"),
        ("/prices", "sku|price", "A|5"),
    ):
        night(table(*lines), "tables", "--key", "sku", "-o", tmp_path / "a.csv", path=path)
    assert cells(tmp_path / "a.csv", "sku", "price", "stock") == [("A", "5", "30")]


def test_date_order_is_kept(night, tmp_path):
    """Once 30/03 has shown that the day comes first, 01/04 is the first of April on later nights too."""
    for days in ("30/03/2026|5", "01/04/2026|6"), ("01/04/2026|6", "02/04/2026|7"):
        night(table("day|rain", *days, lang="en-US"), "tables", "--key", "day", "-o", tmp_path / "a.db")
    assert sql(tmp_path / "a.db", "select day from records order by rain") == [
        ("2026-03-30",),
        ("2026-04-01",),
        ("2026-04-02",),
    ]


def test_decimal_mark_is_kept(night, tmp_path):
    """Once 1.299,50 has shown the decimal mark, 1.450 is over a thousand on later nights too."""
    for lots in ("a|1.299,50", "b|80,25"), ("c|1.450", "d|2.100"):
        night(table("lot|bid", *lots), "tables", "--append", "-o", tmp_path / "a.db")
    assert sql(tmp_path / "a.db", "select bid from records order by lot") == [
        (1299.5,),
        (80.25,),
        (1450,),
        (2100,),
    ]


def test_one_key_has_one_spelling(night, tmp_path):
    """A key that was stored as a number is not stored again as text, when a later key is no number."""
    night(table("no|name", "1,001|a", "1,002|b"), "tables", "--key", "no", "-o", tmp_path / "a.db")
    result = night(
        table("no|name", "1,001|a", "1,002|b", "1,002a|c"), "tables", "--key", "no", "-o", tmp_path / "a.db"
    )
    assert result.returncode == 0
    assert sql(tmp_path / "a.db", "select name from records order by name") == [("a",), ("b",), ("c",)]


def test_a_changed_unit(night, tmp_path):
    """Grams are not mixed into a column of kilograms: they are kept as text."""
    night(table("id|weight", "a|2 kg", "b|3 kg"), "tables", "--append", "-o", tmp_path / "a.db")
    result = night(table("id|weight", "c|500 g", "d|750 g"), "tables", "--append", "-o", tmp_path / "a.db")
    assert result.returncode == 0
    assert sql(tmp_path / "a.db", "select weight from records where id > 'b'") == [("500 g",), ("750 g",)]


@pytest.mark.parametrize("status", [404, 500])
def test_a_lost_detail_page(night, tmp_path, status):
    """A detail page that is gone or failed leaves its stored values, while the others are brought up to date."""
    words = [
        "li",
        "name=h3",
        "--detail",
        "a@href",
        "--field",
        "ref=.ref",
        "--key",
        "name",
        "--allow-failures",
        "1",
        "-o",
        tmp_path / "a.csv",
    ]
    for age, lost in ("old", {}), ("new", {"/job/1": (status, {}, "")}):
        details = {f"/job/{n}": f"<h1>{JOBS[n]}</h1><p class=ref>{age} {n}" for n in range(3)}
        assert night(listing(str, range(3)), "records", *words, others={**details, **lost}).returncode == 0
    assert cells(tmp_path / "a.csv", "ref") == [("new 0",), ("old 1",), ("new 2",)]


def test_a_key_of_two_columns(night, tmp_path):
    """With --key twice, a row replaces only the one that agrees in both columns."""
    for lines in ("north|A|4", "south|A|5", "north|B|6"), ("south|A|7", "south|B|8"):
        assert (
            night(
                table("shop|sku|price", *lines),
                "tables",
                "--key",
                "shop",
                "--key",
                "sku",
                "-o",
                tmp_path / "a.csv",
            ).returncode
            == 0
        )
    assert sorted(cells(tmp_path / "a.csv", "shop", "sku", "price")) == [
        ("north", "A", "4"),
        ("north", "B", "6"),
        ("south", "A", "7"),
        ("south", "B", "8"),
    ]


def test_changes(night, tmp_path):
    """--changes names what was added, changed and removed, and nothing else."""
    for lines in ("A|jug|4.00", "B|pot|5.00", "C|cup|6.00"), ("A|jug|4.00", "B|pot|5.50", "D|urn|7.00"):
        assert (
            night(
                table("sku|name|price", *lines),
                "tables",
                "--key",
                "sku",
                "--changes",
                tmp_path / "c.csv",
                "-o",
                tmp_path / "a.csv",
            ).returncode
            == 0
        )
    changes = saved(tmp_path / "c.csv")
    assert list(changes[0]) == ["sku", "change", "column", "old", "new"]
    assert {(row["sku"], row["change"]) for row in changes} == {
        ("B", "changed"),
        ("C", "removed"),
        ("D", "added"),
    }
    assert [(row["column"], row["old"], row["new"]) for row in changes if row["sku"] == "B"] == [
        ("price", "5.00", "5.50")
    ]


def test_a_removed_row_is_reported_once(tmp_path):
    """A removed row is reported on one night only, and stays in the main file with the dates when it was seen."""
    reported = []
    for skus in "AB", "A", "A":
        ss.save(
            [{"sku": sku, "price": "4"} for sku in skus],
            tmp_path / "a.csv",
            key="sku",
            changes=tmp_path / "c.csv",
        )
        reported.append(set(cells(tmp_path / "c.csv", "sku", "change")))
    assert reported[1:] == [{("B", "removed")}, set()]
    assert cells(tmp_path / "a.csv", "sku", "price") == [("A", "4"), ("B", "4")]
    assert all(first and last for first, last in cells(tmp_path / "a.csv", "first_seen", "last_seen"))


def test_changes_of_a_run_that_is_not_whole(night, tmp_path):
    """A run that is not whole reports nothing and changes nothing, so the next whole run reports it all."""
    out, link = tmp_path / "a.csv", '<a rel=next href="/more">Next</a>'

    def run(price, second):
        result = night(
            table("sku|price", f"A|{price}") + link,
            "tables",
            "--next",
            "--key",
            "sku",
            "--changes",
            "-",
            "-o",
            out,
            others={"/more": second},
        )
        return result.returncode, [
            (row["sku"], row["change"]) for row in csv.DictReader(result.out.splitlines())
        ]

    assert run(4, table("sku|price", "B|5"))[0] == 0
    before = out.read_bytes()
    assert (run(9, (500, {}, "")), out.read_bytes()) == ((1, []), before)
    assert run(9, table("sku|price", "B|5")) == (0, [("A", "changed")])


def test_rowids_are_kept(tmp_path):
    """Adding 007 to a column of numbers leaves each row its rowid, which the user's own tables may refer to."""
    ss.save([{"code": n, "name": name} for n, name in enumerate("abc")], tmp_path / "a.db")
    sql(tmp_path / "a.db", "delete from records where name = 'a'")
    ss.save([{"code": "007", "name": "d"}], tmp_path / "a.db", append=True)
    assert sql(tmp_path / "a.db", "select rowid, name from records") == [(2, "b"), (3, "c"), (4, "d")]
    assert sql(tmp_path / "a.db", "select code from records where name = 'd'") == [("007",)]


def test_a_primary_key_is_kept(tmp_path):
    """An INTEGER PRIMARY KEY goes on numbering rows, whether a record with an id of text is taken or refused."""
    sql(
        tmp_path / "a.db",
        "create table records(id INTEGER PRIMARY KEY, name)",
        "insert into records values (3, 'a')",
    )
    with contextlib.suppress(ss.ScrapeError, ValueError):
        ss.save([{"id": "007", "name": "b"}], tmp_path / "a.db", append=True)
    [old, new] = sql(
        tmp_path / "a.db",
        "insert into records(name) values ('c')",
        "select id from records where name != 'b' order by name",
    )
    assert old == (3,) and isinstance(new[0], int)


def test_columns_that_differ_in_case(tmp_path):
    """Name and name each keep their own column, in whichever order a later run gives them."""
    ss.save([{"id": 1, "Name": "firm", "name": "clerk"}], tmp_path / "a.db", key="id")
    ss.save([{"id": 2, "name": "clerk", "Name": "firm"}], tmp_path / "a.db", key="id")
    first, second = sql(tmp_path / "a.db", "select * from records")
    assert first[1:] == second[1:]


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 37), reason="no STRICT tables")
def test_a_strict_table(tmp_path):
    """An ANY column of a STRICT table takes 007 as it is."""
    sql(tmp_path / "a.db", "create table records(code ANY) STRICT", "insert into records values (7)")
    ss.save([{"code": "007"}], tmp_path / "a.db", append=True)
    assert sql(tmp_path / "a.db", "select code from records") == [(7,), ("007",)]


def test_two_keys_are_not_merged(tmp_path):
    """Sections 1.1 and 1.10 are two keys in a database, as they are in a CSV."""
    ss.save(
        [{"section": Decimal("1.1"), "name": "a"}, {"section": Decimal("1.10"), "name": "b"}],
        tmp_path / "a.db",
        key="section",
    )
    assert sql(tmp_path / "a.db", "select name from records order by name") == [("a",), ("b",)]


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_csv_with_another_separator(tmp_path, separator):
    """A CSV that was re-saved with semicolons or tabs is added to in that separator."""
    (tmp_path / "a.csv").write_bytes(
        "sku|price|notes\r\nA|4,50|ask, then buy\r\nB|5|\r\n".replace("|", separator).encode()
    )
    ss.save([{"sku": "B", "price": "6"}, {"sku": "C", "price": "7"}], tmp_path / "a.csv", key="sku")
    lines = (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()
    assert list(csv.reader(lines, delimiter=separator)) == [
        ["sku", "price", "notes"],
        ["A", "4,50", "ask, then buy"],
        ["B", "6", ""],
        ["C", "7", ""],
    ]


def test_spaces_round_a_key(tmp_path):
    """A space that has crept in beside a key does not make it a new one."""
    (tmp_path / "a.csv").write_bytes(b"sku,price\r\nA ,4\r\n B,5\r\n")
    ss.save([{"sku": "A", "price": "6"}, {"sku": "B", "price": "7"}], tmp_path / "a.csv", key="sku")
    assert cells(tmp_path / "a.csv", "price") == [("6",), ("7",)]


@pytest.mark.parametrize("key, respelled", [("00420", "420"), ("12E4", "1.20E+05")])
def test_a_respelled_key(tmp_path, key, respelled):
    """A key that a spreadsheet has respelled is matched or refused, and never stored twice."""
    ss.save([{"sku": key, "price": "4"}], tmp_path / "a.csv", key="sku")
    (tmp_path / "a.csv").write_bytes(f"sku,price\r\n{respelled},4\r\n".encode())
    expected = "4"
    with contextlib.suppress(ss.ScrapeError, ValueError):
        ss.save([{"sku": key, "price": "5"}], tmp_path / "a.csv", key="sku")
        expected = "5"
    assert cells(tmp_path / "a.csv", "price") == [(expected,)]


@pytest.mark.parametrize(
    "name, old", [("a.tsv", b'film\tyear\n"Thaw"\t1995\n'), ("a.csv", b"film\r\nThaw\r\n\r\nFrost\r\n")]
)
def test_old_cells_are_kept(tmp_path, name, old):
    """Appending leaves the old lines as they were, with their quotation marks and blank rows."""
    (tmp_path / name).write_bytes(old)
    ss.save([{"film": "Sleet"}], tmp_path / name, append=True)
    assert old + b"Sleet" in (tmp_path / name).read_bytes()


def test_conflicting_clues(night, tmp_path):
    """On a German page, a rating of 4.5 does not make 1.299 € a price of under two euros."""
    night(
        table("Name|Preis|Note", "Herd|1.299 €|4.5", "Topf|49 €|4.1", "Ofen|2.450 €|3.9", lang="de"),
        "tables",
        "-o",
        tmp_path / "a.db",
    )
    assert sql(tmp_path / "a.db", "select Preis from records") in (
        [(1299,), (49,), (2450,)],
        [("1.299 €",), ("49 €",), ("2.450 €",)],
    )


def test_a_formula_after_a_semicolon(tmp_path):
    """No cell is a formula when the CSV is opened with semicolons as its separator, and plain text is left alone."""
    ss.save(
        [{"name": "Jug;=1+1;x", "colours": "red; green"}, {"name": "Pot", "colours": "blue;=2+2;x"}],
        tmp_path / "a.csv",
    )
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        assert [cell for row in csv.reader(file, delimiter=";") for cell in row if cell.startswith("=")] == []
    assert saved(tmp_path / "a.csv")[0]["colours"] == "red; green"


def test_a_quiet_night_prints_nothing_and_another_counts_its_changes(night, tmp_path):
    words = "--key", "sku", "--changes", "-", "-o", tmp_path / "a.csv"
    night(table("sku|price", "A|4", "B|5", "C|6"), "tables", *words)
    quiet = night(table("sku|price", "A|4", "B|5", "C|6"), "tables", "--quiet", *words)
    assert (quiet.returncode, quiet.out, quiet.err) == (0, "", "")
    busy = night(table("sku|price", "A|9", "D|7"), "tables", *words)
    assert "saved 2 records (1 new, 1 changed, 2 removed)" in busy.err


@pytest.mark.parametrize("name", ["a.csv", "a.db"])
def test_a_job_does_not_report_anothers_rows_as_removed(night, tmp_path, name):
    def run(path, *lines):
        words = "--key", "sku", "--changes", "-", "-o", tmp_path / name
        return night(table("sku|price", *lines), "tables", *words, path=path).out.splitlines()[1:]

    run("/north", "A|4", "B|5")
    assert run("/south", "C|6") == ["C,added,price,,6"]
    assert run("/north", "A|4") == ["B,removed,,,"]
    assert run("/north", "A|4", "B|7") == ["B,added,price,,7"]


def test_the_rows_of_a_page_that_was_not_read_are_not_removed(night, tmp_path):
    def run(second, *more):
        first = table("sku|price", "A|4") + '<a rel=next href="/more">Next</a>'
        words = "--next", "--key", "sku", "--changes", "-", "-o", tmp_path / "a.csv", *more
        return night(first, "tables", *words, others={"/more": second}).out.splitlines()[1:]

    run(table("sku|price", "B|5", "C|6"))
    assert run(table("sku|price", "B|5", "C|6"), "--max-pages", "1") == []
    assert run(table("sku|price", "B|5")) == ["C,removed,,,"]


def test_an_example_outlives_its_item(night, tmp_path):
    words = "--example", f"job={JOBS[0]}", "--key", "job", "-o", tmp_path / "a.csv"
    for numbers in range(3), range(3, 6):
        assert night(listing(str, numbers), "records", *words).returncode == 0
    assert cells(tmp_path / "a.csv", "job") == [(job,) for job in JOBS]


def test_a_sale_that_begins_adds_a_column(night, tmp_path):
    full = "<span class=price>$20.00</span>"
    for sale in full, "<del>$20.00</del> <ins>$5.00</ins>":
        page = listing(lambda n, sale=sale: sale if n < 2 else full.replace("20", f"2{n}"))
        night(page, "records", "--key", "link", "-o", tmp_path / "a.csv")
    assert cells(tmp_path / "a.csv", "price", "old_price")[1:3] == [("$5.00", "$20.00"), ("$22.00", "")]


def test_another_list_does_not_pass_for_one_that_has_gone(night, tmp_path):
    night(listing(lambda n: f"<b>${n}</b>"), "records", "--key", "link", "-o", tmp_path / "a.csv")
    stories = "".join(
        f"<div class=news><h2><a href=/{n}>{job}</a></h2><p>Day {n}</div>" for n, job in enumerate(JOBS)
    )
    result = night(stories, "records", "--key", "link", "-o", tmp_path / "a.csv")
    assert (result.returncode, len(saved(tmp_path / "a.csv"))) == (1, 6) and "has gone" in result.err


def test_a_program_keeps_to_the_files_types_too(tmp_path):
    pages = {}
    with serving(pages) as site:
        for days in ("30/03/2026|2 kg", "01/04/2026|3 kg"), ("01/04/2026|4 kg", "02/04/2026|500 g"):
            pages["/"] = table("day|catch", *days, lang="en-US")
            ss.save(ss.typed(ss.scrape(site + "/", table=True, delay=0)), tmp_path / "a.db", key="day")
    expected = [("2026-03-30", 2), ("2026-04-01", 4), ("2026-04-02", "500 g")]
    assert sql(tmp_path / "a.db", "select * from records") == expected


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [("30/03/2026", "04/30/2026", "'day first', and now has 'month first'"), ("2 kg", "500", "no unit")],
)
def test_a_value_that_would_be_misread_is_refused(night, tmp_path, before, after, cause):
    night(table("id|value", f"a|{before}"), "tables", "--append", "-o", tmp_path / "a.db")
    result = night(table("id|value", f"b|{after}"), "tables", "--append", "-o", tmp_path / "a.db")
    assert result.returncode == 1 and cause in result.err
    assert sql(tmp_path / "a.db", "select id from records") == [("a",)]


@pytest.mark.parametrize("name", ["a.csv", "a.db"])
def test_a_file_that_is_replaced_forgets(night, tmp_path, name):
    for words, weight in (["--append"], "2 kg"), ([], "3 g"), (["--append"], "4 g"):
        result = night(table("id|weight", f"a|{weight}"), "tables", "--typed", *words, "-o", tmp_path / name)
    assert "converted weight (g)" in result.err


@pytest.mark.parametrize(("memory", "cause"), [('{"format": 2}', "newer stdscrape"), ("{", "damaged")])
def test_a_memory_that_cannot_be_read_is_named(tmp_path, memory, cause):
    ss.save([{"id": 1}], tmp_path / "a.csv", key="id")
    (tmp_path / "a.csv.stdscrape").write_text(memory)
    with pytest.raises(ss.ScrapeError, match=f"a.csv.stdscrape .*{cause}"):
        ss.save([{"id": 2}], tmp_path / "a.csv", key="id")


def test_numbers_follow_a_files_decimal_comma(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"sku;price\r\nA;4,5\r\n")
    ss.save(
        [{"sku": "A", "price": Decimal("4.50")}, {"sku": "B", "price": 1.25}], tmp_path / "a.csv", key="sku"
    )
    assert (tmp_path / "a.csv").read_bytes() == b"sku;price\r\nA;4,5\r\nB;1,25\r\n"


def test_a_strict_tables_column_of_numbers_takes_text(tmp_path):
    if sqlite3.sqlite_version_info < (3, 37):
        pytest.skip("no STRICT tables")
    sql(tmp_path / "a.db", "create table records(n INTEGER) STRICT", "insert into records values (7)")
    ss.save([{"n": "Sold out", "new": None}], tmp_path / "a.db", append=True)
    assert sql(tmp_path / "a.db", "select * from records") == [(7, None), ("Sold out", None)]


def test_a_crawl_reports_a_page_that_has_gone(night, tmp_path):
    words = (
        "--match",
        "/job/",
        "--field",
        "name=h1",
        "--key",
        "name",
        "--changes",
        "-",
        "-o",
        tmp_path / "a.csv",
    )
    pages = {f"/job/{n}": f"<h1>{job}</h1>" for n, job in enumerate(JOBS)}
    for numbers in range(3), range(2):
        result = night(listing(str, numbers), "crawl", *words, others=pages)
    assert result.out.splitlines()[1:] == [f"{JOBS[2]},removed,,,"]


def test_a_typed_job_keeps_the_columns_that_it_would_no_longer_guess(serve):
    """On the third night every item is in stock, and a column that never differs is not guessed."""
    stock = ["In stock", "Sold out"] * 3

    def shop(request):
        return "".join(
            f"<li class=item><h3><a href=/{n}>Teapot {n}</a></h3><b>${n}.50</b><i class=state>{state}</i>"
            for n, state in enumerate(stock)
        )

    def night():
        server.requests.clear()
        ss.save(
            ss.typed(ss.scrape(server.url, delay=0, robots=False)), "out.csv", key="link", changes="c.csv"
        )
        return [(row["column"], row["new"]) for row in saved("c.csv")], len(server.requests)

    server = serve({"/": shop})
    night()
    assert night() == ([], 1)
    stock = ["In stock"] * 6
    assert night() == ([("stock", "In stock")] * 3, 2)
    assert [row["price"] for row in saved("out.csv")][:2] == ["0.50", "1.50"]


def watch(server, wrap=lambda job: job):
    ss.save(wrap(ss.scrape(server.url, delay=0, robots=False)), "out.csv", key="link", changes="c.csv")
    return [(row["change"], row["column"]) for row in saved("c.csv")]


def teapots(states):
    item = "<li class=item><h3><a href=/{0}>Teapot {0}</a></h3><b>${0}.50</b><i class=state>{1}</i>"
    return "<h1>Shop</h1><ul>" + "".join(item.format(n, state) for n, state in enumerate(states))


def test_a_typed_job_reads_its_last_item(serve):
    states = ["In stock"] * 6
    server = serve({"/": lambda request: teapots(states)})
    watch(server, ss.typed)
    del states[1:]
    assert watch(server, ss.typed) == [("removed", "")] * 5


def test_a_change_in_a_newly_guessed_column_is_listed(serve):
    states = [""] * 6
    server = serve({"/": lambda request: teapots(states)})
    watch(server)
    states[:4] = ["Sold out"] * 4
    assert watch(server) == [("changed", "stock")] * 4


@pytest.mark.parametrize(
    "page", [Reply("", 204), "<h1>Shop</h1><p>There are currently no teapots.<iframe src=/film></iframe>"]
)
def test_a_night_with_an_empty_list_is_no_failure(serve, page):
    pages = [teapots(["In stock"] * 6)]
    server = serve({"/": lambda request: pages[-1]})
    watch(server)
    pages.append(page)
    assert watch(server) == []


@pytest.mark.parametrize("wrap", [lambda job: job, ss.typed])
def test_a_run_fails_if_its_list_has_gone(serve, wrap):
    pages = [teapots(["In stock"] * 6)]
    server = serve({"/": lambda request: pages[-1]})
    watch(server, wrap)
    pages.append("<div id=app></div><script src=/app.js></script>")
    with pytest.raises(ss.IncompleteError, match="an earlier run found some"):
        watch(server, wrap)


def test_a_date_keeps_its_pages_language_when_another_cell_is_text():
    for other in "1 lipnja 2026", "uskoro":
        page = f"<html lang=hr><table><tr><th>id<th>day<tr><td>a<td>24 listopada 2026<tr><td>b<td>{other}"
        ss.save(ss.typed(ss.tables(page)[0]), "days.csv", key="id")
        assert saved("days.csv")[0]["day"] == "2026-10-24"


def test_an_empty_list_on_the_first_night_is_valid_json(night):
    options = "--allow-empty", "--key", "id", "--changes", "changes.csv", "-o", "out.json"
    assert night((200, JSON, "[]"), "records", *options).returncode == 0
    with open("out.json") as file:
        assert json.load(file) == []


def test_a_date_keeps_its_pages_language_on_a_night_that_asks_for_no_types(night):
    page = "<html lang=hr><table><tr><th>id<th>day<tr><td>a<td>24 listopada 2026<tr><td>b<td>1 lipnja 2026"
    for options in ["--typed"], []:
        night(page, "tables", "--key", "id", "-o", "days.csv", *options)
        assert saved("days.csv")[0]["day"] == "2026-10-24"
    with serving({"/": page}) as site:
        ss.save(ss.scrape(site, table=True), "days.csv", key="id")
    assert saved("days.csv")[0]["day"] == "2026-10-24"
