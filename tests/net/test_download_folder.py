"""Files saved under their own names."""

import gzip
import os
from pathlib import Path

import pytest
from commands import visible
from sites import named

import stdscrape as ss
from fixtures.server import Reply


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ("filename=plain.pdf; size=1", "plain.pdf"),
        ('FILENAME="a;\\"b\\".pdf"', "a;_b_.pdf"),
        ("filename*=UTF-8'en'%E2%82%AC.pdf; filename=euro.pdf", "€.pdf"),
        ("filename*=iso-8859-1''%A3.pdf", "£.pdf"),
        ('filename="caf\xc3\xa9.pdf"', "café.pdf"),
        ('filename="Pl\xe4ne.pdf"', "Pläne.pdf"),
        ('filename="=?UTF-8?B?UGzDpG5lLnBkZg==?="', "Pläne.pdf"),
        ("filename*=UTF-8''Pl%E4ne.pdf; filename=plans.pdf", "plans.pdf"),
        ("filename=2301.12345", "2301.12345.pdf"),
        ("filename=get.php", "get.pdf"),
        ('filename="../../up.pdf"', "up.pdf"),
        ('filename="..\\..\\up.pdf"', "up.pdf"),
        ('filename=".."', "from url.bin"),
        ('filename="C:x.txt:stream"', "C_x.txt_stream.pdf"),
        ("filename=nul.tar.gz", "_nul.tar.gz"),
        ('filename="CON. ."', "_CON.pdf"),
        ("filename=.bashrc", "bashrc.pdf"),
        ("filename=-rf", "rf.pdf"),
        ("filename*=utf-8''a%E2%80%AEfdp%00%0A%1B.exe", "afdp.exe"),
        ("filename=" + "%C3%A9" * 300 + ".pdf", "é" * 73 + ".pdf"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_servers_name_for_a_file_is_made_safe(serve, tmp_path, parameters, name):
    path = ss.Session().download(serve({"*": named(parameters)}).url + "/a/from%20url.bin?v=1", tmp_path)
    assert path.parent == tmp_path and os.fsencode(path.name) == name.encode() and path.read_text() == "x"


def test_no_file_is_replaced_and_a_rerun_fetches_only_what_is_missing(serve, tmp_path):
    server = serve({"/1": named("filename=a.pdf", "1"), "/2": named("filename=A.PDF", "2")})
    Path("A.pdf").write_text("mine")
    for _ in range(2):
        names = [ss.Session().download(server.url + path, tmp_path).name for path in ("/1", "/2")]
        assert names == ["a-2.pdf", "A-3.PDF"]
        assert visible(".") == {"A.pdf": "mine", "a-2.pdf": "1", "A-3.PDF": "2"}
        os.remove("a-2.pdf")
    assert server.targets == ["/1", "/2", "/1"]


def test_a_gz_file_stays_packed(serve, tmp_path):
    packed = gzip.compress(b"x")
    server = serve({"*": Reply(packed, headers={"Content-Encoding": "gzip"})})
    assert ss.Session().download(server.url + "/a.gz", tmp_path).read_bytes() == packed
    assert ss.Session().download(server.url + "/a.txt", tmp_path).read_bytes() == b"x"
    assert server.targets == ["/a.gz", "/a.txt"]


def test_two_downloads_to_a_folder_that_is_not_there_yet(serve):
    url = serve({"/1": named("filename=a.pdf", "1"), "/2": named("filename=b.pdf", "2")}).url
    for path in "/1", "/2":
        ss.Session().download(url + path, "folder/")
        ss.Session().download(url + "/1", "files")
    with pytest.raises(ss.ScrapeError, match="'files/'"):
        ss.Session().download(url + "/2", "files")
    assert visible("folder") == {"a.pdf": "1", "b.pdf": "2"} and Path("files").read_text() == "1"
