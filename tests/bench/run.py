"""Print the table in docs/performance.md. Name some jobs to run only those."""

import platform
import sys

import fetching  # noqa: F401 (each registers its jobs)
import reading  # noqa: F401
import scaling  # noqa: F401
from harness import JOBS, row

if unknown := set(sys.argv[1:]) - set(JOBS):
    sys.exit(f"no job {unknown}; choose from {', '.join(JOBS)}")
print(f"Python {platform.python_version()}\n")
row("Job", "Ours", "Each peer's time, as a multiple of ours")
row("---", "---", "---")
for name in sys.argv[1:] or JOBS:
    JOBS[name]()
