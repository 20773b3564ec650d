"""Write a file so that it is either whole or untouched."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Union

from .errors import ScrapeError

FilePath = Union[str, "os.PathLike[str]"]


@contextmanager
def replacing(path: FilePath, mode: int = 0o666) -> Iterator[str]:
    """Give a new, empty file to write, which takes the place of `path` if all goes well.

    The caller closes it first: Windows cannot rename an open file.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe, like /dev/stdout
        with writing(path):
            yield os.fspath(path)
        return
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".stdscrape-{os.urandom(6).hex()}.tmp")
    try:
        with writing(path):
            with suppress(FileNotFoundError):
                mode = stat.S_IMODE(os.stat(target).st_mode) | stat.S_IWUSR
            os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode))
            yield draft
            os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)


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
