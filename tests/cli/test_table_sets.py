"""`tables --all`: several tables as one."""

import json
from pathlib import Path


def listing(heading, *names):
    return f"<table><tr><th>{heading}" + "".join(f"<tr><td><a href=/{n}>{n}</a>" for n in names) + "</table>"


def test_all_joins_the_largest_set_of_tables(cli):
    Path("p.html").write_text(listing("Menu", *"xyz") + listing("Case", *"ab") + listing("Case", *"cd"))
    assert cli("tables", "p.html", "--all").out.split() == ["Case", *"abcd"]
    assert cli("tables", "p.html", "--all", "-i", "0").out.split() == ["Menu", *"xyz"]
    assert "--all" not in cli("tables", "p.html").err
    assert "--all joins the 2" in cli("tables", "p.html", "--match", "Case").err


def test_all_and_links_go_on_to_later_pages(cli, serve):
    first = listing("Case", "a") + listing("Case", "b") + "<a rel=next href=/2>Next</a>"
    server = serve({"/1": first, "/2": listing("Menu", *"xyz") + listing("Case", "c")})
    done = cli("tables", server.url + "/1", *"--all --links --next a[rel] --delay 0 -f json".split())
    assert json.loads(done.out) == [{"Case": name, "Case URL": f"{server.url}/{name}"} for name in "abc"]
