"""Time our way of doing a job beside its peers', in one run."""

import gc
import json
import sys
import time
import tracemalloc
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
sys.path.append(str(ROOT / "tests"))  # last, so that no helper of the tests hides a file of this folder

from corpus import CORPUS  # noqa: E402

JOBS = {}
URL = "https://example.org/dir/page.html"


def job(function):
    JOBS[function.__name__.removesuffix("_job")] = function
    return function


def race(label, inputs, ours, peers, rounds=5, clock=time.perf_counter):
    """Print a row: our best time over all the inputs, and each peer's as a multiple of it.

    The runners take turns, so that a busy moment on the machine hurts them alike.
    """
    runners = {"ours": ours, **peers}
    best = dict.fromkeys(runners, float("inf"))
    spent = dict.fromkeys(runners, 0.0)
    for turn in range(rounds):
        for name, run in runners.items():
            if turn < 2 or spent[name] < 10:
                gc.collect()
                start = clock()
                for one in inputs:
                    run(one)
                took = clock() - start
                best[name], spent[name] = min(best[name], took), spent[name] + took
    times = {name: best[name] / best["ours"] for name in peers}
    ratios = ", ".join(f"{name} {one:.{2 if one < 2 else 1}f}x" for name, one in times.items())
    row(label, f"{best['ours'] * 1000:,.0f} ms", ratios)


def peak_memory(work):
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


@cache
def pages():
    """The 93 real pages, which the parser was tuned on."""
    return [path.read_bytes().decode("utf-8-sig") for path in sorted(CORPUS.glob("pages/*.html"))]


@cache
def other_pages():
    """Real pages that no tuning used."""
    import stdscrape as ss

    patterns = ("tables/*.html", "metadata/songkick/*.html", "legacy-encodings/*/*.html")
    paths = sorted(path for pattern in patterns for path in (CORPUS / "conformance").glob(pattern))
    return [ss.decode(path.read_bytes()).text for path in paths]


def browser_queries(kind):
    return json.loads((CORPUS / "pages/browser.json").read_bytes())[kind]


def big_table(rows=10_000):
    body = "".join(
        "<tr>" + "".join(f"<td>r{row}c{n}</td>" for n in range(10)) + "</tr>\n" for row in range(rows)
    )
    return "<table><tr>" + "".join(f"<th>h{n}</th>" for n in range(10)) + f"</tr>{body}</table>"


def shop(items):
    goods = "".join(
        f'<li class="item"><h3><a href="/goods/{n}">Item {n}</a></h3><img src="/{n}.jpg" alt="">'
        f'<span class="price">{n}.50</span></li>\n'
        for n in range(items)
    )
    form = '<form action="/s"><input name="q"><select name="by"><option>name</option></select></form>'
    data = '<script type="application/ld+json">{"@type": "Store"}</script>'
    return f"<!DOCTYPE html><html><head><title>Shop</title>{data}</head><body>{form}<ul>{goods}</ul>{big_table(3)}</body></html>"


def sizes():
    """Small and large inputs, none used for tuning."""
    return {"small": [shop(5)] * 300, "large": other_pages()}
