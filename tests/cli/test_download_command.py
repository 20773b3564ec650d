"""`download` saves the files that it is given, or that a page links to."""

import os

import pytest
from apps import serving
from commands import QUICK, run, visible
from sites import gaps, named

from fixtures.server import Raw, Reply, redirect


def test_links_obey_robots_and_get_no_credentials_off_the_site(cli, serve):
    other = serve({"/b.txt": "b"})
    links = ["/a.txt", "/a.txt#top", "/no/c.txt", "mailto:a@example.org", other.url + "/b.txt"]
    page = "".join(f"<a href={link}>x</a>" for link in links)
    server = serve({"/": page, "/robots.txt": "User-agent: *\nDisallow: /no/", "/a.txt": "a"})
    done = cli("download", server.url, "--links", "a", "-o", "out", "--delay", 0, "--auth", "token")
    assert done.returncode == 0 and "saved 2 files to out, 1 skipped" in done.err
    assert visible("out") == {"a.txt": "a", "b.txt": "b"} and "/no/c.txt" not in server.targets
    assert server.requests[-1].headers["Authorization"]
    assert not any("Authorization" in request.headers for request in other.requests)


@pytest.mark.parametrize(
    "failure",
    [
        Reply(status=500),
        Reply(status=202),
        redirect("/login"),
        "<form><input type=password></form>",
        Raw([b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\nContent-Length: 9\r\n\r\nhalf"]),
    ],
)
def test_a_run_that_is_not_whole_is_finished_by_the_next(serve, failure):
    server = serve({"/a.pdf": [failure, "a"], "/b.pdf": named("", "b"), "/login": "Log in"})
    words = ["download", server.url + "/a.pdf", server.url + "/b.pdf", "-o", "out", "--retries", 0]
    done = run(*words)
    assert done.returncode == 1 and "not whole" in done.err and visible("out") == {"b.pdf": "b"}
    assert run(*words).returncode == 0 and visible("out") == {"a.pdf": "a", "b.pdf": "b"}
    assert server.targets.count("/b.pdf") == 1 and len(os.listdir("out")) == 3


def test_a_linked_file_that_was_cut_resumes_under_its_name(serve):
    cut = Raw([b'HTTP/1.1 200 OK\r\nETag: "1"\r\nContent-Length: 4\r\n\r\nab'])
    rest = Reply("cd", 206, {"Content-Range": "bytes 2-3/4", "Content-Disposition": "inline; filename=f.txt"})
    server = serve({"/": "<img src=/f>", "/f": [cut, rest]})
    words = ["download", server.url, "-o", "out", "--retries", 0, "--delay", 0, "--links", "img"]
    assert [run(*words).returncode for _ in range(2)] == [1, 0]
    assert visible("out") == {"f.txt": "abcd"}


def test_links_in_any_attribute_are_fetched_a_delay_apart(serve):
    server = serve({"/": "<object data=/g></object>", "/g": "g"})
    assert run("download", server.url, "-o", "out", "--delay", 0.1, "--links", "object@data").returncode == 0
    assert visible("out") == {"g": "g"} and gaps(server)[-1] >= 0.09


OUTAGE = "<title>Unavailable</title><h1>Service temporarily unavailable</h1>"
PDF = {"Content-Type": "application/pdf"}


@pytest.mark.parametrize(
    "outage", [OUTAGE, (302, {"Location": "/down.html"}, ""), (200, PDF, "<!DOCTYPE html>" + OUTAGE)]
)
def test_an_outage_page_is_not_the_file(outage):
    pages = {"/": '<a href="/r.pdf">Report</a>', "/r.pdf": outage, "/down.html": OUTAGE}
    with serving(pages) as site:
        command = ["download", site, "--links", "a", *QUICK, "-o", "out"]
        assert (run(*command).returncode, visible("out")) == (1, {})
        assert run("get", site + "/r.pdf", "-o", "out/r.pdf").returncode == 1 and not visible("out")
        pages["/r.pdf"] = "%PDF-1.4"  # as a script sends it, under the type text/html
        assert (run(*command).returncode, visible("out")) == (0, {"r.pdf": "%PDF-1.4"})


@pytest.mark.parametrize("options", [[], ["--cache", "pages"]])
def test_csv_is_not_saved_as_a_workbook(options):
    with serving({"/a.csv": (200, {"Content-Type": "text/csv"}, "job,cost\r\nWall,10\r\n")}) as site:
        done = run("get", site + "/a.csv", "-o", "a.xlsx", *options)
    assert done.returncode == 1 and "not an Excel workbook" in done.err and not os.path.exists("a.xlsx")


def test_a_picture_is_asked_for_with_its_page_and_gets_an_extension():
    def picture(request):
        return 200, {"Content-Type": "image/jpeg"}, request.headers.get("Referer", "")

    with serving(picture) as store:
        page = f'<img src="/photo/1?w=800"><img src="{store}/2">'
        with serving(lambda request: page if request.path == "/album" else picture(request)) as site:
            run("download", site + "/album", "--links", "img", *QUICK, "-o", "out")
    assert visible("out") == {"1.jpg": site + "/album", "2.jpg": site + "/"}
