"""A command that finds nothing names the likely cause."""

import pytest
from commands import run
from sites import CRAWL, links


@pytest.mark.parametrize(
    ("words", "markup", "cause"),
    [
        (["tables"], "<p>x<!-- <table><td>1</table> -->", "HTML comment"),
        (["tables"], "<p>x<iframe src=data.html></iframe>", "iframe: try data.html"),
        (["tables"], "<p>x<script>rows = [{a: 1}, {a: 2}]</script>", "script, as rows"),
        (["links"], "<div id=root></div><script src=app.js></script>", "built by JavaScript"),
        (["select", ".product-nme"], "<p class=product-name>", "try '.product-name'"),
        (["select", "table > tr"], "<table><tr>", "try 'table > tbody > tr'"),
        (["select", "--xpath", "//table/tr"], "<table><tr>", "try '//table/tbody/tr'"),
        (["where", "Tea"], "<p>x<script>f('Tea')</script>", "inside a script"),
    ],
)
def test_the_likely_cause_of_nothing(words, markup, cause):
    done = run(words[0], "-", *words[1:], stdin=markup)
    assert done.returncode == 1 and cause in done.err


def test_no_cause_is_named_without_evidence():
    assert (
        run("select", "-", ".x", stdin="<p>a<!-- b --><script>f()</script>").err
        == "stdscrape: -: nothing matches '.x'\n"
    )


def test_a_typo_in_a_field_gets_a_hint(serve):
    server = serve({"/": links("/p/1"), "/p/1": "<h1>Cup</h1><p class=price>3"})
    done = run("crawl", server.url, *CRAWL, "--field", "cost=.prise")
    assert "try '.price'" in done.err
