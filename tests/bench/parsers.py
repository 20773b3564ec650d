"""The peers' parsers, set to do the job that ours does."""

import lxml.html
from bs4 import BeautifulSoup
from justhtml import JustHTML


def soup(text):
    return BeautifulSoup(text, "lxml")


def just(text):
    return JustHTML(text, sanitize=False)


def libxml(text):
    return lxml.html.fromstring(text.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
