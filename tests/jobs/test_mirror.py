"""A site in a folder, as Markdown or as its own files."""

import os
import re
from pathlib import Path

import pytest
from apps import serving
from commands import QUICK, run

import stdscrape as ss

PROSE = "<p>This part of the manual says how the pump is set up, and what to check before it is first switched on.</p>"
OUTAGE = "<title>Unavailable</title><h1>Service temporarily unavailable</h1><p>Please try again later."
PDF = {"Content-Type": "application/pdf"}


def files(folder="out"):
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    return {name: path.read_text("utf-8") for name, path in paths.items() if not re.search(r"(^|/)\.", name)}


def anchors(*links):
    return " ".join(f'<a href="{link}">link</a>' for link in links)


def index(*links):
    return f"<title>Index</title><h1>Index</h1><pre>{anchors(*links)}</pre>"


def plain(text, **headers):
    return 200, {"Content-Type": "text/plain", **headers}, text


def moved(place, status=301):
    return status, {"Location": place}, ""


def manual(title, *links):
    return f"<title>{title}</title><nav><a href=/>Menu</a></nav><main><h1>{title}</h1>{PROSE}{anchors(*links)}</main>"


def mirrored(pages, start="/", asked=None, **options):
    def app(request):
        (asked if asked is not None else []).append(request.target)
        return pages.get(request.target)

    with serving(app) as site:
        ss.mirror(site + start, "out", delay=0, **options)
    return {name: text.replace(site, "SITE") for name, text in files().items()}


def targets(text):
    return re.findall(r"\]\((.*?)\)", text)


def test_a_site_as_markdown():
    def page(title, *links):
        return f"<title>{title}</title><nav>Menu {anchors(*links)}</nav><div><h1>{title}</h1>{PROSE}</div>"

    pages = {"/": page("Start", "/guide/pumps.html", "/guide/parts/", "/old/a"), "/old/a": page("Taps")}
    pages.update({"/guide/pumps.html": page("Pumps", "/"), "/guide/parts/": page("Parts", "/")})
    with serving(pages) as site:
        assert run("crawl", site, "--markdown", "--exclude", "/old/", *QUICK, "-o", "out").returncode == 0
    assert sorted(files()) == ["guide/parts/index.md", "guide/pumps.md", "index.md"]
    head = f'---\ntitle: "Pumps"\nurl: "{site}/guide/pumps.html"\n---\n\n'
    assert files()["guide/pumps.md"] == f"{head}# Pumps\n\n{PROSE[3:-4]}\n"


def test_links_to_saved_pages_are_relative():
    links = "../b%20(1).html#x", "#top", "/d/old", "/d/index.html", "/d/gone", "/up", "/d/a/p?from=menu"
    code = "<pre>[x](/d/)</pre><img src=i.png alt=I>"
    pages = {
        "/d/": manual("D", "a/p"),
        "/d/a/p": manual("P", *links).replace("</main>", code),
        "/d/old": moved("/d/"),
        "/d/b%20(1).html": manual("B"),
    }
    pages["/d/index.html"], pages["/d/a/p?from=menu"] = pages["/d/"], pages["/d/a/p"]
    found = mirrored(pages, "/d/", markdown=True)
    assert sorted(found) == ["d/a/p.md", "d/b (1).md", "d/index.md"]
    assert targets(found["d/a/p.md"]) == [
        *("../b%20%281%29.md#x", "#top", "../index.md", "../index.md", "SITE/d/gone", "SITE/up", "#"),
        *("/d/", "SITE/d/a/i.png"),
    ]


def test_a_table_of_contents_is_saved():
    pages = {"/": "<nav>Menu</nav><h1>Contents</h1><ul><li><a href=a>Pumps</a></ul>", "/a": manual("A")}
    assert mirrored(pages, markdown=True)["index.md"].endswith("\n\n# Contents\n\n- [Pumps](a.md)\n")


def test_pages_that_want_one_name_each_get_a_file():
    links = "/a", "/a/", "/A", "/a.html", "/a?p=2", "/con", "/a.md/b", "/a/..%2F..%2Fup", "/%2e%2e%5Cup"
    pages = {"/": manual("Start", *links), **{link: manual(f"Page {n}") for n, link in enumerate(links)}}
    found = mirrored(pages, markdown=True)
    names = ["a-2.md", "a/index.md", "A.md", "a-3.md", "a-p=2.md", "_con.md", "a.md-2/b.md"]
    assert targets(found["index.md"])[:7] == [name.replace("=", "%3D") for name in names]
    assert all(f"# Page {n}\n" in found[name] for n, name in enumerate(names))
    assert os.listdir() == ["out"]


