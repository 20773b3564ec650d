"""A shop changes at random, and some nights fail or are killed. The file must always equal a simple model."""

import csv
import io
import json
import os
import random
import sqlite3
from contextlib import closing

import pytest
from apps import saved, serving
from commands import run

from stdscrape.cli import output
from stdscrape.export.merging import Merge

COLUMNS = ["name", "price", "note"]


class Killed(BaseException):
    pass


def change_at_random(shop, rng):
    for sku in rng.sample([f"T-{n}" for n in range(12)], rng.randrange(4)):
        if sku in shop and len(shop) > 4 and rng.random() < 0.4:
            del shop[sku]
        else:
            note = rng.choice(["", "", "Sold out", 'A "sale", today;=1'])
            shop[sku] = {"name": f"Teapot {sku}", "price": str(rng.randrange(5, 9)), "note": note}


def page_of(shop, skus):
    """The column of notes is there only while some item has one."""
    names = COLUMNS if any(item["note"] for item in shop.values()) else COLUMNS[:2]
    rows = "".join(f"<tr><td>{sku}<td>" + "<td>".join(shop[sku][name] for name in names) for sku in skus)
    return f"<table><tr><th>sku<th>{'<th>'.join(names)}{rows}</table>"


def rows_in(path):
    if not path.exists():
        return {}
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            records = list(map(dict, database.execute("SELECT * FROM records")))
    else:
        records = (
            saved(path) if path.suffix == ".csv" else list(map(json.loads, path.read_text().splitlines()))
        )
    assert len({record["sku"] for record in records}) == len(records)
    return {
        one["sku"]: {name: str(one.get(name) or "").replace(";'", ";") for name in COLUMNS} for one in records
    }


def replay(changes, listed):
    for row in csv.DictReader(io.StringIO(changes.replace(";'", ";"))):
        if row["change"] == "removed":
            del listed[row["sku"]]
            continue
        item = listed.setdefault(row["sku"], dict.fromkeys(COLUMNS, ""))
        assert item[row["column"]] == row["old"]
        item[row["column"]] = row["new"]


def kill_at(patch, path, is_late):
    """Stop just before the file takes the new rows; or, for a text file, just after."""

    def die(*_):
        raise Killed

    real = os.replace
    if path.suffix == ".db" or is_late:
        patch.setattr(Merge, "commit", die)
    else:
        patch.setattr(
            os, "replace", lambda old, new: die() if os.path.basename(new) == path.name else real(old, new)
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["shop.csv", "shop.jsonl", "shop.db"])
def test_the_file_equals_the_model_and_the_changes_rebuild_it(tmp_path, monkeypatch, name, seed):
    rng, path, pages = random.Random(seed), tmp_path / name, {}
    shop = {f"T-{n}": {"name": "Teapot", "price": "5", "note": ""} for n in range(6)}
    model, listed, printed = {}, {}, []
    monkeypatch.setattr(output, "show", printed.append)
    with serving(pages) as site:
        for _ in range(30):
            change_at_random(shop, rng)
            fate = rng.choice(["good"] * 4 + ["failed", "killed", "killed late"])
            pages["/"] = page_of(shop, list(shop)[:2]) + "<a rel=next href=/2>Next</a>"
            pages["/2"] = (500, {}, "") if fate == "failed" else page_of(shop, list(shop)[2:])
            printed.clear()
            words = "--next --key sku --changes - --quiet --delay 0 --retries 0 -o".split()
            if fate.startswith("killed"):
                with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
                    kill_at(patch, path, fate == "killed late")
                    run("tables", site + "/", *words, path)
            else:
                assert run("tables", site + "/", *words, path).returncode == (fate == "failed")
            if fate == "good" or (fate == "killed late" and path.suffix != ".db"):
                model.update(shop)
                replay("".join(printed), listed)
                assert listed == shop
            assert rows_in(path) == model
