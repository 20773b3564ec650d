"""Typing records, and writing them."""

import csv
import json
import random
import sqlite3
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pandas
import price_parser
from harness import (
    CORPUS,
    big_table,
    job,
    race,
    row,
)
from processes import peak_of

import stdscrape as ss


@job
def typed_job():
    """One round each, as a second would find the dates' parts cached."""
    chance = random.Random(1)
    moments = [
        datetime(2010, 1, 1) + timedelta(seconds=chance.randrange(3650 * 86400)) for _ in range(100_000)
    ]
    columns = {
        "prices": [f"${chance.uniform(1, 9999):,.2f}" for _ in moments],
        "date-times": [f"{one:%Y-%m-%d %H:%M:%S}" for one in moments],
        "d/m/y dates": [f"{one:%d/%m/%Y}" for one in moments],
    }
    for kind, texts in columns.items():
        records = [{"value": text} for text in texts]
        race(f"`typed`, CPU for 100,000 {kind}", [records], ss.typed, {}, 1, time.process_time)


@job
def price_job():
    texts = [case["input"] for case in json.loads((CORPUS / "labelled/prices.json").read_text("utf-8"))]
    peers = {"price-parser": price_parser.Price.fromstring}
    race(f"`parse_price`, {len(texts)} real texts 20 times", texts * 20, ss.parse_price, peers, 15)


@job
def append_job():
    def with_pandas(records):
        both = pandas.concat([pandas.read_csv(path / "peer.csv"), pandas.DataFrame(records)])
        both.drop_duplicates("h0", keep="last").to_csv(path / "peer.csv", index=False)

    records = ss.tables(big_table(20_000))[0].records()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder)
        ss.save(records, path / "peer.csv")
        for kind, peers in {"csv": {"pandas": with_pandas}, "jsonl": {}, "db": {}}.items():
            ss.save(records, path / f"ours.{kind}", key="h0")
            race(
                f"`save` with a key, .{kind}, 1,000 records into 20,000",
                [records[::20]],
                lambda one, kind=kind: ss.save(one, path / f"ours.{kind}", key="h0"),
                peers,
                3,
            )


@job
def save_job():
    def dict_writer(records):
        with open(path / "peer.csv", "w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, records[0])
            writer.writeheader()
            writer.writerows(records)

    def workbook(records):
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for values in [records[0], *(one.values() for one in records)]:
            sheet.append(list(values))
        book.save(path / "peer.xlsx")

    def to_sql(records):
        with sqlite3.connect(path / "peer.db") as database:
            pandas.DataFrame(records).to_sql("records", database, if_exists="replace", index=False)

    peers = {
        "csv": {
            "csv.DictWriter alone": dict_writer,
            "pandas": lambda records: pandas.DataFrame(records).to_csv(path / "peer.csv", index=False),
        },
        "jsonl": {
            "json.dumps alone": lambda records: (path / "peer.jsonl").write_text(
                "".join(json.dumps(one) + "\n" for one in records)
            )
        },
        "xlsx": {"openpyxl": workbook},
        "db": {"pandas": to_sql},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder)
        for count, times in ((20, 50), (20_000, 1)):
            records = ss.tables(big_table(count))[0].records()
            for kind, others in peers.items():
                race(
                    f"`save`, .{kind}, {count:,} records",
                    [records] * times,
                    lambda one, kind=kind: ss.save(one, path / f"ours.{kind}"),
                    others,
                    3,
                )


@job
def changes_job():
    """Each run is a process of its own, so that its peak memory is known."""
    code = """if True:
        import sys, stdscrape as ss
        path, rise, changes = sys.argv[1], int(sys.argv[2]), sys.argv[3] or None
        goods = ({"id": f"k{n}", "name": f"Teapot {n}", "price": 5 + rise * (n % 10_000 == 0)} for n in range(10**6))
        ss.save(goods, path, key="id", changes=changes)"""
    with tempfile.TemporaryDirectory() as folder:
        for label, changes in ("without", ""), ("with", f"{folder}/changes.csv"):
            for rise in "01":
                start = time.perf_counter()
                peak = peak_of(code, f"{folder}/{label}.db", rise, changes)
            row(
                f"100 changed rows in a million, .db, {label} `changes`",
                f"{time.perf_counter() - start:.1f} s",
                peak,
            )
