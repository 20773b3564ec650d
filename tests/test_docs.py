"""Run every example in the README, the manual and the lessons, against the practice site.

A `pycon` block is a doctest, a `python` block is run, and a `console` block's commands are run on a
terminal. The Dask recipe is a `py` block, as it needs Dask. The course's examples import its solutions;
a chapter's `python` blocks quote them, which test_course.py checks.
"""

import doctest
import inspect
import re
import shlex
import sys

import pytest
from conftest import ROOT

import stdscrape as ss

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COURSE = ROOT / "docs" / "lessons"
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"(?ms)^```(pycon|python|console)\n(.*?)^```")


def each_page(pages):
    return pytest.mark.parametrize("path", pages, ids=[path.relative_to(ROOT).as_posix() for path in pages])


def as_seen(text):
    """Without the progress line, and whatever the width of the port made of the rules."""
    return re.sub("-{3,}", "---", re.sub(r"(?m)^.*\r|\x1b\[K", "", text))


@pytest.fixture
def solutions(monkeypatch):
    """Each page imports the course's parts afresh, with no cookies left from another."""
    monkeypatch.syspath_prepend(str(COURSE / "solutions"))
    yield
    for path in (COURSE / "solutions").glob("*.py"):
        sys.modules.pop(path.stem, None)


# The lessons' naive code leaves urllib's error replies open, which newer Pythons warn of.
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore:.*fork:DeprecationWarning")
@each_page([path for path in PAGES if BLOCK.search(path.read_text("utf-8"))])
def test_a_pages_examples_show_what_it_says(path, site, terminal, solutions):
    names = {"__name__": "__main__"}
    for kind, code in BLOCK.findall(path.read_text("utf-8").replace("http://127.0.0.1:8000", site.url)):
        if kind == "python":
            if path.parent != COURSE:
                exec(code, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, f"block {hash(code)}", None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            for example in code.replace("127.0.0.1:8000", site.url[7:]).split("$ python -m stdscrape ")[1:]:
                line, _, expected = example.partition("\n")
                shown = as_seen(terminal(*shlex.split(line)))
                assert doctest.OutputChecker().check_output(as_seen(expected), shown, FLAGS), shown


@each_page(PAGES)
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", path.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        text = (path.parent / file if file else path).read_text("utf-8")
        headings = [
            re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings


def test_the_manual_covers_every_public_name():
    manual = "".join(
        (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        for page in "fetching parsing extracting records articles values saving feeds scraping crawling".split()
    )
    assert [name for name in ss.__all__ if not re.search(rf"`{name}[`(]", manual)] == []


def public_functions():
    return [name for name in ss.__all__ if inspect.isfunction(getattr(ss, name))]


@pytest.mark.parametrize("name", public_functions())
def test_each_public_function_has_an_example(name):
    assert ">>> " in getattr(ss, name).__doc__


@pytest.mark.parametrize("name", ss.__all__)
def test_docstring_examples(name, site):
    """`ss` is imported, and the practice site is at the address that the manual gives it."""
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for found in doctest.DocTestFinder().find(getattr(ss, name), name):
        text = found.docstring.replace("http://127.0.0.1:8000", site.url)
        assert runner.run(doctest.DocTestParser().get_doctest(text, {"ss": ss}, name, None, 0)).failed == 0
