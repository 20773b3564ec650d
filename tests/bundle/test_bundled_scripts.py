"""A script that carries only the code that it uses."""

import doctest
import gzip
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT
from test_docs import BLOCK

import stdscrape as ss
from stdscrape.cli.main import main

START = "import stdscrape as ss\n"
BUDGETS = {
    "ss.resolve_url('http://a/', 'b')": (600, "html/ net/"),
    "ss.parse('<p>a').select('p')[0].text": (4600, "net/ xpath/ export/"),
    "ss.parse_feed('<rss><channel></channel></rss>').entries": (5800, "net/ export/"),
    "ss.tables('<table><td>a') or ss.get('http://a/')": (7500, "crawl/ feeds/ export/ cli/"),
}


def bundled(script, output="out.py", *options):
    Path("job.py").write_text(script, "utf-8")
    assert main(["bundle", "job.py", "-o", output, *options]) == 0
    os.remove("job.py")
    return Path(output).resolve()


def run(path, *words, folder=None, alone=True):
    """With -I -S, nothing can be imported but the standard library."""
    command = [sys.executable, *(["-I", "-S"] if alone else []), "-B", "-Xutf8", path, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=60)


def run_beside(script, folder=None, library="."):
    """As `run`, but with the library's folder on the path."""
    start = f"import runpy, sys; sys.path.insert(0, {str(Path(library).resolve())!r})"
    return run(
        "-c", f"{start}; runpy.run_path({str(Path(script).resolve())!r}, run_name='__main__')", folder=folder
    )


@pytest.mark.parametrize("line", BUDGETS)
def test_a_script_gets_only_its_layers_within_a_line_budget(line):
    most, absent = BUDGETS[line]
    path = bundled(f"{START}print({line})\n")
    text = path.read_text("utf-8")
    assert text.count("\n") <= most and run(path).returncode == 0
    modules = re.findall(r"(?m)^ *# =+ (\S+)$", text)
    assert "url/resolve.py" in modules
    assert [name for name in modules for layer in absent.split() if layer in name] == []
    assert ("import socket" in text) == ("net/" not in absent)


@pytest.mark.parametrize("output", ["out.py", "out.pyz"])
def test_the_script_is_as_written_and_its_names_are_its_own(output):
    script = '''#!/usr/bin/env python3
"""My job, é."""
from __future__ import annotations
import pickle, sys
import stdscrape
from stdscrape import links as find_links
assert "Element" not in globals() and "re" not in globals()
len = list = re = Link = parse = collapse = None
def main():
    [link] = pickle.loads(pickle.dumps(find_links("<a href=/x> a  b </a>")))
    print(__doc__, __name__, sys.argv[1:], link, stdscrape.__version__)
    return 3
if __name__ == "__main__":
    sys.exit(main())
'''
    path = bundled(script, output)
    done = run(path, "--help", "x")
    expected = f"My job, é. __main__ ['--help', 'x'] Link(url='/x', text='a b', rel=[]) {ss.__version__}\n"
    assert (done.stdout, done.returncode) == (expected, 3)
    assert script[script.index("import pickle") :].encode() in path.read_bytes()
    if output == "out.py":
        assert path.read_text("utf-8").endswith("    sys.exit(main())\n")


