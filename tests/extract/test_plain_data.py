"""What the readers return can be pickled and compared."""

import dataclasses
import pickle

from samples import page_at_url

import stdscrape as ss


def test_results_are_plain_data():
    source = page_at_url("<table><td>1</table><form><input name=a></form><a href=b><img src=c>")
    results = [
        *ss.tables(source),
        *ss.forms(source),
        *ss.links(source),
        *ss.images(source),
        ss.metadata(source),
    ]
    copies = pickle.loads(pickle.dumps(results))
    assert copies == results
    assert (copies[0].element, copies[0].cells, copies[1].element) == (None, None, None)
    assert dataclasses.asdict(results[0]) == {"caption": None, "columns": ["column 1"], "rows": [["1"]]}
