"""A crawl that is killed, or fills the disk, resumes with each record once."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import COMMAND
from sites import gaps, links


def assert_whole():
    texts = [json.loads(line)["text"] for line in Path("out.jsonl").read_text().splitlines()]
    assert sorted(texts) == sorted(f"{number}{half}" for number in range(60) for half in "ab")


def tree_site(request):
    number = int(request.path[1:] or 0)
    below = (f"/{child}" for child in range(3 * number + 1, 3 * number + 4) if child < 60)
    return f"<li>{number}a<li>{number}b</li>" + links("/secret", *below)


def crawl_command(server):
    return [
        *COMMAND,
        "crawl",
        server.url,
        "--rows",
        "li",
        "--delay",
        "0.005",
        "--state",
        "s.db",
        "-o",
        "out.jsonl",
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_killed_crawl_resumes_with_each_record_once(serve):
    server = serve({"*": tree_site, "/robots.txt": "User-agent: *\nDisallow: /secret"})
    stops = [
        (1, signal.SIGKILL),
        (7, signal.SIGKILL),
        (20, signal.SIGINT),
        (33, signal.SIGKILL),
        (50, signal.SIGKILL),
    ]
    for requests, sent in stops:
        with subprocess.Popen(crawl_command(server), stderr=subprocess.PIPE) as process:
            while len(server.requests) < requests and process.poll() is None:
                time.sleep(0.001)
            process.send_signal(sent)
            said = process.stderr.read()
        assert sent == signal.SIGKILL or (process.returncode == 130 and b"resume" in said)
        assert not Path("out.jsonl").exists()
    subprocess.run(crawl_command(server), check=True, capture_output=True)
    assert_whole()
    pages = [target for target in server.targets if target != "/robots.txt"]
    assert "/secret" not in pages and len(pages) <= 60 + len(stops)
    assert min(gaps(server)) >= 0.005
    assert sorted(os.listdir()) == ["out.jsonl", "s.db"]


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_a_full_disk_loses_nothing(serve):
    server = serve({"*": tree_site, "/robots.txt": "User-agent: *\nDisallow: /secret"})
    limited = (
        "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)); "
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    full = subprocess.run([sys.executable, "-c", limited, *crawl_command(server)], capture_output=True)
    assert full.returncode == 1 and b"check the disk" in full.stderr
    subprocess.run(crawl_command(server), check=True, capture_output=True)
    assert_whole()
    assert server.targets.count("/") == 1
