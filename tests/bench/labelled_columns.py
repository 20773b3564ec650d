"""Score `records` on a folder of labelled pages: python tests/bench/labelled_columns.py FOLDER

The folder holds `score_columns.py` and `columns/`. Every third page is put aside, and no rule is tuned on it.
"""

import sys

from harness import row

import stdscrape as ss

READINGS = {
    "With no selectors": lambda page, url, first: ss.records(ss.parse(page, url=url)),
    "With the first record as the example": lambda page, url, first: ss.records(
        ss.parse(page, url=url), example=first
    ),
}


def main(folder):
    sys.path.insert(0, folder)
    import score_columns

    row("Pages that are ready to use", "Put aside", "Tuned on", "All", "Rows F1", "Cells")
    row(*["---"] * 6)
    for label, read in READINGS.items():
        whole, pages = score_columns.score(read)
        ready = [page["ready"] for page in pages.values()]
        parts = ready[0::3], ready[1::3] + ready[2::3], ready
        row(
            label, *(f"{sum(part)} of {len(part)}" for part in parts), str(whole["rows"]), str(whole["cells"])
        )


if __name__ == "__main__":
    main(sys.argv[1])
