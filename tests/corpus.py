"""Readers for the public test sets and real pages, which live outside the project."""

import hashlib
import json
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("STDSCRAPE_CORPUS", ROOT.parent / "shared"))


def corpus(*parts):
    """A path in the corpus. Skips the calling test where there is none."""
    path = CORPUS.joinpath(*parts)
    if not path.exists():
        import pytest

        pytest.skip(f"no {path}: set STDSCRAPE_CORPUS to the folder with pages/ and conformance/")
    return path


def read_json(*parts):
    return json.loads(corpus(*parts).read_bytes())


def real_pages():
    return {p.name: p.read_bytes().decode("utf-8-sig") for p in sorted(corpus("pages").glob("*.html"))}


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def dat_cases(path):
    """The cases of an html5lib .dat file, each a dict from section name to bytes."""
    for case in (b"\n" + path.read_bytes()).split(b"\n#data\n")[1:]:
        sections = rb"errors|new-errors|document-fragment|document|script-on|script-off|encoding"
        data, *rest = re.split(rb"(?:\A|\n)#(%b)(?=\n|\Z)" % sections, case)
        yield {"data": data, **{k.decode(): v.strip(b"\n") for k, v in zip(rest[::2], rest[1::2])}}
