"""Gitea, on SQLite, read by a visitor who has not logged in: a repository's issues, and the API."""

import json

from books import BOOKS, GENRES, NONE, ONE, PAGE, truth
from run import Job
from stage import need

CONFIG = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
"""


def start(stage):
    gitea = [need("gitea"), "--work-path", stage.folder, "--config", stage.folder / "app.ini"]
    stage.write("app.ini", CONFIG.format(port=stage.port, url=stage.url))
    stage.leave_root()
    stage.run(*gitea, "migrate")
    user = ["--username=clerk", "--password=salted-popcorn", "--email=clerk@example.org", "--access-token"]
    token = stage.run(*gitea, "admin", "user", "create", *user).partition("created... ")[2].split()[0]
    stage.serve(*gitea, "web")

    def post(path, **data):
        headers = {"Authorization": f"token {token}", "Content-Type": "application/json"}
        return json.loads(stage.request(f"/api/v1{path}", json.dumps(data).encode(), headers))["id"]

    post("/user/repos", name="shop", auto_init=True)
    labels = {genre: post("/repos/clerk/shop/labels", name=genre, color="#336699") for genre in GENRES}
    for book in BOOKS:
        post(
            "/repos/clerk/shop/issues",
            title=book["title"],
            body=book["summary"],
            labels=[labels[book["genre"]]],
        )


ISSUES, API = "/clerk/shop/issues", f"/api/v1/repos/clerk/shop/issues?limit={PAGE}"
LINK = "URL" + ISSUES + "/{id}"
COLUMNS = ("{title}", LINK, "#{id}", "{genre}")
IN_API = ("{title}", LINK, "{id}", "{genre}", "{summary}")
JOBS = [
    Job(f"records {ISSUES} --next", truth(*COLUMNS)),
    Job(f"records {ISSUES} --page-param page", truth(*COLUMNS)),
    Job(
        f"records {ISSUES} --next --detail link --field summary=.render-content",
        truth("{title}", "{summary}"),
    ),
    Job(f"records {ISSUES}?q={ONE}", truth(*COLUMNS, word=ONE)),
    Job(f"records {ISSUES}?q={NONE}", []),
    Job(f"records {API} --next", truth(*IN_API)),
    Job(f"records {API} --page-param page", truth(*IN_API)),
    Job(f"records {API}&q={ONE} --next", truth(*IN_API, word=ONE)),
    Job(f"records {API}&q={NONE} --next", []),
    # Both crawls meet "New issue", which leads to the login. The filters make the first some 8,500 pages long.
    Job(f"crawl {ISSUES}", truth(LINK), others=True),
    Job(rf"crawl {ISSUES} --follow '/issues($|/|\?page=)' --match '/issues/\d+$'", truth(LINK)),
]
