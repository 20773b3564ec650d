"""What a file that is added to remembers from one run to the next. docs/saving.md describes the format.

A database keeps it in a table, and a text file in a small file beside it.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from ..encoding.digest import text_digest
from ..errors import ScrapeError
from ..files import replacing
from ..values.origin import Origin
from .formats import memory_path

MEMORY_FORMAT = 1
# These keep it small, though each night may have a URL of its own, or a run thousands of them.
_MOST_JOBS, _MOST_SOURCES = 1000, 100


@dataclass
class JobMemory:
    """One job's part. `recipe` and `sources` are digests, as a URL may hold a secret."""

    recipe: str
    sources: list[str]
    selectors: Any = None
    columns: list[str] = field(default_factory=list)  # all that it has written
    conventions: dict[str, str] = field(default_factory=dict)  # each column's decimal mark or date order
    runs: list[str] = field(default_factory=list)  # a row is still listed if its last_seen is one of these
    next_runs: list[str] = field(default_factory=list)  # they replace `runs` once the file has been written


@dataclass
class Memory:
    """`types` has each column's kind ("number", "date" or "text") and unit. All jobs must keep to those."""

    jobs: list[JobMemory] = field(default_factory=list)
    types: dict[str, list[str]] = field(default_factory=dict)
    fragile_keys: list[str] | None = None  # the kinds that a spreadsheet would respell, such as 00420

    def job_for(self, origin: Origin) -> JobMemory:
        """Find the job that had the same recipe and one of the same sources, or else add a new one."""
        recipe = _short_hash(origin.recipe)
        sources = sorted(set(map(_short_hash, origin.sources)))[:_MOST_SOURCES]
        alike = [job for job in self.jobs if job.recipe == recipe]
        same = [job for job in alike if job.sources == sources]
        overlapping = (job for job in alike if set(job.sources).intersection(sources))
        job = same[0] if same else next(overlapping, JobMemory(recipe, sources))
        job.sources = sources
        self.jobs = [other for other in self.jobs if other is not job][-_MOST_JOBS:] + [job]
        return job

    def as_json(self) -> str:
        return json.dumps({"format": MEMORY_FORMAT, **asdict(self)}, indent=1) + "\n"


def _short_hash(text: str) -> str:
    return text_digest(text)[:12]


def parse_memory(text: str | bytes, place: str) -> Memory:
    try:
        stored = json.loads(text)
        if stored.pop("format") > MEMORY_FORMAT:
            raise ScrapeError(f"{place} was written by a newer stdscrape; upgrade to add to this file")
        return Memory([JobMemory(**job) for job in stored.pop("jobs")], **stored)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ScrapeError(f"{place} is damaged; delete it, and the next run counts as a first one") from None


def read_memory_file(path: str) -> Memory:
    """Read what a text file remembers. One that has been deleted or emptied starts afresh."""
    with suppress(FileNotFoundError), open(memory_path(path), "rb") as file:
        if os.path.getsize(path):
            return parse_memory(file.read(), memory_path(path))
    return Memory()


def write_memory_file(path: str, memory: Memory) -> None:
    with replacing(memory_path(path)) as draft, open(draft, "w", encoding="utf-8") as file:
        file.write(memory.as_json())
