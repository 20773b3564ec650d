"""Print the table in docs/performance.md. Name some jobs to run only those."""

import logging
import platform
import sys
import warnings
from importlib import import_module

from harness import JOBS, row

TOPICS = """scraping fetching crawling command_line parsing querying extracting feed_reading saving scaling
    classroom"""

warnings.simplefilter("ignore")
logging.disable()
for topic in TOPICS.split():
    import_module(topic)  # each registers its jobs

if unknown := set(sys.argv[1:]) - set(JOBS):
    sys.exit(f"no job {unknown}; choose from {', '.join(JOBS)}")
print(f"Python {platform.python_version()}\n")
row("Job", "Ours", "Each peer's time, as a multiple of ours")
row("---", "---", "---")
for name in sys.argv[1:] or JOBS:
    JOBS[name]()
