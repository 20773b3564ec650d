"""Requests, downloads and pages of a list, from nginx on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import requests
import urllib3
from bs4 import BeautifulSoup
from harness import job, race, row
from processes import nginx, peak_of

import stdscrape as ss


@job
def http_job():
    with nginx() as (url, folder), ss.Session() as ours, requests.Session() as theirs:
        pool = urllib3.PoolManager()
        urls = [f"{url}/{number}" for number in range(2000)]
        peers = {"requests": theirs.get, "urllib3": lambda one: pool.request("GET", one)}
        race("`Session.get`, CPU for 2,000 pages of 18 KB", urls, ours.get, peers, clock=time.process_time)
        race(
            "`get`, CPU for 500 connections",
            urls[:500],
            ss.get,
            {"requests": requests.get},
            clock=time.process_time,
        )
        race(
            "`post`, CPU for 500 connections",
            urls[:500],
            lambda one: ss.post(one, data={"a": 1}, check=False),
            {"requests": lambda one: requests.post(one, data={"a": 1})},
            clock=time.process_time,
        )

        before = len(os.listdir("/proc/self/fd"))
        with ss.Session() as session, ThreadPoolExecutor(16) as threads:
            assert sum(len(page.content) > 0 for page in threads.map(session.get, urls * 5)) == 10_000
        row(
            "10,000 requests over 16 threads",
            f"{len(os.listdir('/proc/self/fd')) - before} sockets left open",
            "",
        )

        def stream(one):
            with theirs.get(one, stream=True) as reply, open(folder / "copy", "wb") as file:
                file.writelines(reply.iter_content(1 << 16))
            (folder / "copy").unlink()

        def follow_next(one):
            for _ in range(200):
                one = url + BeautifulSoup(theirs.get(one).content, "lxml").find("link", rel="next")["href"]

        with open(folder / "big", "wb") as file:
            file.truncate(10**9)
        race(
            "`download`, CPU for 1 GB",
            [url + "/big"],
            lambda one: ours.download(one, folder / "copy").unlink(),
            {"requests": stream},
            2,
            time.process_time,
        )
        row(
            "`download`, 1 GB, peak memory",
            peak_of(
                "import sys, stdscrape as ss; ss.Session().download(*sys.argv[1:])",
                url + "/big",
                folder / "copy",
            ),
            "",
        )
        race(
            "`paginate`, 200 pages",
            urls[:1],
            lambda one: list(ss.paginate(one, max_pages=200, delay=0)),
            {"requests+bs4": follow_next},
        )