def test_front_matter_stays_text():
    head = '<meta property="article:published_time" content="2026-03-04">'
    found = mirrored({"/?api_key=s3cret": head + manual('No: "1" #2')}, "/?api_key=s3cret", markdown=True)
    [(name, text)] = found.items()
    assert 'title: "No: \\"1\\" #2"\n' in text and "\ndate: 2026-03-04\n" in text
    assert "s3cret" not in name + text + Path("out/.stdscrape-mirror").read_text()


def test_a_run_that_is_not_whole_keeps_the_last_good_pages_and_the_users_own():
    Path("out").mkdir()
    Path("out/a.md").write_text("mine")
    pages = {"/": manual("Start", "a"), "/a": manual("A")}
    first = mirrored(pages, markdown=True)
    pages.update({"/": manual("New", "a"), "/a": OUTAGE})
    with pytest.raises(ss.IncompleteError):
        mirrored(pages, markdown=True)
    assert sorted(files()) == sorted(first) and files()["a.md"] == "mine" and "# A\n" in files()["a-2.md"]
    assert "# New" in files()["index.md"] and targets(files()["index.md"]) == ["a-2.md"]


def test_a_start_that_redirects_is_resumed_in_its_new_folder():
    pages = {"/latest/": moved("/3/", 302), "/3/": manual("Start", "a", "/2/"), "/3/a": manual("A")}
    with serving({**pages, "/2/": manual("Old")}) as site:
        for limit in 1, None:
            ss.mirror(site + "/latest/", "out", markdown=True, delay=0, state="s.db", max_pages=limit)
    assert sorted(files()) == ["3/a.md", "3/index.md"] and targets(files()["3/index.md"])[0] == "a.md"


def test_follow_and_match_choose_the_pages():
    pages = {"/d/": manual("D", "/e/1", "/e/2", "/f"), **{f"/{n}": manual(n) for n in ("e/1", "e/2", "f")}}
    assert list(mirrored(pages, "/d/", markdown=True, follow="/e/", match="/2$")) == ["e/2.md"]


@pytest.mark.parametrize("start", ["/pub/", "/pub"])
def test_a_folder_with_its_subfolders_and_nothing_above(start):
    top = index("?C=N;O=D", "../", "/public/b.txt", "a.txt", "2025", "..%2F..%2Fup.txt", "up", "?page=2")
    pages = {
        "/pub": moved("/pub/"),
        "/pub/": top,
        "/pub/?page=2": index("README", "e/", "f/"),
        "/pub/2025": moved("/pub/2025/"),
        "/pub/2025/": index("../", "b%20c.txt"),
        "/pub/up": moved("/top.txt"),
        "/pub/e/": index("../"),
        "/pub/f/": index("../"),
        "/pub/a.txt": plain("one", **{"Content-Disposition": 'attachment; filename="../../named.txt"'}),
        "/pub/2025/b%20c.txt": plain("two"),
        "/pub/README": plain(""),
    }
    asked = []
    assert mirrored(pages, start, asked) == {"pub/a.txt": "one", "pub/2025/b c.txt": "two", "pub/README": ""}
    assert set(asked) <= set(pages) and os.listdir() == ["out"]


def test_a_file_keeps_the_name_in_its_link_wherever_it_is_stored():
    with serving({"/blob": plain("far")}) as store:
        pages = {"/": index("a.txt", "b.txt", "get.php?id=1"), "/get.php?id=1": (200, PDF, "%PDF")}
        pages["/a.txt"] = pages["/b.txt"] = moved(store + "/blob", 302)
        assert mirrored(pages) == {"a.txt": "far", "b.txt": "far", "get.pdf": "%PDF"}


@pytest.mark.parametrize("obeys", [True, False])
def test_a_rerun_fetches_what_has_changed(obeys):
    texts, sent = {"/a.html": index("c.txt"), "/b.txt": "old", "/c.txt": "old", "/d.txt": "old"}, []

    def app(request):
        if request.path == "/":
            return index("a.html", "b.txt", "d.txt")
        text = texts[request.path]
        tag = f'"{hash(text)}"'
        if obeys and request.headers.get("If-None-Match") == tag:
            return 304, {}, ""
        sent.append(request.path)
        return (200, {"ETag": tag}, text) if "html" in request.path else plain(text, ETag=tag)

    with serving(app) as site:
        assert "saved 4 files" in run("download", site, "--recursive", *QUICK, "-o", "out").err
        texts["/c.txt"], sent[:] = "new", []
        Path("out/d.txt").write_text("o")
        done = run("download", site, "--recursive", *QUICK, "-o", "out")
    assert done.returncode == 0 and "saved 2 files to out, 2 unchanged" in done.err
    assert files() == {path[1:]: text for path, text in texts.items()}
    assert not obeys or sorted(sent) == ["/c.txt", "/d.txt"]


