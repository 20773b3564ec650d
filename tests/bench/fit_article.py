"""Fit the weights of `article`, and write them to stdscrape/guess/article/weights.py.

    python tests/bench/fit_article.py FOLDER

FOLDER holds the labelled sets that docs/conformance.md describes, and their scorer. Every third
page is left out, for labelled_articles.py to judge by. It needs numpy.

Each look is a logistic regression over blocks. Both are then tuned together for what is measured:
the overlap of the words kept with the words wanted, page by page.
"""

import gzip
import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

import stdscrape as ss  # noqa: E402
from stdscrape.guess.article.boxes import boxes_of  # noqa: E402
from stdscrape.guess.article.features import first_look, second_look  # noqa: E402

PAGE_WEIGHT = {"wcxb": 1.0, "zyte": 2.0, "trafilatura": 1.0}
words = re.compile(r"\w+").findall


def labelled_pages(folder):
    for name in PAGE_WEIGHT:
        labels = json.loads(gzip.decompress((folder / "articles" / name / "truth.json.gz").read_bytes()))
        for number, (file, label) in enumerate(labels.items()):
            if number % 3:
                page = gzip.decompress((folder / "articles" / name / file).read_bytes())
                yield name, label, boxes_of(ss.parse(page))


def marks_by_text(blocks, label):
    """Each block's count of words, how many of them are wanted, and how many the page should give."""
    wanted = words(label["text"].lower())
    runs = {size: set(zip(*(wanted[at:] for at in range(size)))) for size in (2, 3, 4)}
    runs[1] = {tuple(words(line.lower())) for line in label["text"].splitlines()}
    found = [words(block.text.lower()) for block in blocks]
    left, hits = Counter(wanted), [0] * len(blocks)
    for at in sorted(range(len(blocks)), key=lambda at: -len(found[at])):  # a word is wanted only so often
        size = max(1, min(4, len(found[at])))
        own = list(zip(*(found[at][start:] for start in range(size))))
        if own and sum(run in runs[size] for run in own) >= 0.4 * len(own):
            shared = Counter(found[at]) & left
            left.subtract(shared)
            hits[at] = sum(shared.values())
    return list(map(len, found)), hits, len(wanted)


def marks_by_snippets(blocks, label):
    """The same where only some snippets are labelled: each counts as one word."""
    hits, misses = (
        [
            sum("".join(words(part)) in text for part in label[key])
            for text in ("".join(words(b.text)) for b in blocks)
        ]
        for key in ("with", "without")
    )
    hits = np.array(hits) * min(1, len(label["with"]) / max(1, sum(hits)))
    return (
        hits + np.array(misses) * min(1, len(label["without"]) / max(1, sum(misses))),
        hits,
        len(label["with"]),
    )


def matrix(look, pages):
    rows = [features for boxes in pages for _, features in look(boxes)]
    names = sorted({name for row in rows for name in row})
    return names, np.array([[row.get(name, 0) for name in names] for row in rows], dtype=np.float32)


def chance(scores):
    return (1 + np.tanh(scores / 2)) / 2


def regress(table, share, weight):
    """Logistic regression by Newton's method, with a small pull towards zero."""
    found, pull = np.zeros(table.shape[1]), 0.2
    for _ in range(8):
        guess = chance(table @ found)
        slope = table.T @ (weight * (guess - share)) + pull * found
        bend = (table.T * (weight * guess * (1 - guess))) @ table + pull * np.eye(len(found))
        found -= np.linalg.solve(bend, slope)
    return found


def tune(table, start, page, counts, hits, wanted, worth):
    """Climb the pages' mean F1, in which a block counts by its chance of being kept."""
    found, speed, scale = start.copy(), 0, 0
    for step in range(1, 151):
        kept = chance(table @ found.astype(np.float32))
        total = np.bincount(page, kept * counts) + wanted
        f1 = 2 * np.bincount(page, kept * hits) / total
        gain = (worth / total)[page] * (2 * hits - f1[page] * counts) * kept * (1 - kept)
        slope = table.T @ gain.astype(np.float32) - 0.3 * (found - start)
        speed, scale = 0.9 * speed + 0.1 * slope, 0.99 * scale + 0.01 * slope**2  # Adam
        found += 0.03 * speed / (np.sqrt(scale / (1 - 0.99**step)) + 1e-8)
        # Features overlap, so tuning could turn one round to offset another. The table would then mislead.
        found = np.where(found * start < start**2 / 3, start / 3, found)
    return found


def fit(labelled):
    pages, blocks, columns, wanted, worth = [], [], [], [], []
    for name, label, boxes in labelled:
        own = [box for box in boxes if box.text]
        counts, hits, total = (marks_by_text if "text" in label else marks_by_snippets)(own, label)
        if total and sum(hits) > 0.3 * total:  # else the labelled text is not in the markup
            columns.append([[len(pages)] * len(own), counts, hits])
            pages.append(boxes)
            blocks += own
            wanted.append(total)
            worth.append(PAGE_WEIGHT[name])
    page, counts, hits = np.hstack(columns)
    page, wanted, worth = page.astype(int), np.array(wanted), np.array(worth)
    share = hits / np.maximum(counts, 1e-9)
    weight = counts * (worth / (wanted + 0.2 * np.bincount(page, counts)))[page]
    first_names, first_table = matrix(first_look, pages)
    first = regress(first_table, share, weight)
    marks = page, counts, hits, wanted, worth
    for is_last in (False, True):
        for block, score in zip(blocks, first_table @ first):
            block.score = float(score)
        second_names, second_table = matrix(second_look, pages)
        second = tune(second_table, regress(second_table, share, weight), *marks)
        if not is_last:  # the first score is a feature of the second look, so its weights can be tuned there
            at = second_names.index("first score")
            both = np.hstack([first_table * np.float32(second[at]), np.delete(second_table, at, 1)])
            start = np.hstack([first, np.delete(second, at)])
            first = tune(both, start, *marks)[: len(first)]
    return dict(zip(first_names + second_names, [*first, *second])), first_names, second_names


def write(weights, first_names, second_names):
    lines = ['"""What each feature adds to a score. tests/bench/fit_article.py writes this file."""', ""]
    lines.append("FEATURE_WEIGHTS = {")
    for title, names in [("The first look", first_names), ("The second look", second_names)]:
        lines.append(f"    # {title}")
        lines += [
            f'    "{name}": {weights[name]:.2f},' for name in sorted(names, key=lambda name: -weights[name])
        ]
    (ROOT / "stdscrape/guess/article/weights.py").write_text("\n".join([*lines, "}", ""]), encoding="utf-8")


if __name__ == "__main__":
    write(*fit(labelled_pages(Path(sys.argv[1]))))