def output_of(script, *words):
    done = run(bundled(script), *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_script_can_use_processes():
    script = f"""{START}import multiprocessing
def rows(markup):
    return ss.tables(markup)[0]
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(rows, ["<table><td>a"])[0].rows)
"""
    assert output_of(script) == "[['a']]\n"


@pytest.mark.parametrize("option", ["cache='pages'", "**json.loads(sys.argv[1])"])
def test_an_option_brings_its_code(option, site):
    assert (
        output_of(
            f"{START}import json, sys\nprint(ss.get('{site.url}', {option}).status_code)",
            '{"cache": "pages"}',
        )
        == "200\n"
    )
    assert os.listdir("pages")


def test_what_data_can_call_for_stays_in():
    Path("a.xml.gz").write_bytes(
        gzip.compress('<?xml version="1.0" encoding="Shift_JIS"?><p>①東京</p>'.encode("cp932"))
    )
    script = f"{START}import pathlib; print(ss.parse(pathlib.Path('a.xml.gz')).select(':root')[0].name)"
    assert output_of(script + "; print(ss.parse(pathlib.Path('a.xml.gz')).text)") == "p\n①東京\n"


@pytest.mark.parametrize("line", ["getattr(ss, 'tab' + 'les')", "getattr(ss.parse(''), 'x' + 'path')('1')"])
def test_a_computed_name_brings_all_that_it_could_be(line):
    assert run(bundled(START + line)).returncode == 0


@pytest.mark.parametrize(
    "line",
    [
        "ss.tables",
        "ss.parse('').xpath('1')",
        "ss.save([{'a': 1}], 'a.xlsx')",
        "ss.save([{'a': 1}], 'a.csv', key='a')",
        "ss.records('<li>a<li>b')",
    ],
)
def test_what_was_left_out_says_how_to_rebuild(line):
    """The script has been changed since its library was built."""
    first = START + "ss.save(ss.records(ss.parse('<li>a'), 'li', {'a': '.'}), 'a.csv')\n"
    bundled(first, "stdscrape.py", "--library")
    Path("changed.py").write_text(first + line)
    error = run_beside("changed.py").stderr.splitlines()[-1]
    name = re.search(
        r"add --only (\w+) to: python -m stdscrape bundle job.py --library -o stdscrape.py", error
    )[1]
    bundled(first, "stdscrape.py", "--library", "--only", name)
    assert run_beside("changed.py").returncode == 0


@pytest.mark.parametrize(
    ("line", "present"),
    [
        ("ss.save(ss.records(page, 'li', {'a': 'b@href', 'c': ['i'], 'd': '.'}), 'a.csv')", ""),
        ("OUT = 'a.db'; ss.save([], OUT)", "database"),
        ("ss.save([], f'{page}.xlsx')", "xlsx"),
        ("ss.save([], page)", "database xlsx"),
        ("ss.save([], 'a.csv', key='id', changes='b.xlsx')", "append xlsx"),
        ("list(map(ss.save, [], []))", "append database xlsx"),
        ("FIELDS = {'a': './b'}; ss.records(page, 'li', FIELDS)", "xpath"),
        ("FIELDS = {'a': 'b'}; FIELDS['c'] = page; ss.records(page, 'li', FIELDS)", "finder xpath"),
        ("A = B = {'a': 'b'}; A['c'] = page; ss.records(page, 'li', B)", "finder xpath"),
        ("ss.records(page, 'li', {'a': ('./b',)})", "xpath"),
        ("ss.save([], f'')", "database xlsx"),
        ("ss.records(page, 'li')", "finder xpath"),
        ("ss.scrape(page, 'li', {'a': 'b'}, next='.next')", "by_form"),
        ("ss.scrape(page, 'li', {'a': 'b'}, next='a.next')", ""),
        ("ss.scrape(page, table=0, next=True)", "by_form"),
    ],
)
def test_the_scripts_literals_rule_parts_out(line, present):
    text = bundled(f"{START}page = input()\n{line}", "stdscrape.py", "--library").read_text("utf-8")
    files = "append.py by_form.py database.py finder.py xlsx.py xpath/compiler.py".split()
    assert [re.split("[./]", name)[0] for name in files if f"/{name}\n" in text] == present.split()
    assert ("import sqlite3" in text) == ("database" in present) and "HINTS" not in text


EVERYDAY = {
    "ss.save(ss.records(ss.get(SITE + '/shop'), 'li.item', {'name': 'h3'}), 'a.csv')": 8000,
    "ss.save(ss.typed(ss.tables(ss.get(SITE + '/chart'))[0]), 'a.xlsx')": 8900,
    "ss.save(ss.scrape(SITE + '/shop', 'li.item', {'name': 'h3'}, next='a.next', delay=0), 'a.csv')": 12300,
}


@pytest.mark.parametrize("line", EVERYDAY)
def test_an_everyday_script_is_small_and_has_no_tricks(line, site):
    path = bundled(f"{START}SITE = {site.url!r}\nprint({line})\n")
    text = path.read_text("utf-8")
    assert text.count("\n") <= EVERYDAY[line] and int(run(path).stdout) > 0
    assert re.findall(r"\b(?:exec|eval|globals|locals|_getframe)\(|import pickle|GeneratorExit", text) == []


@pytest.mark.parametrize(
    "script",
    [
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n    n: int\nprint(dataclasses.fields(A)[0].type is int)",
        "def f():\n    global tables\n    tables = 1\nf()\nprint(tables, ss.tables('<table><td>a')[0].rows)",
        "def f(ss):\n    return ss.upper()\nprint(f('a'), ss.parse('b').text)",
        "from os import *\nstr = setattr = isinstance = None\nprint(ss.links('<a href=/x>y</a>'))",
        "print(__doc__, sorted(name for name in dir() if name[0] != '_'), ss.Price.__qualname__)",
        "import importlib.util\nprint(importlib.util.find_spec('stdscrape').name, ss.parse('a').text)",
    ],
)
def test_a_script_behaves_as_it_did_unbundled(script):
    Path("plain.py").write_text(START + script)
    assert output_of(START + script) == run("plain.py", alone=False).stdout != ""


def test_a_script_with_a_file_of_its_own_gets_the_whole_library():
    Path("helper.py").write_text(f"{START}print(ss.markdown('<b>a'))")
    bundled("import helper", "stdscrape.py", "--library")
    assert run_beside("helper.py").stdout == "**a**\n"


def test_a_library_does_not_pretend_to_run_a_command():
    """Beside the library, `python -m stdscrape bundle` runs the library, which cannot rebuild itself."""
    done = run(bundled(START + "ss.resolve_url", "stdscrape.py", "--library"), "bundle", "job.py")
    assert done.returncode == 1 and "only a library" in done.stderr


def test_loading_pickles_is_warned_of(capsys):
    bundled(f"{START}import pickle\npickle.load(open('a', 'rb'))")
    assert "copy the stdscrape folder" in capsys.readouterr().err


def test_a_small_change_gives_a_small_diff_and_another_hash():
    shutil.copytree(ROOT / "stdscrape", "stdscrape", ignore=shutil.ignore_patterns("__pycache__"))
    Path("job.py").write_text(START + "ss.tables(ss.get('x'))")
    builds = []
    for addition in "", "# A remark.\n":
        with open("stdscrape/url/hosts.py", "a") as file:
            file.write(addition)
        command = [sys.executable, "-m", "stdscrape", "bundle", "job.py", "--library"]
        builds.append(subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    [changed] = [new for old, new in zip(*builds) if old != new]
    assert changed.startswith(b"The SHA-256")


@pytest.mark.parametrize(
    "script",
    [
        "from stdscrape import *\nprint(parse('<p>a').xpath('string(//p)'))",
        "def f():\n    import stdscrape as s\n    return s.parse('a')\nprint('{0.raw_text}'.format(f()))",
        f"{START}print(getattr(getattr(ss, 'parse')('a'), 'raw_text'))",
    ],
)
def test_a_name_is_found_however_the_script_spells_it(script):
    assert output_of(script) == "a\n" and b"class Crawler" not in Path("out.py").read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "library = ss",
        "library = eval('ss')",
        "import importlib; library = importlib.import_module('stdscrape')",
    ],
)
def test_a_script_that_cannot_be_analysed_gets_everything(line, capsys):
    assert output_of(f"{START}{line}\nprint(library.markdown('<b>a'))") == "**a**\n"
    assert "all of stdscrape is included" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ss.tabels", "line 2: stdscrape has no tabels"),
        ("import helper", "copy that code in"),
        ("import stdscrape.xml", "no module"),
        ("from .near import thing", "it imports .near,"),
    ],
)
def test_a_script_that_would_not_run_is_refused(line, cause, capsys):
    Path("job.py").write_text(START + line)
    Path("helper.py").write_text("")
    assert main(["bundle", "job.py", "-o", "out.py"]) == 1
    assert cause in capsys.readouterr().err and not Path("out.py").exists()


