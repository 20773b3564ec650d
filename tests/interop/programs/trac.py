"""Trac: tickets in queries, reports and searches, and its wiki."""

import json

from books import BOOKS, EVERY, NONE, ONE, PAGE, truth
from run import Job

CONFIG = f"[query]\nitems_per_page = {PAGE}\n[report]\nitems_per_page = {PAGE}\n[project]\nurl =\n"
SEED = """
import json
from trac.env import Environment
from trac.ticket.model import Ticket
from trac.wiki.model import WikiPage

env = Environment("project")

def save_page(name, text):
    page = WikiPage(env, name)
    page.text = text
    page.save("clerk", "")

save_page("WikiStart", "= Books =\\n[[TitleIndex(Books/)]]")
for book in json.load(open("books.json")):
    ticket = Ticket(env)
    ticket.populate(dict(summary=book["title"], description=book["summary"], reporter="clerk", status="new",
                         owner=book["author"], component=book["genre"], milestone=f"milestone{book['id'] % 2 + 1}"))
    ticket.insert()
    save_page("Books/" + book["slug"], "= {title} =\\nBy {author}.".format(**book))
"""


def start(stage):
    stage.write("config.ini", CONFIG)
    stage.write("books.json", json.dumps(BOOKS))
    stage.run("trac-admin", "project", "initenv", "Shop", "sqlite:db/trac.db", "--config=config.ini")
    stage.run("python", "-c", SEED)
    stage.serve("tracd", "--single-env", "--hostname", "127.0.0.1", "--port", stage.port, "project")


QUERY = "/query?status=new&col=id&col=summary&col=owner&col=component&order=id"
COLUMNS = ("{title}", "#{id}", "{author}", "{genre}")
ALL, HIT = truth(*COLUMNS), truth(*COLUMNS, word=ONE)
GROUPED = truth("{title}", "#{id}", "{author}")
SEARCH = "/search?noquickjump=1&ticket=on&q="
WIKI = "URL/wiki/Books/{slug}"
JOBS = [
    Job(f"records {QUERY} --next", ALL),
    Job(f"tables {QUERY} --next", ALL),
    Job(f"records {QUERY} --page-param page", ALL),
    Job(f"records {QUERY}&group=component --next", GROUPED),
    Job(f"tables {QUERY}&group=component --next", GROUPED),
    Job(
        f"records {QUERY} --next --detail link --field 'about=.description p'", truth("{title}", "{summary}")
    ),
    Job("records /report/1 --next", ALL),
    Job("tables /report/1 --next", ALL),
    Job("tables /report/1 --page-param page", ALL),
    Job("records /report/3 --next", ALL),  # grouped by milestone
    Job("tables /report/3 --next", ALL),
    Job(f"records {QUERY}&summary=~{ONE}", HIT),
    Job(f"tables {QUERY}&summary=~{ONE}", HIT),
    Job(f"records {QUERY}&summary=~{NONE}", []),
    Job(f"tables {QUERY}&summary=~{NONE}", []),
    Job(f"records {SEARCH}{EVERY} --next", truth("URL/ticket/{id}", "{summary}")),
    Job(f"records {SEARCH}{ONE}", truth("URL/ticket/{id}", "{summary}", word=ONE)),
    Job(f"records {SEARCH}{NONE}", []),
    # Trac's pages say nofollow. --follow keeps the crawl out of the queries and the timeline.
    Job("crawl /wiki --follow '/wiki/[^?]*$' --ignore-robots", truth(WIKI), others=True),
    Job(
        r"crawl /wiki --follow '/wiki/[^?]*$' --match '/book-\d+$' --field 'title=#wikipage h1' --ignore-robots",
        truth(WIKI, "{title}"),
    ),
]
