"""Write a file so that it is either whole or untouched, and never over a crawl's state."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import BinaryIO, TypeVar, Union

from .errors import ScrapeError

FilePath = Union[str, "os.PathLike[str]"]
_Result = TypeVar("_Result")
STATE_APPLICATION_ID = 0x73637270  # "scrp", in the header of the SQLite file
_large_folders: set[str] = set()  # too slow to search for old drafts at every write


@contextmanager
def replacing(path: FilePath, mode: int = 0o666) -> Iterator[str]:
    """Give a new, empty file to write, which takes the place of `path` if all goes well.

    A device is not replaced: it is sent the bytes. The caller closes the file first, as Windows
    cannot rename an open one.
    """
    if is_device(path):
        import shutil
        import tempfile

        with writing(path), open_device(path) as device, tempfile.TemporaryDirectory() as folder:
            draft = os.path.join(folder, "draft")
            create_draft(draft, path, mode)
            yield draft
            with open(draft, "rb") as file:
                shutil.copyfileobj(file, device)
        return
    target = _real_name(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".stdscrape-{os.urandom(6).hex()}.tmp")
    with writing(path), locked(draft, wait=True, known_as=path):  # tells other runs that the draft is in use
        try:
            _remove_old_drafts(draft)
            create_draft(draft, target, mode)
            yield draft
            put_in_place(draft, target)
        finally:
            with suppress(OSError):
                os.remove(draft)


def _remove_old_drafts(own: str) -> None:
    """Remove the drafts that killed runs left beside our own. Nobody holds their locks."""
    folder, names = os.path.dirname(own), []
    if folder not in _large_folders:
        with suppress(OSError):
            names = os.listdir(folder)
    if len(names) > 1000:
        _large_folders.add(folder)
    found = (re.fullmatch(r"(\.stdscrape-[0-9a-f]{12}\.tmp)(\.stdlock)?", name) for name in names)
    for draft in {os.path.join(folder, match[1]) for match in found if match} - {own}:
        if (descriptor := _take_lock(own + ".stdlock")) is not None:
            os.close(descriptor)
            return  # we got our own lock twice, so this file system has none to go by
        with suppress(OSError, ScrapeError), locked(draft):
            os.remove(draft)


def create_draft(draft: FilePath, target: FilePath, mode: int = 0o666) -> None:
    """Make an empty file that is as private as the one it is to replace."""
    with suppress(FileNotFoundError):
        mode = os.stat(target).st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR
    os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode))


def put_in_place(draft: FilePath, target: FilePath) -> None:
    """Rename a finished draft, giving it the mode and the owner of the file that it replaces."""
    refuse_crawl_state(target)
    with suppress(OSError):  # there is no such file yet, or it is not ours to give away
        old = os.stat(target)
        os.chmod(draft, old.st_mode & 0o777)  # the umask may have taken some of these bits
        if sys.platform != "win32":
            os.chown(draft, old.st_uid, old.st_gid)
            os.chmod(draft, stat.S_IMODE(old.st_mode))  # set-user-ID is safe only with the same owner
    _retry_on_windows(lambda: os.replace(draft, target))


def _retry_on_windows(action: Callable[[], _Result]) -> _Result:
    """Keep trying for a second, as Windows refuses a file while another program scans or removes it."""
    if sys.platform == "win32":
        for _ in range(20):
            with suppress(PermissionError):
                return action()
            time.sleep(0.05)
    return action()


def _real_name(path: FilePath) -> str:
    """Resolve the links in a path, without opening the file itself, which another run may be replacing."""
    folder, name = os.path.split(path)
    return os.path.realpath(path) if os.path.islink(path) else os.path.join(os.path.realpath(folder), name)


def is_device(path: FilePath) -> bool:
    """Whether to write into this and never replace it: /dev/null, a pipe, or /dev/stdout."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or _descriptor_named(path) is not None


