"""The course in docs/lessons: its solutions, starters, hints and prose, and the checker itself.

A chapter is found by its files. mistakes/NAME.py lists typical mistakes as edits to a solution.
"""

import ast
import functools
import importlib
import os
import re
import runpy
import subprocess
import sys

import pytest
from conftest import ROOT, as_text

COURSE = ROOT / "docs" / "lessons"
PARTS = sorted(path.stem for path in (COURSE / "solutions").glob("*.py"))
CHAPTERS = sorted(COURSE.glob("[0-9]*.md"))
MISTAKES = {
    name: runpy.run_path(str(ROOT / "tests" / "mistakes" / f"{name}.py"))["MISTAKES"] for name in PARTS
}
each_part = pytest.mark.parametrize("name", PARTS)


def source(folder, name):
    return (COURSE / folder / f"{name}.py").read_text("utf-8")


def command(*words):
    done = subprocess.run([sys.executable, str(COURSE / "check.py"), *words], capture_output=True)
    return done.returncode, as_text(done.stdout + done.stderr)


@functools.cache
def remember_our_results(name):
    """stdscrape's result for a case is the same for each mistake, so work it out once."""

    def remembering(ours):
        known = {}

        def result(*args):
            if repr(args) not in known:
                known[repr(args)] = ours(*args)
            return known[repr(args)]

        return result

    for step in importlib.import_module(f"checks.{name}").STEPS:
        step.ours = remembering(step.ours)


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Check a text as the learner's file: in this process, which is quicker, unless it never ends."""
    monkeypatch.syspath_prepend(str(COURSE))
    from checks.runner import Run

    def check(name, text, endless=False):
        path = tmp_path / f"{name}.py"
        path.write_text(text, "utf-8")
        if endless:
            status, report = command(path.name, "--seconds", "1")
            return status == 0, report
        remember_our_results(name)
        run = Run(path)
        return run.passes(), "\n".join(run.lines)

    return check


@each_part
def test_the_solution_passes(name, check):
    passed, report = check(name, source("solutions", name))
    assert passed, report


@each_part
def test_the_starter_fails_at_step_one_and_says_what_to_write(name, check):
    passed, report = check(name, source("starter", name))
    assert not passed
    first_step = r"FAIL  step 1 of .*\n  input: .+\n  yours: .+\n  ours:  .+\n  hint:  .+"
    assert re.search(first_step, report), report
    assert "raised" not in report


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [pytest.param(name, *mistake, id=f"{name}-{mistake[2]}") for name in PARTS for mistake in MISTAKES[name]],
)
def test_a_typical_mistake_gets_a_hint_that_fits(name, old, new, words, check):
    solution = source("solutions", name)
    assert solution.count(old) == 1
    passed, report = check(name, solution.replace(old, new), endless="did not finish" in words)
    assert not passed
    assert words in report.partition("FAIL")[2], report


def chapter_of(name):
    (path,) = [path for path in CHAPTERS if f"(starter/{name}.py)" in path.read_text("utf-8")]
    return path


@each_part
def test_the_chapter_is_whole(name):
    text = chapter_of(name).read_text("utf-8")
    for words in (
        "Aims",
        "Time",
        "## Exercises",
        f"(answers/{chapter_of(name).name})",
    ):
        assert words in text
    assert len(re.findall(r"(?m)^\d\. ", text.partition("## Exercises")[2])) >= 3
    assert len(MISTAKES[name]) >= 3


def unindented(code):
    return "".join(f"\n{line.strip()}" for line in code.splitlines() if line.strip()) + "\n"


@each_part
def test_the_code_in_the_prose_is_the_solutions(name):
    """In a `python` block, a line of `...` stands for lines left out."""
    solution = unindented(source("solutions", name))
    for block in re.findall(r"(?ms)^ *```python\n(.*?)^ *```", chapter_of(name).read_text("utf-8")):
        for piece in re.split(r"(?m)^ *\.\.\.(?: +#.*)?$", block):
            assert unindented(piece) in solution


EXCERPTS = [
    pytest.param(file, code, id=f"{page.stem}-{file}")
    for page in CHAPTERS
    for file, code in re.findall(r"(?ms)^<!-- excerpt: (\S+) -->\n```py\n(.*?)^```", page.read_text("utf-8"))
]


def test_each_excerpt_mark_is_followed_by_its_block():
    assert sum(page.read_text("utf-8").count("<!-- excerpt") for page in CHAPTERS) == len(EXCERPTS)


