"""Tables, links, records and the other readers, each with its parse."""

import io
import json
import re
from urllib.parse import urljoin

import extruct
import html2text
import pandas
from harness import URL, big_table, job, pages, race, shop, sizes
from markdownify import markdownify
from parsers import just, soup

import stdscrape as ss


@job
def tables_job():
    def read_html(text):
        return pandas.read_html(io.StringIO(text), flavor="lxml")

    def has_tables(text):
        try:
            return bool(read_html(text))
        except (ValueError, IndexError):
            return False

    inputs = {"real pages with tables": list(filter(has_tables, pages())), "100,000 cells": [big_table()]}
    inputs.update({size: list(filter(has_tables, texts)) for size, texts in sizes().items()})
    for size, texts in inputs.items():
        race(f"`tables`, {size}", texts, ss.tables, {"pandas+lxml": read_html})


@job
def extract_job():
    fields = {"name": "h3", "link": "a@href", "price": ".price"}

    def soup_records(text):
        return [
            {
                "name": one.select_one("h3").text,
                "link": urljoin(URL, one.select_one("a")["href"]),
                "price": one.select_one(".price").text,
            }
            for one in soup(text).select("li.item")
        ]

    def soup_forms(text):
        return [
            {one["name"]: one.get("value") for one in form.select("[name]")}
            for form in soup(text).find_all("form")
        ]

    def soup_json(text):
        return [
            json.loads(one.string)
            for one in soup(text).find_all("script", type=re.compile("json"))
            if one.string
        ]

    def read(reader):
        return lambda text: reader(ss.parse(text, url=URL))

    for size, texts in sizes().items():
        race(
            f"`links`, {size}",
            texts,
            read(ss.links),
            {
                "justhtml+urljoin": lambda text: [
                    (urljoin(URL, one.attrs["href"] or ""), one.to_text())
                    for one in just(text).query("a[href]")
                ]
            },
        )
        race(
            f"`images`, {size}",
            texts,
            read(ss.images),
            {
                "justhtml+urljoin": lambda text: [
                    urljoin(URL, one.attrs["src"] or "") for one in just(text).query("img[src]")
                ]
            },
        )
        race(f"`lists`, {size}", texts, read(ss.lists), {"`parse` alone": ss.parse})
        race(f"`next_page`, {size}", texts, read(ss.next_page), {"`parse` alone": ss.parse})
        race(f"`forms`, {size}", texts, ss.forms, {"bs4+lxml": soup_forms})
        race(f"`embedded_json`, {size}", texts, ss.embedded_json, {"bs4+lxml": soup_json})
        race(
            f"`metadata`, {size}",
            texts,
            ss.metadata,
            {
                "extruct (lxml)": lambda text: extruct.extract(
                    text.encode(), syntaxes=["json-ld", "opengraph", "microdata"], errors="ignore"
                )
            },
        )
        race(
            f"`markdown`, {size}",
            texts,
            ss.markdown,
            {
                "html2text": html2text.html2text,
                "markdownify": markdownify,
                "justhtml": lambda text: just(text).to_markdown(),
            },
        )
    for size, texts in {"small": [shop(5)] * 300, "large": [shop(5000)]}.items():
        race(
            f"`records`, {size}",
            texts,
            read(lambda page: ss.records(page, "li.item", fields)),
            {"bs4+lxml": soup_records},
        )