def open_device(path: FilePath) -> BinaryIO:
    refuse_crawl_state(path)
    descriptor = _descriptor_named(path)
    if descriptor is None:
        return open(path, "wb")
    if descriptor == 1 and sys.stdout:
        sys.stdout.flush()  # what was printed earlier comes first
    # Opening /dev/stdout by name would empty a file that the shell had opened with >>.
    return open(descriptor, "wb", closefd=False)


def _descriptor_named(path: FilePath) -> int | None:
    """Return the descriptor that a path names, such as 1 for /dev/stdout, which links to /dev/fd/1."""
    for _ in range(40):  # links can form a loop; Linux also stops at 40
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name) if os.path.exists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def refuse_crawl_state(path: FilePath) -> None:
    """Raise if `path` is a crawl's state, or one of the files that SQLite keeps beside that."""
    target = os.path.realpath(path)
    for database in {target, re.sub(r"(?i)-(wal|shm|journal)$", "", target)}:
        if _application_id(database) == STATE_APPLICATION_ID:
            raise ScrapeError(f"{os.fspath(path)} is a crawl's state file; save to another name")


def _application_id(path: str) -> int | None:
    """Read an SQLite file's application ID: https://www.sqlite.org/fileformat.html#the_database_header"""
    if not os.path.isfile(path) or os.path.getsize(path) % 512:  # a database is whole pages
        return None
    if (engine := sys.modules.get("sqlite3")) is None:  # then this process holds no lock on it
        with writing(path), open(path, "rb") as file:
            return int.from_bytes(file.read(72)[68:], "big")
    from urllib.parse import quote

    # Closing a file drops all of this process's POSIX locks on it, and so a running crawl's.
    # SQLite takes care not to. With "immutable", it waits for no lock and changes nothing.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=ro&immutable=1"
    with suppress(engine.Error), closing(engine.connect(address, uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # read even one that a kill left half written
        return int(database.execute("PRAGMA application_id").fetchone()[0])
    return None


@contextmanager
def locked(path: FilePath, wait: bool = False, known_as: FilePath | None = None) -> Iterator[None]:
    """Be the only writer of `path`, among threads and processes. If there is another, `wait` or raise.

    The lock is on a file beside `path`, as `path` itself may be replaced. The system unlocks it if
    the process is killed. `known_as` is the name to give if that file cannot be made.
    """
    with writing(known_as or path):
        name = _real_name(path) + ".stdlock"
        while (descriptor := _take_lock(name)) is None and wait:
            time.sleep(0.05)
    if descriptor is None:
        raise ScrapeError(f"{os.fspath(path)} is being written by another run; wait, or use another name")
    try:
        yield
    finally:
        # Remove it while it is still ours. Windows removes only a file that nobody has open.
        if sys.platform == "win32":
            os.close(descriptor)
        with suppress(OSError):
            os.remove(name)
        if sys.platform != "win32":
            os.close(descriptor)


def _take_lock(name: str) -> int | None:
    """Return the descriptor that holds the lock, or None if another has it."""
    descriptor = _retry_on_windows(lambda: os.open(name, os.O_RDWR | os.O_CREAT, 0o666))
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike lockf, it keeps threads apart
        if os.path.samestat(os.fstat(descriptor), os.stat(name)):  # its last holder may have removed it
            return descriptor
    except OSError as error:
        # Some network file systems have no locks, and must still be usable.
        if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
            return descriptor
    os.close(descriptor)
    return None


@contextmanager
def writing(path: FilePath) -> Iterator[None]:
    """Turn the system's refusal to write into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        hints = {
            FileNotFoundError: "; create its folder first",
            PermissionError: "; is it open in another program?",
        }
        cause = (error.strerror or str(error)) + hints.get(type(error), "")
        raise ScrapeError(f"cannot write {os.fspath(path)}: {cause}") from error


def same_file(first: FilePath, second: FilePath) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:  # one does not exist yet
        return os.path.realpath(first) == os.path.realpath(second)
