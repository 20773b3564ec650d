"""Metadata and tables against extruct's and pandas' test pages."""

import json

from corpus import corpus

import stdscrape as ss


def plain_item(value):
    """Microdata in one shape: extruct leaves the list off a lone value."""
    if isinstance(value, str):
        return " ".join(value.split())

    def listed(one):
        return one if isinstance(one, list) else [one]

    properties = {
        name: list(map(plain_item, listed(one))) for name, one in value.get("properties", {}).items()
    }
    return listed(value.get("type", [])), value.get("id"), properties


def test_metadata_equals_extructs():
    bases = {
        "microdata.7.1": "http://blog.example.com/progress-report",
        "microdata.object": "http://www.example.com/microdata/test",
    }
    different = []
    for path in sorted(corpus("conformance/metadata").glob("*/*.html"), key=lambda path: path.parts):
        found = ss.metadata(ss.parse(path, url=bases.get(path.stem)))
        is_same = True
        if path.with_suffix(".jsonld").exists():
            expected = json.loads(path.with_suffix(".jsonld").read_bytes())
            is_same = found.json_ld == (sum(expected["items"], []) if "items" in expected else expected)
        if path.with_suffix(".json").exists():
            expected = json.loads(path.with_suffix(".json").read_bytes())
            if path.parent.name == "songkick":
                is_same &= found.json_ld == expected["json-ld"]
                expected = expected["opengraph"]
            if path.parent.name in ("songkick", "misc"):
                is_same &= all(text in found.meta.get(name, ()) for name, text in expected[0]["properties"])
            else:
                is_same &= list(map(plain_item, found.microdata)) == list(map(plain_item, expected))
        if not is_same:
            different.append(path.stem)
    assert different == [
        "LocalBusiness.002",  # a URL gets the "/" that a browser adds
        "SearchAction.001",  # extruct makes an item of an <input>; the standard reads its text
        "product-ref",  # extruct follows itemref into another item; the standard stops at it
        "microdata.5.3",  # the standard keeps itemref's values in document order
    ]


def test_real_tables():
    folder = corpus("conformance/tables")
    banks = ss.tables(folder / "banklist.html", match="Metcalf Bank")[0]
    assert (banks.columns[:3], len(banks.rows)) == (["Bank Name", "City", "ST"], 506)
    states = ss.tables(folder / "wikipedia_states.html", match="Alaska")[0]
    assert states.rows[0][0] == "Alaska"
    assert "Total area / sq mi" in states.columns