@pytest.mark.parametrize(
    ("line", "touches"),
    [
        ("ss.resolve_url", "nothing outside the process"),
        ("ss.parse", "files"),
        ("ss.save", "files, SQLite"),
        ("ss.save([], 'a.csv')", "files"),
        ("ss.get", "network, files, environment variables"),
    ],
)
def test_the_header_says_what_the_code_can_touch(line, touches):
    text = bundled(f"{START}import subprocess\n{line}").read_text("utf-8")
    assert text.startswith(f"# stdscrape {ss.__version__}") and f"Its code can touch: {touches}.\n" in text
    assert "it can touch: processes.\n" in text


@pytest.mark.parametrize("words", [["job.py", "-o", "a.py"], ["job.py", "-o", "a.pyz"], ["-o", "a.pyz"]])
def test_two_builds_are_the_same_bytes(cli, words):
    Path("job.py").write_text(f"{START}ss.markdown")
    builds = set()
    for seed in "12":
        assert cli("bundle", *words, PYTHONHASHSEED=seed).returncode == 0
        builds.add(Path(words[-1]).read_bytes())
    assert len(builds) == 1
    if words[-1].endswith("z"):
        with zipfile.ZipFile(words[-1]) as archive:
            assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def as_script(page):
    """A page's Python examples, printing what the prompt would."""
    parts = []
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        if kind == "python":
            parts.append(code)
        for example in doctest.DocTestParser().get_examples(code) if kind == "pycon" else ():
            source = example.source
            if example.want and not re.match(r"for |with |if |print\(", source):
                source = f"print(repr(({source})))\n"
            if example.exc_msg:
                source = f"try:\n    {source}except Exception as error:\n    print(error)\n"
            parts.append(source)
    return "".join(parts)


