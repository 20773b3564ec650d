"""Run our commands, with no selectors, against real programs, and compare each row with the seeded data.

    run.py [PROGRAM...]            print a verdict for each job; exit 1 unless all are right
    run.py --serve [PROGRAM...]    only start the programs, print their URLs and commands, and wait for Ctrl-C

Use the Python of .venv-interop, as `make interop ONLY="django trac"` and `ONLY="--serve trac"` do. The programs
of programs.txt are in that venv. The others are skipped unless they are on PATH or where Debian puts them.

Each file in programs/ has `start(stage)`, which loads the program and serves it at `stage.url`, and `JOBS`.
"""

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Optional

from stage import NotInstalled, SetupFailed, Stage

HERE = Path(__file__).resolve().parent
PROGRAMS = sorted(path.stem for path in (HERE / "programs").glob("*.py"))
RIGHT, WRONG, FAILS = "right", "WRONG WITH EXIT 0", "FAILS ON A HEALTHY SITE"
NOTHING_THERE = ("no list", "no table", "no rows", "no records", "only tables are menus")
PATIENCE = 300  # seconds, after which a command is taken to have no end


class Job(NamedTuple):
    """A command, whose second word is a path on the site, and the rows that it should give.

    A true row is a list of values, of which the first tells it from the others. URL in a value stands for
    the site's address. With no true rows, the command should say so and exit 1; with None, only exit 0.
    After `-o FOLDER`, each file that is not hidden is a row, and its values are its path in the folder and its lines.
    """

    command: str
    truth: Optional[list]
    others: bool = False  # whether the site has further rows, as a crawl of all its pages does

    def words(self, url):
        name, path, *options = shlex.split(self.command)
        return [name, url + path, *options, "--delay", "0"]


def values(row):
    """Each value of a row as text, with those inside its objects and lists."""
    if isinstance(row, (dict, list)):
        return [text for part in (row.values() if isinstance(row, dict) else row) for text in values(part)]
    return [] if row is None else [str(row)]


def faults(rows, truth, others):
    """How the rows differ from the truth: a count and an example of each kind of fault."""
    found = {}
    unclaimed = dict(enumerate(rows))
    for true in truth:
        mine = [index for index, row in enumerate(rows) if true[0] in row]
        if not mine and not others:  # the row may be there, with its key run into other text
            mine = [index for index, row in unclaimed.items() if any(true[0] in value for value in row)][:1]
        if not mine:
            found.setdefault("missing", []).append(repr(true[0]))
        elif len(mine) > 1:
            found.setdefault("repeated", []).append(repr(true[0]))
        elif lost := list(Counter(true) - Counter(rows[mine[0]])):
            found.setdefault("with a value not whole and alone", []).append(f"{lost} in {rows[mine[0]]}")
        for index in mine:
            unclaimed.pop(index, None)
    for row, count in Counter(map(tuple, unclaimed.values())).items():
        if not others:
            found.setdefault("extra", []).extend([str(list(row))] * count)
        elif count > 1:
            found.setdefault("repeated", []).append(str(list(row)))
    return [f"{len(cases)} {kind}, as {cases[0][:200]}" for kind, cases in found.items()]


def files_as_rows(folder):
    files = [path for path in sorted(folder.rglob("[!.]*")) if path.is_file()]
    return [[path.relative_to(folder).as_posix(), *path.read_text("utf-8").splitlines()] for path in files]


def judge(job, stage):
    """Run a job, and give its verdict and the reason."""
    words = job.words(stage.url)
    folder = stage.folder / words[words.index("-o") + 1] if "-o" in words else None
    prints_rows = job.truth is not None and not folder
    try:
        done = subprocess.run(
            [sys.executable, "-m", "stdscrape", *words, *(["--format", "jsonl"] if prints_rows else [])],
            cwd=stage.folder,
            env={**stage.env, "PYTHONPATH": str(HERE.parent.parent)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return FAILS, f"no end after {PATIENCE} seconds"
    if prints_rows:
        rows = [values(json.loads(line)) for line in done.stdout.split("\n") if line]
    else:
        rows = files_as_rows(folder) if folder else []
    if done.returncode:
        message = done.stderr.strip().rpartition("\n")[2]
        if done.returncode == 1 and job.truth == rows == [] and any(s in message for s in NOTHING_THERE):
            return RIGHT, "exit 1, with nothing to find"
        if done.returncode == 1 and len(job.truth or "") == 1 and "no list" in message:
            return RIGHT, "exit 1, as one hit is no list"
        return FAILS, f"exit {done.returncode} after {len(rows)} rows: {message[:400]}"
    if job.truth == rows == []:
        return WRONG, "no rows, which should be exit 1"
    truth = [[value.replace("URL", stage.url) for value in row] for row in job.truth or []]
    if found := faults(rows, truth, job.others):
        return WRONG, f"{len(rows)} rows for {len(truth)}: {'; '.join(found)}"
    return RIGHT, "exit 0" if job.truth is None else f"rows: {len(rows)}"


@contextmanager
def running(name, tally):
    """Start a program, and give its stage and its jobs, of which there are none if it did not start."""
    program = import_module(f"programs.{name}")
    with tempfile.TemporaryDirectory(prefix=f"interop-{name}-") as folder, closing(Stage(folder)) as stage:
        jobs = []
        try:
            program.start(stage)
            stage.request("/")  # a site that is broken is no fault of the commands
            jobs = program.JOBS
        except NotInstalled as reason:
            print(f"{name}: skipped, as {reason}")
            tally["programs skipped"] += 1
        except SetupFailed as reason:
            print(f"{name}: COULD NOT BE SET UP: {reason}")
            tally["programs not set up"] += 1
        yield stage, jobs


def serve(names):
    with ExitStack() as stack:
        for name in names:
            stage, jobs = stack.enter_context(running(name, Counter()))
            if jobs:
                print(f"{name}: {stage.url}/ from {stage.folder}")
            for job in jobs:
                print("    python -m stdscrape", shlex.join(job.words(stage.url)))
        print(f"Serving until Ctrl-C, as process {os.getpid()}")
        signal.pause()


def check(names):
    tally = Counter({RIGHT: 0, WRONG: 0, FAILS: 0})
    for name in names:
        with running(name, tally) as (stage, jobs):
            for job in jobs:
                verdict, reason = judge(job, stage)
                tally[verdict] += 1
                print(f"{name}: {verdict}: {job.command}  -> {reason}")
    print("\n" + ", ".join(f"{count} {what}" for what, count in tally.items()))
    return 1 if tally[WRONG] or tally[FAILS] or tally["programs not set up"] else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(PROGRAMS))
    parser.add_argument("--serve", action="store_true", help="start the programs, and run no jobs")
    options = parser.parse_args()
    if unknown := sorted(set(options.programs) - set(PROGRAMS)):
        parser.error(f"no program {unknown[0]}; choose from {', '.join(PROGRAMS)}")
    sys.stdout.reconfigure(line_buffering=True)
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # unwind, so that the servers are stopped
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    return (serve if options.serve else check)(options.programs or PROGRAMS)


if __name__ == "__main__":
    sys.exit(main())