@pytest.mark.parametrize("name", ["r.pdf", "r.txt", "r.html"])
def test_an_outage_page_does_not_replace_a_file(name):
    pages = {"/": index(name), f"/{name}": plain("good")}
    mirrored(pages)
    with pytest.raises(ss.IncompleteError):
        mirrored({**pages, f"/{name}": OUTAGE})
    assert files() == {name: "good"}


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")
def test_nothing_is_written_through_a_symbolic_link():
    pages = {"/": index("d/a.txt", "b.txt"), "/d/a.txt": plain("a"), "/b.txt": plain("b")}
    mirrored(pages)
    os.rename("out/d", "mine")
    os.replace("out/b.txt", "mine/b.txt")
    os.symlink("../mine", "out/d")
    os.symlink("../mine/b.txt", "out/b.txt")
    found = mirrored({**pages, "/d/a.txt": plain("new"), "/b.txt": plain("new")})
    assert found["d-2/a.txt"] == found["b-2.txt"] == "new" and files("mine") == {"a.txt": "a", "b.txt": "b"}


def test_a_list_of_posts_keeps_their_titles():
    story = "<p>Warm the pot before the leaves go in, and let them stand for four minutes."
    posts = "".join(f"<article><header><h1>Post {n}</h1></header>{story}</article>" for n in range(3))
    with serving({"/": f"<title>Tea</title><div>Menu</div><section>{posts}</section>"}) as site:
        ss.mirror(site, "out", markdown=True, delay=0)
    assert re.findall("# (.*)|Menu", Path("out/index.md").read_text()) == ["Post 0", "Post 1", "Post 2"]


def test_a_folder_is_not_downloaded_again_as_a_zip():
    packed = 200, {"Content-Type": "application/zip"}, b"PK\3\4"
    index = "<a href=a.zip>a.zip</a> <a href=?download=zip>All</a>"
    with serving({"/pub/": index, "/pub/a.zip": packed, "/pub/?download=zip": packed}) as site:
        assert ss.mirror(site + "/pub/", "out", delay=0).records == 1


def test_comments_after_a_story_are_no_list_of_posts():
    story = (
        "<p>Warm the pot before the leaves go in, and let them stand for four minutes, or the tea is weak."
        * 5
    )
    comments = (
        "<article class=comment><p>I tried this at home, and the second cup was far better.</article>" * 12
    )
    with serving(
        {"/": f"<div class=post><h1>Tea</h1>{story}</div><section id=comments>{comments}</section>"}
    ) as site:
        ss.mirror(site, "out", markdown=True, delay=0)
    assert "Warm the pot" in Path("out/index.md").read_text()


def test_short_values_inside_a_page_with_no_main_part_are_saved():
    pair = '<div class="attribute"><div class="label">{}:</div><div class="value">{}</div></div>'.format
    prose = (
        "<p>The lid has a small chip, which does not show when it stands. The hinge was replaced in 1987.</p>"
    )
    values = pair("Status", "New") + pair("Priority", "Normal") + pair("Done", "20%")
    share = '<div class="share">Share this</div>'
    page = f"<title>Teapot</title><div>{prose * 2}<div>{values}</div>{share}{prose * 2}</div>"
    assert "Normal" not in ss.article(page).text
    mirrored({"/": page}, markdown=True)
    [text] = files().values()
    assert "Status:\n\nNew\n\nPriority:\n\nNormal\n\nDone:\n\n20%" in text and "Share" not in text


def test_a_captioned_picture_inside_a_page_with_no_main_part_is_saved():
    prose = (
        "<p>Part {} of the lid has a small chip, which does not show when it stands. The hinge is new.</p>"
    )
    parts = [prose.format(n) for n in range(6)]
    parts.insert(3, "<div><div><img src=/lid.png></div><div>Figure 9</div></div>")
    found = mirrored({"/": f"<title>Teapot</title><div>{''.join(parts)}</div>"}, markdown=True)
    assert "![](SITE/lid.png)" in found["index.md"]


@pytest.mark.parametrize("title", ["Learn C#", "#1 hit", "Pumps"])
@pytest.mark.parametrize(
    "heading", ["{sign} {title}", "{title}{sign}", "{title} {sign}", "{sign} {title} {sign}"]
)
def test_a_title_loses_its_permalink_sign_and_keeps_its_own(heading, title):
    heading = heading.format(sign="<a href=#top>#</a>", title=title)
    page = f"<main><h1>{heading}</h1><p>Warm the pot before the leaves go in, and let them stand.</main>"
    assert f'title: "{title}"' in mirrored({"/": page}, markdown=True)["index.md"]
    assert ss.article(page).title == title
