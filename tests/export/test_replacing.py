"""Where records go: a file is replaced whole, and a device is written to."""

import os
import subprocess
from pathlib import Path

import pytest
from commands import python, sql

import stdscrape as ss

EXTENSIONS = ["csv", "tsv", "json", "jsonl", "md", "xlsx", "db"]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_file_is_replaced_only_by_a_whole_one(extension, caplog):
    def failing():
        yield from [{"a": 2}] * 600
        raise ConnectionError

    path = Path(f"f.{extension}")
    ss.save([{"a": "\ud800\0"}], path)
    before = path.read_bytes()
    with pytest.raises(ConnectionError):
        ss.save(failing(), path)
    assert ss.save([], path) == 0
    assert "left as it was" in caplog.text
    assert (path.read_bytes(), os.listdir()) == (before, [path.name])


@pytest.mark.parametrize(("path", "cause"), [("f.doc", "format"), ("no/f.csv", "folder")])
def test_a_wrong_path_is_refused_before_any_work(path, cause):
    with pytest.raises(ss.ScrapeError, match=cause):
        ss.save(map(pytest.fail, ["a record was asked for"]), path)


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444, 0o755])
def test_a_replaced_file_keeps_its_mode(serve, mode):
    Path("f.csv").touch()
    os.chmod("f.csv", mode)
    umask = os.umask(0o077)
    try:
        ss.save([{"a": 1}], "f.csv")
        assert os.stat("f.csv").st_mode & 0o7777 == mode
        with ss.Session() as session:
            assert session.download(serve({"/": "x"}).url, "f.csv").stat().st_mode & 0o7777 == mode
    finally:
        os.umask(umask)


@pytest.mark.skipif(os.name == "nt", reason="POSIX devices")
@pytest.mark.parametrize("device", ["/dev/stdout", "/dev/fd/1", "link"])
def test_saving_to_stdout_wherever_that_leads(device):
    os.symlink("/dev/stdout", "link")
    code = f"import stdscrape as ss; print(1); ss.save([dict(a=2)], {device!r}, format='tsv'); print(3)"
    assert python(code, stdout=subprocess.PIPE).stdout == b"1\na\n2\n3\n"
    for mode in ("wb", "ab"):
        with open("out", mode) as file:
            python(code, stdout=file)
    assert Path("out").read_bytes() == b"1\na\n2\n3\n" * 2
    assert sorted(os.listdir()) == ["link", "out"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX devices")
def test_a_database_can_go_down_a_pipe():
    code = "import stdscrape as ss; ss.save([dict(a=2)], '/dev/stdout', format='sqlite')"
    Path("f.db").write_bytes(python(code, stdout=subprocess.PIPE).stdout)
    assert sql("SELECT * FROM records") == [(2,)]
