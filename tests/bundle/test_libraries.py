"""A library of one public name, and the rules of the package that make that possible."""

import builtins
import dis
import doctest
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest
from conftest import ROOT
from test_docs import FLAGS

import stdscrape as ss
from stdscrape.cli.main import main

GLOBALS_READ = {}  # the libraries share most of their functions, and `dis` is slow


def globals_read_by(code):
    key = code.co_code, code.co_names
    if key not in GLOBALS_READ:
        GLOBALS_READ[key] = {
            step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"
        }
    inner = [part for part in code.co_consts if isinstance(part, types.CodeType)]
    return GLOBALS_READ[key].union(*map(globals_read_by, inner))


@pytest.mark.parametrize("name", ss.__all__)
def test_each_public_name_has_a_library_of_its_own(name, monkeypatch, site):
    assert main(["bundle", "--only", name, "--library", "-o", "part.py"]) == 0
    text = Path("part.py").read_text("utf-8")
    code = compile(text, "part.py", "exec")
    monkeypatch.setitem(sys.modules, "part", part := types.ModuleType("part"))
    exec(code, vars(part))
    exec("from part import *", starred := {})
    assert name in starred and "argparse" not in text
    assert globals_read_by(code) - set(vars(part)) - set(vars(builtins)) == set()
    example = (getattr(ss, name).__doc__ or "").replace("http://127.0.0.1:8000", site.url)
    if set(re.findall(r"\bss\.(\w+)", example)) <= set(starred):
        test = doctest.DocTestParser().get_doctest(example, {"ss": part}, name, None, 0)
        assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ("from .hosts import is_address as is_ip", "`as`"),
        ("MAX_HOST_LENGTH = 1\nstr(MAX_HOST_LENGTH)", "is both"),
    ],
)
def test_package_code_that_would_break_in_one_file_is_refused(added, cause):
    shutil.copytree(ROOT / "stdscrape", "copy_of", ignore=shutil.ignore_patterns("__pycache__"))
    with open("copy_of/url/resolve.py", "a") as file:
        file.write(added + "\n")
    command = [sys.executable, "-m", "copy_of", "bundle", "--only", "resolve_url", "--library"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and cause in done.stderr
