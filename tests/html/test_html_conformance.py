"""The HTML parser against html5lib's test set, and Chromium on real pages."""

from corpus import corpus, dat_cases, digest, read_json, real_pages

import stdscrape as ss


def test_tree_construction():
    count, misses = 0, []
    for path in sorted(corpus("conformance/html-tree").glob("*.dat")):
        for case in dat_cases(path):
            if "script-on" not in case:
                markup, context = case["data"].decode(), case.get("document-fragment")
                tree = ss.parse_fragment(markup, context.decode()) if context else ss.parse(markup)
                count += 1
                if tree.dump() != case["document"].decode():
                    misses.append(markup)
    assert (count, misses) == (1701, [])


def test_real_pages_equal_chromiums():
    browser = read_json("pages/browser.json")
    pages = real_pages()
    assert len(pages) == 93
    for name, text in pages.items():
        page = ss.parse(text, url=browser["url"])
        urls = [link.url for link in ss.links(page) if link.url.startswith(("http:", "https:"))]
        assert digest(page.children[0].html) == browser["pages"][name]["html"], name
        assert digest("\n".join(urls)) == browser["pages"][name]["links"], name
