"""Feeds against feedparser's test files and real feeds."""

import ast
import re
import warnings

from corpus import corpus, read_json

import stdscrape as ss

EXPECTATION = re.compile(
    r"(feed|entries\[(\d)\])((?:\[[^\]]+\])+) == (u?'(?:[^'\\]|\\.)*'|u?\"(?:[^\"\\]|\\.)*\"|\([^)]*\))"
)


def plain(text):
    """feedparser leaves markup in titles and summaries; ours are text."""
    return " ".join(ss.parse_fragment(text).text.split())


def same_text(ours, theirs):
    return " ".join((ours or "").split()) in (plain(theirs), " ".join(theirs.split()))


def same_markup(ours, theirs):
    trees = [ss.parse_fragment(text.strip()).html for text in (ours or "", theirs)]
    return trees[0] == trees[1] or ss.parse_fragment(ours or "").text == theirs


def same_date(ours, theirs):
    return ours is not None and ours.timetuple()[:6] == theirs[:6]


def same_name(ours, theirs):
    return bool(ours) and ours in theirs  # feedparser adds the e-mail address


# feedparser's field: how to read ours, and how to compare.
FIELDS = {
    "title": (lambda it: it.title, same_text),
    "title_detail value": (lambda it: it.title, same_text),
    "link": (lambda it: it.link or "", str.__eq__),
    "id": (lambda it: it.id or "", str.__eq__),
    "guid": (lambda it: it.id or "", str.__eq__),
    "author": (lambda it: it.author, same_name),
    "author_detail name": (lambda it: it.author, same_text),
    "content 0 value": (lambda it: it.content_html, same_markup),
    "published": (lambda it: it.published_text or "", str.__eq__),
    "updated": (lambda it: it.updated_text or it.published_text, str.__eq__),
    "published_parsed": (lambda it: it.published, same_date),
    "updated_parsed": (lambda it: it.updated or it.published, same_date),
    "category": (lambda it: it.categories, list.__contains__),
    "tags 0 term": (lambda it: it.categories, list.__contains__),
    "tags 1 term": (lambda it: it.categories, list.__contains__),
    "image href": (lambda it: it.image or "", str.__eq__),
    "enclosures 0 href": (lambda it: it.enclosures[0].url, str.__eq__),
    "enclosures 0 url": (lambda it: it.enclosures[0].url, str.__eq__),
    "enclosures 0 type": (lambda it: it.enclosures[0].type, str.__eq__),
    "enclosures 0 length": (lambda it: str(it.enclosures[0].length), str.__eq__),
    **dict.fromkeys(
        ["description", "summary", "subtitle", "tagline", "summary_detail value"],
        (lambda it: it.summary if isinstance(it, ss.Entry) else it.description, same_text),
    ),
}
NOT_ON_FEEDS = ("id", "guid", "category", "tags", "published")


def expectations():
    """Each expectation about a field that we model, as (file, field, whether it holds)."""
    folder = corpus("conformance/feeds")
    for path in sorted(folder.rglob("*.xml")):
        name = path.relative_to(folder).as_posix()
        head = ss.decode(path.read_bytes()).text.partition("-->")[0]
        headers = {k.lower(): v.strip("'\" ") for k, v in re.findall(r"Header:\s*([\w-]+): *(.*)", head)}
        url = ss.resolve_url(f"http://127.0.0.1:8097/tests/{name}", headers.get("content-location", ""))
        for _, index, keys, value in EXPECTATION.findall(head):
            field = " ".join(re.findall(r"\w+", keys))
            if field not in FIELDS or (not index and field.startswith(NOT_ON_FEEDS)):
                continue
            read, compare = FIELDS[field]
            try:
                feed = ss.parse_feed(path, url=url, content_type=headers.get("content-type"))
                ours = read(feed.entries[int(index)] if index else feed)
                with warnings.catch_warnings():  # about the files' own backslashes
                    warnings.simplefilter("ignore")
                    holds = compare(ours, ast.literal_eval(value))
            except (ss.ParseError, IndexError):
                holds = False
            yield name, field, holds


# Where we differ from feedparser on purpose, by a pattern of "file field".
DIFFERENCES = {
    r"base/.* content 0 value": "content_html is the publisher's markup, with its links as written",
    r"base/http_entry_id_base": "an id is a key, and RFC 4287 forbids changing it",
    r"entry_updated_multiple_values": "of two <updated> we take the first",
    r"item_(description_and_summary|summary_and_description)": "<summary> is not RSS",
    r"item_madeup_tags_element": "<tags> is in no vocabulary",
}


def test_expectations_about_our_fields():
    results = list(expectations())
    misses = [f"{name} {field}" for name, field, holds in results if not holds]
    assert [miss for miss in misses if not any(re.search(one, miss) for one in DIFFERENCES)] == []
    assert (len(results), len(misses)) == (341, 22)


def test_feedparsers_dates():
    different = {}
    for case in read_json("conformance/feeds/dates.json"):
        feed = ss.parse_feed(f"<channel><item><pubDate>{case['input']}</pubDate></item></channel>")
        date = feed.entries[0].published
        if (found := date and date.isoformat()[:19] + "Z") != case["utc"]:
            different[case["input"]] = found
    assert different == {
        # With a year of two digits these have several readings.
        **dict.fromkeys(["-0312", "031231", "03-12-31", "-03-12", "03335"]),
        "2004-05-25 오후 11:23:17": None,  # Korean for "p.m."
        "2004년 05월 28일  01:31:15": "2004-05-28T01:31:15Z",  # feedparser guesses Korea's zone
        "Mon, 26 January 2004 16:31:00 AT": None,  # Atlantic or Azores
    }


def test_real_feeds():
    refused, entries = {}, 0
    for path in sorted(corpus("conformance/real-feeds").glob("*/*")):
        if not path.name.startswith("LICEN"):
            try:
                entries += len(ss.parse_feed(path).entries)
            except ss.ParseError as error:
                refused[path.name] = str(error)
    assert entries > 2000
    assert refused.keys() == {"rss_2.0_invalid_1.xml", "allthis-partial.json", "ScriptingNews.json"}
    assert "cut short" in refused["rss_2.0_invalid_1.xml"]
    assert "cut short" in refused["allthis-partial.json"]
    assert "no JSON Feed version" in refused["ScriptingNews.json"]
