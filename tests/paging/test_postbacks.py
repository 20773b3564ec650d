"""ASP.NET grids, whose links submit the page's form."""

import cProfile
import pstats
from urllib.parse import parse_qsl

import pytest
from commands import run

import stdscrape as ss


def grid(style, forgets_at=None):
    """Seven pages, whose pager shows three numbers at a time."""

    def link(number, caption):
        target, argument = ("g", f"Page${number}") if style == "view" else (f"g$p{number}", "")
        return f"<a href=\"javascript:__doPostBack('{target}','{argument}')\">{caption}</a> "

    def answer(request):
        sent, number = dict(parse_qsl(request.body.decode())), 1
        if sent:
            number = int((sent.get("__EVENTARGUMENT") or sent["__EVENTTARGET"])[-1])
            if "go" in sent or sent["__VIEWSTATE"] != f"v{number - 1}" or number == forgets_at:
                number = 1
        low = (number - 1) // 3 * 3 + 1
        pager = link(low - 1, "...") * (low > 1)
        pager += "".join(f"<b>{n}</b> " if n == number else link(n, n) for n in range(low, min(low + 3, 8)))
        pager += link(low + 3, "...") * (low < 7)
        if style == "next":
            pager = link(number - 1, "Previous") * (number > 1) + link(number + 1, "Next") * (number < 7)
        return (
            f"<form method=post><input type=hidden name=__VIEWSTATE value=v{number}><input type=submit name=go>"
            f"<ul><li>a{number}<li>b{number}</ul><p class=pager>{pager}</p></form>"
        )

    return {"/": answer}


@pytest.mark.parametrize("way", ["--next=", "--next=.pager a"])
@pytest.mark.parametrize("style", ["view", "plain", "next"])
def test_a_grid_is_read_to_its_end(serve, style, way):
    done = run("records", serve(grid(style)).url, "li", "t=.", way, "--delay", "0")
    assert done.out.split()[1:] == [f"{row}{n}" for n in range(1, 8) for row in "ab"]
    assert done.returncode == 0


def test_a_grid_that_starts_again_is_not_whole(serve):
    with pytest.raises(ss.IncompleteError, match="after 3 pages"):
        list(ss.paginate(serve(grid("next", forgets_at=4)).url, delay=0))


def test_the_work_on_a_grid_with_a_postback_in_each_row_grows_in_step(serve):
    def calls(count):
        row = "<tr><td>{0}<td><a href=\"javascript:__doPostBack('g$ctl{0}$more','')\">More</a>"
        page = f"<form method=post><input type=hidden name=__VIEWSTATE><table><tr><th>No<th>Open{''.join(map(row.format, range(count)))}</table></form>"
        profile, found = cProfile.Profile(), []
        profile.runcall(found.extend, ss.scrape(serve({"/": page}).url, table=True, next=True, delay=0))
        assert len(found) == count
        return pstats.Stats(profile).total_calls

    assert calls(1200) < 5 * calls(300)