@pytest.mark.parametrize(("file", "code"), EXCERPTS)
def test_an_excerpt_stands_in_its_file(file, code):
    """Its lines are there in order, whatever their indent. A line of `...` skips any lines."""
    rest = unindented((ROOT / file).read_text("utf-8"))
    for piece in map(unindented, re.split(r"(?m)^ *\.\.\.$", code)):
        assert piece in rest
        rest = rest[rest.index(piece) + len(piece) - 1 :]


def run_stage(stage, *words):
    environment = {**os.environ, "PYTHONPATH": str(COURSE / "solutions"), "no_proxy": "*"}
    return subprocess.run([sys.executable, "-B", str(stage), *words], env=environment, capture_output=True)


@pytest.mark.parametrize("stage", sorted((COURSE / "stages").glob("*.py")), ids=lambda path: path.stem)
def test_each_stage_of_the_scraper_saves_records(stage, site, tmp_path):
    done = run_stage(stage, site.url)
    assert done.returncode == 0, as_text(done.stderr)
    assert any(path.stat().st_size for path in tmp_path.iterdir() if path.suffix in (".csv", ".db"))


@pytest.mark.parametrize(
    ("number", "path"), list(enumerate(["/shop", "/shop-paris", "/shop-sale", "/shop-new", "/shop-gifts"], 1))
)
def test_a_chapter_breaks_the_scraper_and_fixes_it_as_it_says(number, path, site, tmp_path):
    def result(number):
        done = run_stage(COURSE / "stages" / f"harvest{number}.py", site.url, path)
        if done.returncode:
            return as_text(done.stderr).splitlines()[-1].partition(":")[0]
        return f"```text\n{(tmp_path / 'goods.csv').read_text('utf-8')}```"

    text = next(COURSE.glob(f"{number}-*.md")).read_text("utf-8")
    opening, _, rest = text.partition("## Build it")
    assert source("stages", f"harvest{number}") in rest
    assert result(number) in rest
    if number > 1:
        broken = result(number - 1)
        assert broken in opening
        assert broken not in rest


def test_the_scraper_is_small_and_imports_nothing_of_ours():
    code = "".join(source("solutions", name) for name in PARTS)
    assert code.count("\n") <= 900
    imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, (ast.Import, ast.ImportFrom))]
    assert not re.search("stdscrape|fixtures|checks", " ".join(map(ast.unparse, imports)))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "raised ZeroDivisionError (charsets.py, line 2)"),
        ("return (]", "SyntaxError in charsets.py, line 2"),
        ("__import__('sys').exit(0)", "called sys.exit"),
        ("__import__('os')._exit(0)", "ended the whole program"),
        ("input()", "waited for input()"),
        ("print('x' * 10**7, 'here')", "xxx here"),
        ("while True: print('again')", "did not finish"),
        (
            "__import__('re').match('(a+)+b', 'a' * 99)",
            "did not finish in 1 seconds, and was in charsets.py, line 2",
        ),
    ],
)
def test_the_checker_survives(body, words, tmp_path):
    (tmp_path / "charsets.py").write_text(f"def decode(body, content_type):\n    {body}\n")
    status, report = command("charsets.py", "--seconds", "1" if "finish" in words else "30")
    assert status == 1
    assert words in report
    assert "hint:" in report
    assert len(report) < 2000


def test_the_command_takes_a_missing_part_from_the_solutions(tmp_path):
    (tmp_path / "charsets.py").write_text(source("solutions", "charsets") + "import fetch\n", "utf-8")
    status, report = command("charsets.py", "--seconds", "30")
    assert status == 0
    assert "Your folder has no fetch.py" in report


@pytest.mark.parametrize(
    ("file", "words"), [("mine.py", "The names are: "), ("fetch.py", "There is no file")]
)
def test_a_wrong_file_gets_a_plain_message(file, words):
    status, report = command(file)
    assert status == 1
    assert words in report


@pytest.mark.parametrize(("word", "status"), [("--help", 0), ("eighty", 2), ("70000", 2)])
def test_the_practice_site_explains_its_command(word, status):
    done = subprocess.run([sys.executable, "-m", "fixtures", "serve", word], cwd=ROOT, capture_output=True)
    assert done.returncode == status
    assert as_text(done.stdout + done.stderr).startswith("usage: python -m fixtures serve")


def test_the_first_report_is_the_one_in_the_readme(check):
    assert check("fetch", source("starter", "fetch"))[1] in (COURSE / "README.md").read_text("utf-8")
