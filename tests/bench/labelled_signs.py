"""How often a real list page shows a sign of more: python tests/bench/labelled_signs.py FOLDER [-v]

Each page is taken as the only one that was read. One that has a next page should show a sign. One
that has none should not, unless a script loads the rest; -v lists those, to be read.
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

import harness  # noqa: F401 (it sets sys.path)

import stdscrape as ss
from stdscrape.paging.more import Evidence
from stdscrape.paging.page_rows import PageRows, row_keys
from stdscrape.runs.page import Page

counts = Counter()
for name in "next", "lists", "columns":
    folder = Path(sys.argv[1], name)
    for file, label in json.loads((folder / "labels.json").read_bytes()).items():
        page = Page(gzip.decompress((folder / file).read_bytes()), url=label["url"], encoding="utf-8")
        items = [item for found in ss.lists(page.document)[:1] for item in page.document.select(found.rows)]
        evidence = Evidence(page.url)
        evidence.note(page, PageRows(items, row_keys(items), items), None)
        sign, has_next = (
            evidence.sign_of_more(next_was_tried=False),
            bool(label.get("next") or ss.next_page(page.document)),
        )
        counts[has_next, bool(sign)] += bool(items)
        if items and "-v" in sys.argv and has_next != bool(sign):
            print(
                f"{name}/{file} {label['url'][:90]} {len(items)} rows:",
                sign or f"no sign, but {ss.next_page(page.document)}",
            )
for has_next in True, False:
    total = counts[has_next, True] + counts[has_next, False]
    print(
        f"{counts[has_next, True]} of {total} pages {'with' if has_next else 'without'} a next link show a sign"
    )
