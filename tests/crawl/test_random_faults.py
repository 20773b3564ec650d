"""Crawl and page a site under seeded faults and kills. No run may pass for whole unless it is.

STDSCRAPE_FAULT_SEEDS=200 tries that many seeds for each job.
"""

import os
import random
import subprocess
from pathlib import Path

import pytest
from commands import QUICK, names_in, run
from conftest import COMMAND
from sites import LOGIN, as_json, links

from fixtures.server import Raw, Reply, redirect

SEEDS = range(int(os.environ.get("STDSCRAPE_FAULT_SEEDS", 3)))
ROUNDS = 4


class Shop:
    """Shelves of items, each shelf also a page of a list and of an API. `faults` spoils some targets."""

    def __init__(self, serve, chance):
        self.shelves = [
            [f"{shelf}-{n}" for n in range(chance.randint(2, 4))] for shelf in range(chance.randint(3, 5))
        ]
        self.edition = 0  # in each item's name, so that a stale record shows
        self.faults = {}
        self.process = None
        self.sign_on = serve({"/authorize": LOGIN})
        routes = {"/login": LOGIN, "/renew": lambda request: redirect(self.renewing.pop())}
        self.server = serve({"*": self.answer, "/robots.txt": "", **routes})
        self.renewing = []

    def name(self, item):
        return f"Item {item} of edition {self.edition}"

    def records(self):
        return sorted(self.name(item) for shelf in self.shelves for item in shelf)

    def answer(self, request):
        fault = self.faults.get(request.target)
        return fault(self, request) if fault else self.page(request)

    def page(self, request):
        if request.path.startswith("/p/"):
            return f"<h1>{self.name(request.path[3:])}</h1>" + links("/list?page=0", "/dead")
        if request.path == "/map":  # the short way to the far shelves
            return links(*self.targets("/list"))
        if request.path not in ("/list", "/api"):
            return Reply("Not found", 404)
        number = int(request.query["page"])
        shelf = self.shelves[number] if number < len(self.shelves) else []
        if request.path == "/api":
            return as_json({"page": number, "items": [{"name": self.name(item)} for item in shelf]})
        rows = "".join(f'<li><a href="/p/{item}">{self.name(item)}</a>' for item in shelf)
        onward = f'<a class=next href="?page={number + 1}">Next</a>' if number + 1 < len(self.shelves) else ""
        return f"<ul>{rows}</ul>{onward}" + links("/map")

    def targets(self, path):
        if path == "/map":
            return [path]
        if path == "/p":
            return [f"/p/{item}" for shelf in self.shelves for item in shelf]
        return [f"{path}?page={number}" for number in range(len(self.shelves))]


def renew_cookie(shop, request):
    """No fault at all, if the redirects are followed."""
    del shop.faults[request.target]
    shop.renewing.append(request.target)
    return redirect("/renew")


def kill(shop, request):
    shop.process.kill()
    shop.process.wait()
    return Raw([])


def notice(shop, request):
    return "<p>Back soon"


def json_error(shop, request):
    return as_json({"error": "rate limit exceeded"})


FAULTS = [
    lambda shop, request: Reply("Oops", 500),
    lambda shop, request: Reply("No", 403),
    lambda shop, request: Reply("", 202),
    lambda shop, request: LOGIN,
    lambda shop, request: redirect("/login"),
    lambda shop, request: redirect(f"/login?next={request.path}"),
    lambda shop, request: redirect(shop.sign_on.url + "/authorize?client_id=shop"),
    lambda shop, request: redirect(request.target),
    lambda shop, request: Raw([b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<h1>It"]),
    renew_cookie,
]
CRAWL = "crawl {}/list?page=0 --match /p/ --field name=h1 --per-host 1"
# Each job's command, the paths that it reads, and the fault that only such a job can meet.
JOBS = {
    "crawl": (CRAWL, ["/list", "/p"], notice),
    "crawl with a state": (CRAWL + " --state s.db", ["/list", "/p"], notice),
    "crawl to a depth": (CRAWL + " --state s.db --max-depth 3", ["/map", "/list", "/p"], notice),
    "next links": ("records {}/list?page=0 li name=. --next a.next", ["/list"], notice),
    "page numbers": ("records {}/list?page=0 li name=. --page-param page", ["/list"], notice),
    "JSON pages": ("get {}/api?page=0 --path items --page-param page", ["/api"], json_error),
}


def choose_faults(chance, shop, paths, own_fault):
    targets = [target for path in paths for target in shop.targets(path)]
    faults = {target: chance.choice(FAULTS) for target in chance.sample(targets, chance.randint(0, 2))}
    if chance.random() < 0.3:  # as when a login expires: every page from some point on
        faults.update(dict.fromkeys(targets[chance.randrange(len(targets)) :], chance.choice(FAULTS)))
    if chance.random() < 0.3:  # a crawl knows a notice only by meeting it at several URLs
        faults.update(dict.fromkeys(chance.sample(shop.targets(paths[-1]), 3), own_fault))
        if "/p" in paths:
            faults = {target: one for target, one in faults.items() if target.startswith("/p/")}
    elif chance.random() < 0.3:
        faults[chance.choice(targets)] = kill
    return faults


def exit_code(shop, words):
    """None if the run was killed. Only a run that may be needs a process of its own."""
    if kill not in shop.faults.values():
        return run(*words).returncode
    with subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE) as shop.process:
        assert b"Traceback" not in shop.process.stderr.read()
    return shop.process.returncode if shop.process.returncode in (0, 1, 2) else None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("job", JOBS)
def test_a_run_is_whole_or_says_that_it_is_not(serve, job, seed):
    chance = random.Random(f"{job} {seed}")
    shop = Shop(serve, chance)
    command, paths, own_fault = JOBS[job]
    words = [*command.format(shop.server.url).split(), *QUICK, "-o", "out.csv"]
    Path("out.csv").write_text("name\nfrom an earlier day\n")
    for faults in [*(choose_faults(chance, shop, paths, own_fault) for _ in range(ROUNDS)), {}]:
        shop.faults, before = dict(faults), Path("out.csv").read_bytes()
        shop.renewing.clear()
        code = exit_code(shop, words)
        if code == 0:
            assert sorted(names_in("out.csv")) == shop.records()
            shop.edition += 1
        else:
            assert code in (1, None) and Path("out.csv").read_bytes() == before
            assert set(faults.values()) - {renew_cookie}, "a false alarm"
