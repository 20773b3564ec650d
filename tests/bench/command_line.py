"""The command line."""

import shutil

import requests
from bs4 import BeautifulSoup
from harness import CORPUS, ROOT, job, race, shop
from processes import nginx, python

import stdscrape as ss


@job
def commands_job():
    """Each command as a whole process, beside the script that one would write for it."""
    soup = "import sys, requests, bs4; page = bs4.BeautifulSoup(open(sys.argv[1], 'rb'), 'lxml'); "
    scripts = {
        "tables": soup + "print([[cell.text for cell in row('td')] for row in page('tr')])",
        "links": soup + "print([(one['href'], one.text) for one in page('a', href=True)])",
        "images": soup + "print([one.get('src') for one in page('img')])",
        "text": soup + "print(page.get_text())",
        "forms": soup + "print([one.get('name') for one in page.select('form input')])",
        "meta": soup + "print(page.title.text, [one.attrs for one in page('meta')])",
        "select a": soup + "print([one.text for one in page.select('a')])",
        "records li name=a": soup + "print([one.a and one.a.text for one in page.select('li')])",
        "records": soup + "print([one.a and one.a.text for one in page.select('li')])",
        "where e": soup + "print(page.find(string=lambda text: 'e' in text).parent.name)",
    }
    with nginx() as (url, folder):
        (folder / "small.html").write_text(shop(20))
        (folder / "robots.txt").write_text("User-agent: *\nDisallow: /1")
        (folder / "sitemap.xml").write_text(
            "<urlset>" + f"<url><loc>{url}/1</loc></url>" * 1000 + "</urlset>"
        )
        prose = "<p>The kettle was on before dawn, and the first customers came in at six.</p>" * 40
        (folder / "story.html").write_text(f"<title>Tea</title><article><h1>Tea</h1>{prose}</article>")
        others = {
            f"article {folder}/story.html": soup + "print(page.title.text, [one.text for one in page('p')])",
            f"feed {next(CORPUS.glob('conformance/real-feeds/*/rss_2.0_bbc.xml'))}": "import sys, feedparser; print(feedparser.parse(sys.argv[1]).entries)",
            f"get {url}/0": "import sys, requests; print(requests.get(sys.argv[1]).text)",
            f"robots {url}/0": f"import requests, protego; protego.Protego.parse(requests.get('{url}/robots.txt').text)",
            f"sitemap {url}/sitemap.xml --delay 0": "import sys, requests, bs4; print(bs4.BeautifulSoup(requests.get(sys.argv[1]).content, 'xml')('loc'))",
        }

        def compare(label, words, script):
            race(
                label,
                [words],
                lambda one: python("-m", "stdscrape", *one),
                {"script": lambda one: python("-c", script, one[1])},
                12,
            )

        # The script's libraries keep their bytecode, as pip writes it when it installs them.
        shutil.copytree(
            ROOT / "stdscrape", folder / "stdscrape", ignore=shutil.ignore_patterns("__pycache__")
        )
        race(
            "`stdscrape tables`, 3 KB, from a copy with no bytecode cache",
            [folder / "small.html"],
            lambda one: python("-B", "-m", "stdscrape", "tables", one, root=folder),
            {"script": lambda one: python("-c", scripts["tables"], one)},
            12,
        )
        for line, script in scripts.items():
            name, *rest = line.split()
            label = "`stdscrape records`, no selector" if line == "records" else f"`stdscrape {name}`"
            for size, path in (
                ("3 KB", folder / "small.html"),
                ("450 KB", CORPUS / "conformance/tables/wikipedia_states.html"),
            ):
                compare(f"{label}, {size}", [name, path, *rest], script)
        for line, script in others.items():
            compare(f"`stdscrape {line.split()[0]}`", line.split(), script)
        for line in (
            f"explain tree {folder}/small.html",
            f"crawl {url}/0 --delay 0 --max-pages 100",
            "bundle",
        ):
            race(
                f"`stdscrape {line.split()[0]}`",
                [line.split()],
                lambda one: python("-m", "stdscrape", *one),
                {},
            )
        race(
            "`walk_sitemap`, 1,000 URLs",
            [url + "/sitemap.xml"] * 10,
            lambda one: list(ss.walk_sitemap(one, delay=0)),
            {
                "requests+bs4": lambda one: [
                    loc.text for loc in BeautifulSoup(requests.get(one).content, "xml")("loc")
                ]
            },
        )
