"""Roundup's classic tracker: issues in a table that has its pager, and its group headings, as rows."""

import json

from books import BOOKS, EVERY, NONE, ONE, PAGE, truth
from run import Job
from stage import NOBODY

SEED = """
import json
from roundup import instance

db = instance.open("tracker").open("admin")
books = json.load(open("books.json"))
keywords = {name: db.keyword.create(name=name) for name in sorted({book["author"] for book in books})}
for book in books:
    message = db.msg.create(content=book["summary"], author="1")
    db.issue.create(title=book["title"], keyword=[keywords[book["author"]]], messages=[message],
                    priority=str(book["id"] % 3 + 1))
db.commit()
"""


def start(stage):
    stage.write("books.json", json.dumps(BOOKS))
    admin = ["roundup-admin", "-i", "tracker"]
    config = f"tracker_web={stage.url}/shop/,mail_domain=example.org,mail_host=localhost,mail_debug=mail.log"
    stage.run(*admin, "install", "classic", "sqlite", config)  # mail_debug sends all mail to a file
    stage.run(*admin, "initialise", "popcorn")
    stage.run("python", "-c", SEED)
    stage.give_folder_away()  # not leave_root(), as Python may be in a folder that only root can read
    stage.serve("roundup-server", "-n", "127.0.0.1", "-p", stage.port, "-u", NOBODY, "shop=tracker")


LIST = f"/shop/issue?@columns=id,title,keyword&@sort=id&@pagesize={PAGE}"
COLUMNS = ("{title}", "{id}", "{author}")
ALL, HIT = truth(*COLUMNS), truth(*COLUMNS, word=ONE)
JOBS = [
    Job("records /shop/ --next", truth("{title}", "{id}")),  # one page, grouped by priority
    Job("tables /shop/ --next", truth("{title}", "{id}")),
    Job(f"records {LIST} --next", ALL),
    Job(f"tables {LIST} --next", ALL),
    Job(f"records {LIST}&@group=priority --next", ALL),
    Job(f"tables {LIST}&@group=priority --next", ALL),
    Job(f"records {LIST} --next --detail link --field 'about=.messages pre'", truth("{title}", "{summary}")),
    Job(f"records {LIST}&@search_text={EVERY} --next", ALL),
    Job(f"records {LIST}&@search_text={ONE}", HIT),
    Job(f"tables {LIST}&@search_text={ONE}", HIT),
    Job(f"records {LIST}&@search_text={NONE}", []),
    Job(f"tables {LIST}&@search_text={NONE}", []),
]
