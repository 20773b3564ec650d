"""Which table `tables` gives, and several as one."""

import json
from pathlib import Path

from commands import run

TWO_TABLES = "<table><tr><th>S<tr><td>s</table><table><caption>Big</caption><tr><th>名前<th>B<tr><td>é<td>=A1<tr><td>abcde<td>-5"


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


def test_paged_tables_keep_to_one_table(serve):
    def page(request):
        number = int(request.query.get("p", 1))
        rows = {1: "<tr><td>a<td>1" * 3, 2: "<tr><td>b<td>2"}.get(number)
        return f"<table><tr><td>on<td>{number * 7}<tr><td>x<td>y</table>" + f"<table>{rows}</table>" * bool(
            rows
        )

    done = run("tables", serve({"/": page}).url, "--page-param", "p", "--delay", 0)
    assert done.out == "column 1,column 2\n" + "a,1\n" * 3 + "b,2\n"


def listing(heading, *names):
    return f"<table><tr><th>{heading}" + "".join(f"<tr><td><a href=/{n}>{n}</a>" for n in names) + "</table>"


def test_all_joins_the_largest_set_of_tables():
    Path("p.html").write_text(listing("Menu", *"xyz") + listing("Case", *"ab") + listing("Case", *"cd"))
    assert run("tables", "p.html", "--all").out.split() == ["Case", *"abcd"]
    assert run("tables", "p.html", "--all", "-i", "0").out.split() == ["Menu", *"xyz"]
    assert "--all" not in run("tables", "p.html").err
    assert "--all joins the 2" in run("tables", "p.html", "--match", "Case").err


def test_all_and_links_go_on_to_later_pages(serve):
    first = listing("Case", "a") + listing("Case", "b") + "<a rel=next href=/2>Next</a>"
    server = serve({"/1": first, "/2": listing("Menu", *"xyz") + listing("Case", "c")})
    done = run("tables", server.url + "/1", *"--all --links --next a[rel] --delay 0 -f json".split())
    assert json.loads(done.out) == [{"Case": name, "Case URL": f"{server.url}/{name}"} for name in "abc"]


def test_a_search_form_is_not_the_table_even_if_it_is_larger():
    form = (
        "<form><table>"
        + "<tr><td>Owner<td><select><option>is</select><td><input type=text>" * 3
        + "</table></form>"
    )
    assert run("tables", "-", stdin=form + listing("Case", "a")).out.split() == ["Case", "a"]
    assert run("tables", "-", stdin=form).returncode == 1
