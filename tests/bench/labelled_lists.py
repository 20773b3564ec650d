"""Score `lists` on a folder of labelled pages: python tests/bench/labelled_lists.py FOLDER

The folder holds `score.py` and `lists/`. Every third page is put aside, and no rule is tuned on it.
"""

import sys

from harness import row

import stdscrape as ss
from stdscrape.guess.lists.groups import second_halves


def best_rows(page, url):
    document = ss.parse(page, url=url)
    return [item for best in ss.lists(document)[:1] for item in document.select(best.rows)]


def whole_items(page, url):
    """The text of a pair, such as <dt> and <dd>, has both halves."""
    rows = best_rows(page, url)
    seconds = {second.previous_sibling: second.text for second in second_halves(rows)} if rows else {}
    return [f"{item.text} {seconds.get(item, '')}" for item in rows]


def rows_alone(page, url):
    return [item.text for item in best_rows(page, url)]


READINGS = {
    "An item's text, with both halves of a pair such as `dt` and `dd`": whole_items,
    "Only the element that `rows` selects": rows_alone,
}


def mean_f1(results):
    return sum(result["f1"] * result["pages"] for result in results) / sum(
        result["pages"] for result in results
    )


def main(folder):
    sys.path.insert(0, folder)
    import score

    row("Item F1", "Put aside", "Tuned on", "All", "Errors")
    row(*["---"] * 5)
    for label, read in READINGS.items():
        thirds = [score.lists(read, slice(start, None, 3)) for start in range(3)]
        whole = score.lists(read)
        scores = [f"{mean_f1(part):.3f}" for part in (thirds[:1], thirds[1:], [whole])]
        row(label, *scores, str(whole["errors"]))


if __name__ == "__main__":
    main(sys.argv[1])