MANUAL = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if as_script(page)]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_manuals_examples_give_the_same_output_bundled(page, site):
    script = as_script(page).replace("http://127.0.0.1:8000", site.url)
    for folder in ("plain", "alone", "read-only", "library", "beside"):
        os.mkdir(folder)
    Path("plain/job.py").write_text(script, "utf-8")
    path = bundled(script, "read-only/job.py")
    os.chmod("read-only", 0o555)
    expected, found = run("job.py", folder="plain", alone=False), run(path, folder="alone")
    assert (expected.returncode, found.returncode) == (0, 0), expected.stderr + found.stderr
    assert found.stdout == expected.stdout and os.listdir("read-only") == ["job.py"]
    assert sorted(["job.py", *os.listdir("alone")]) == sorted(os.listdir("plain"))
    bundled(script, "library/stdscrape.py", "--library")
    found = run_beside("plain/job.py", "beside", "library")
    assert (found.stdout, found.returncode) == (expected.stdout, 0), found.stderr


def test_a_bundle_made_at_the_interactive_prompt_runs(monkeypatch):
    monkeypatch.setattr("builtins._", "the last result", raising=False)
    assert output_of(f"{START}for _ in [1]:\n    print(ss.links('<a href=/x>y</a>')[0].url)\n") == "/x\n"


def test_only_adds_a_method_that_has_a_commands_name():
    bundled(f"{START}ss.parse\n", "stdscrape.py", "--library", "--only", "select")
    Path("other.py").write_text(f"{START}print(ss.parse('<p>a').select('p')[0].text)")
    assert run_beside("other.py").stdout == "a\n"
