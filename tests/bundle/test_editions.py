"""The three ways to vendor: a copied folder, one .py file, and a zipapp."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

import stdscrape as ss
from fixtures.server import Reply
from stdscrape.cli.main import main

PAGE = "<table><tr><th>A<tr><td>é</table>"


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """Each form, as the entry for sys.path and the name to import."""
    one, zipped, folder = (tmp_path_factory.mktemp("edition") for _ in range(3))
    for path in (one / "stdscrape.py", zipped / "stdscrape.pyz"):
        assert main(["bundle", "-o", str(path)]) == 0
    shutil.copytree(
        ROOT / "stdscrape", folder / "app" / "scraper", ignore=shutil.ignore_patterns("__pycache__")
    )
    return {
        "py": (one, "stdscrape"),
        "pyz": (zipped / "stdscrape.pyz", "stdscrape"),
        "folder": (folder, "app.scraper"),
    }


def python(*words, stdin=""):
    """With -I -S, nothing is importable but the standard library and what the test adds."""
    command = [sys.executable, "-I", "-S", "-B", *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=60)


def run_edition(edition, code, *words, blocked=(), stdin=""):
    path, name = edition
    setup = f"import sys; sys.path.insert(0, {str(path)!r}); sys.modules.update(dict.fromkeys({blocked!r})); "
    return python("-c", setup + code.replace("NAME", name), *words, stdin=stdin)


AS_COMMAND = "import runpy; runpy.run_module('NAME', run_name='__main__', alter_sys=True)"


@pytest.mark.parametrize("form", ["py", "pyz", "folder"])
def test_each_form_is_a_library_and_a_command(editions, site, form):
    code = f"import NAME as ss; print(ss.tables(ss.get('{site.url}/chart'))[0].rows[0], *sorted(ss.__all__))"
    assert (
        run_edition(editions[form], code).stdout
        == f"['1', 'Salt Road', '2023', '8.9'] {' '.join(sorted(ss.__all__))}\n"
    )
    assert run_edition(editions[form], AS_COMMAND, "tables", "-", stdin=PAGE).stdout == "A\né\n"


@pytest.mark.parametrize("form", ["py", "pyz", "folder"])
def test_a_python_without_ssl_sqlite_or_zlib(editions, serve, form):
    server = serve({"/": PAGE, "/gz": Reply(b"\x1f\x8b\x08", headers={"Content-Encoding": "gzip"})})

    def run(*words):
        return run_edition(editions[form], AS_COMMAND, *words, blocked=("_ssl", "_sqlite3", "zlib"))

    assert run("crawl", server.url, "--delay", "0", "--field", "a=td", "-o", "f.xlsx").returncode == 0
    assert server.requests[0].headers["Accept-Encoding"] == "identity"
    for words, module in [
        (["get", server.url.replace("http", "https")], "ssl"),
        (["get", server.url + "/gz"], "zlib"),
        (["tables", server.url, "-o", "f.db"], "sqlite3"),
        (["crawl", server.url, "--state", "s.db"], "sqlite3"),
    ]:
        done = run(*words)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert f"needs the {module} module" in done.stderr


def test_the_files_run_directly_with_their_exit_codes(editions):
    for path in (editions["py"][0] / "stdscrape.py", editions["pyz"][0]):
        assert [python(path, "tables", "-", stdin=text).returncode for text in (PAGE, "<p>")] == [0, 1]


@pytest.mark.parametrize("form", ["pyz", "folder"])
def test_a_vendored_package_makes_the_same_zipapp(editions, form):
    assert run_edition(editions[form], AS_COMMAND, "bundle", "-o", "again.pyz").returncode == 0
    assert Path("again.pyz").read_bytes() == editions["pyz"][0].read_bytes()


def test_the_one_file_is_plain_source(editions):
    text = (editions["py"][0] / "stdscrape.py").read_text("utf-8")
    assert text.startswith(f'"""stdscrape {ss.__version__}')
    assert "= html/tokenizer.py\n" in text and "Noah's Ark" in text
    assert 'stdscrape.py", line' in run_edition(editions["py"], "import stdscrape; stdscrape.parse(1)").stderr


@pytest.mark.parametrize("name", ["small.py", "small.pyz"])
def test_only_keeps_the_commands_named_and_no_others(name):
    assert main(["bundle", "--only", "tables,feeds", "-o", name]) == 0
    assert python(name, "tables", "-", stdin=PAGE).stdout == "A\né\n"
    feed = "<rss><channel><item><title>Tides</title></item></channel></rss>"
    assert "Tides" in python(name, "feed", "-", stdin=feed).stdout
    assert "no command 'crawl'" in python(name, "crawl", "x").stderr
    assert b"class Crawler" not in Path(name).read_bytes() and b"def markdown" not in Path(name).read_bytes()
