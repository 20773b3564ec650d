"""MediaWiki, on SQLite: special pages, a category, the search and the API."""

from urllib.parse import quote

from books import BOOKS, EVERY, NONE, ONE, PAGE, truth
from run import Job
from stage import need

SETTINGS = f"""
$wgCategoryPagingLimit = {PAGE};
$wgCacheDirectory = __DIR__ . '/cache';
$wgPingback = $wgEnableEmail = false;
"""


def start(stage):
    source, php = need("/usr/share/mediawiki"), need("php")
    text = "{summary}\n\n== Author ==\n{author}\n\n[[Category:Books]]"
    pages = [stage.write(f"pages/{book['title']}", text.format(**book)) for book in BOOKS]
    pages.append(stage.write("pages/Main Page", "See [[:Category:Books]]."))
    pages.append(stage.write("pages/Category:Books", "All that the shop sells."))
    stage.leave_root()
    scripts, settings = f"{source}/maintenance", stage.folder / "LocalSettings.php"
    stage.env["MW_CONFIG_FILE"] = str(settings)
    places = [
        f"--dbpath={stage.folder}",
        f"--confpath={stage.folder}",
        f"--server={stage.url}",
        "--scriptpath=",
    ]
    stage.run(
        php, f"{scripts}/install.php", "--dbtype=sqlite", *places, "--pass=salted-popcorn", "Shop", "Clerk"
    )
    stage.write(settings.name, settings.read_text() + SETTINGS)
    stage.run(php, f"{scripts}/importTextFiles.php", "--overwrite", *pages)
    stage.run(php, f"{scripts}/runJobs.php")
    stage.serve(php, "-S", f"127.0.0.1:{stage.port}", "-t", source)


def link(title):
    return "URL/index.php/" + quote(title.replace(" ", "_"))


TITLES, MAIN = truth("{title}"), [["Main Page"]]
LINKED = [[title, link(title)] for [title] in TITLES]
PAGES = [[link(title), f"{title} - Shop"] for [title] in TITLES]
CATEGORY = "/index.php/Category:Books"
SHORT = f"/index.php?title=Special:ShortPages&limit={PAGE}"
SEARCH = "/index.php?title=Special:Search&fulltext=1&search="
API = "/api.php?action=query&format=json"
JOBS = [
    Job(f"records {CATEGORY} --next", LINKED),
    Job(
        f"records {CATEGORY} --next --detail link --field 'summary=#bodyContent p'",
        truth("{title}", "{summary}"),
    ),
    Job("records /index.php?title=Special:AllPages", LINKED + MAIN),
    Job(f"records {SHORT} --next", LINKED + MAIN),
    Job(f"records {SHORT} --page-param offset", LINKED + MAIN),
    Job(f"records {SEARCH}{EVERY} --next", LINKED),
    Job(f"records {SEARCH}{EVERY} --page-param offset", LINKED),
    Job(f"records {SEARCH}{ONE}", truth("{title}", word=ONE)),
    Job(f"records {SEARCH}{NONE}", []),
    Job(f"records {API}&list=allpages&aplimit={PAGE} --next", TITLES + MAIN),
    Job(f"records {API}&generator=allpages&gaplimit={PAGE} --next", TITLES + MAIN),
    Job(f"records {API}&list=search&srwhat=text&srsearch={EVERY} --next", TITLES),
    Job(f"records {API}&list=search&srwhat=text&srsearch={EVERY} --page-param sroffset", TITLES),
    Job(f"records {API}&list=search&srsearch={ONE}", truth("{title}", word=ONE)),
    Job(f"records {API}&list=search&srsearch={NONE}", []),
    Job("crawl /", PAGES, others=True),
    Job(
        "crawl / --match 'php/[^:]*_(Harbour|Summer)$'",
        [row for row in PAGES if row[0].endswith(("Harbour", "Summer"))],
    ),
]
