"""Run a chapter's steps on the learner's file. check.py starts this as a process of its own."""

import faulthandler
import importlib
import importlib.util
import io
import os
import re
import sys
import time
import traceback
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path

from . import COURSE, part_names

LONGEST = 600  # characters shown of any one value


class Tail(io.TextIOBase):
    """Keeps the end of what the learner prints, however much that is."""

    text = ""

    def write(self, text):
        self.text = (self.text + text)[-LONGEST:]
        return len(text)


class Parts:
    """An import hook: each part comes from the learner's folder, or else from the solutions."""

    def __init__(self, folder, lines):
        self.names = part_names()  # now, as listing a folder may itself import a module
        self.folder = folder
        self.lines = lines

    def find_spec(self, name, path=None, target=None):
        if name not in self.names:
            return None
        file = self.folder / f"{name}.py"
        if not file.is_file():
            file = COURSE / "solutions" / file.name
            self.lines.append(f"note  Your folder has no {file.name}, so the solution's is used.")
        return importlib.util.spec_from_file_location(name, file)


@contextmanager
def parts_from(folder, lines):
    finder = Parts(folder, lines)
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in part_names():
            sys.modules.pop(name, None)


class Raised:
    """Stands for the result of code that raised. It equals no other result."""

    def __init__(self, error):
        self.error = error

    def __repr__(self):
        error = self.error
        if isinstance(error, SyntaxError) and error.filename and error.filename.endswith(".py"):
            return f"{type(error).__name__} in {Path(error.filename).name}, line {error.lineno}: {error.msg}"
        frames = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in frames if is_part(Path(frame.filename))]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        if isinstance(error, NotImplementedError) and frames:
            return f"{frames[-1].name} is not written yet{place}"
        if isinstance(error, EOFError):
            return f"waited for input(), but nobody types during a check{place}"
        if isinstance(error, SystemExit):
            return f"called sys.exit{place}"
        return f"raised {type(error).__name__}{place}: {error}"


def hint_for_slip(yours):
    """A slip in Python fails whichever case meets it first, and that case's hint would mislead."""
    error = yours.error if isinstance(yours, Raised) else None
    if isinstance(error, NameError):
        return "That name has no value there. Check its spelling, its import, and which branch sets it."
    if isinstance(error, TypeError) and re.search("bytes-like|concat.*bytes|not bytes", str(error)):
        return 'Text and bytes are mixed on that line. "a".encode() gives b"a", and decode() goes back.'
    return None


def is_part(file):
    return file.stem in part_names() and file.parent.name != "checks" and "stdscrape" not in file.parts[-3:-1]


def cut(text):
    return text if len(text) <= LONGEST else text[:LONGEST] + " ..."


def show(value):
    try:
        return cut(repr(value))
    except Exception:  # such as a tree that holds itself
        return f"a {type(value).__name__} that cannot be printed"


class Run:
    """One check of one file. `guard(report)` is entered around each piece of the learner's code."""

    def __init__(self, path, guard=nullcontext):
        self.path = path
        self.guard = guard
        self.lines = []
        self.printed = Tail()

    def passes(self):
        steps = importlib.import_module(f"checks.{self.path.stem}").STEPS
        with parts_from(self.path.parent, self.lines):
            hint = 'Importing a file runs it. Put your own trials under `if __name__ == "__main__":`.'
            failure = Failure("loading the file", f"import {self.path.stem}", "no error", hint)
            module = self.attempt(failure, importlib.import_module, self.path.stem)
            if isinstance(module, Raised):
                if isinstance(module.error, (SyntaxError, ImportError)):
                    failure.hint = "Python cannot load the file. Look at that line, and the one above it."
                return self.fail(failure, module)
            for number, step in enumerate(steps, 1):
                title = f"step {number} of {len(steps)}: {step.title}"
                if not all(self.passes_case(module, step, title, case) for case in step.cases):
                    return False
                self.lines.append(f"ok    {title}")
        self.lines.append(f"{self.path.name} passes all {len(steps)} steps.")
        return True

    def passes_case(self, module, step, title, case):
        def compare(*args):
            ours = step.ours(*args)
            failure = Failure(title, cut((case.call or step.call).format(*args)), show(ours), case.hint)
            yours = self.attempt(failure, step.yours, module, *args)
            return None if yours == ours else (failure, yours)

        if not (difference := compare(*case.args)):
            return True
        if step.shrink:
            difference = compare(*self.smallest(step, case.args, compare)) or difference
        return self.fail(*difference)

    def smallest(self, step, args, compare):
        """Cut pieces out of the input while it still fails, and the solution still gets it right."""
        spec = importlib.util.spec_from_file_location("solution", COURSE / "solutions" / self.path.name)
        solution = sys.modules["solution"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(solution)

        def shows_the_fault(*args):
            try:
                return compare(*args) and step.yours(solution, *args) == step.ours(*args)
            except Exception:  # what is left is no longer a fair input
                return False

        text, *rest = args
        size, deadline = len(text) // 2, time.monotonic() + 2
        while size:
            start = 0
            while start < len(text) and time.monotonic() < deadline:
                shorter = text[:start] + text[start + size :]
                if shows_the_fault(shorter, *rest):
                    text = shorter
                else:
                    start += size
            size //= 2
        return text, *rest

    def attempt(self, failure, function, *args):
        self.printed = Tail()
        with self.guard("\n".join([*self.lines, failure.describe("{ending}")])):
            try:
                with redirect_stdout(self.printed), redirect_stderr(self.printed):
                    return function(*args)
            except BaseException as error:  # sys.exit too
                return Raised(error)

    def fail(self, failure, yours):
        failure.hint = hint_for_slip(yours) or failure.hint
        self.lines.append(failure.describe(show(yours)))
        if self.printed.text:
            self.lines.append(f"\nThe last that your code printed:\n{self.printed.text.rstrip()}")
        return False


class Failure:
    """What to say if the learner's result turns out to differ."""

    def __init__(self, title, call, ours, hint):
        self.title, self.call, self.ours, self.hint = title, call, ours, hint

    def describe(self, yours):
        hint = self.hint(yours) if callable(self.hint) else self.hint
        rows = {"input": self.call, "yours": yours, "ours": self.ours, "hint": hint}
        return f"FAIL  {self.title}" + "".join(f"\n  {name + ':':7}{text}" for name, text in rows.items())


def main(path, seconds, report_path, stack_path):
    sys.path += [str(Path(path).parent)]  # for modules of the learner's own
    sys.path.insert(1, str(COURSE.parent.parent))  # for stdscrape and the practice site

    def write(report):
        Path(report_path).write_text(report, "utf-8", "backslashreplace")

    @contextmanager
    def guard(report):
        """Leave a report behind first. faulthandler's timer ends even a loop inside `re`."""
        write(report)
        with open(stack_path, "w") as stack:
            faulthandler.dump_traceback_later(float(seconds), exit=True, file=stack)
            yield
            faulthandler.cancel_dump_traceback_later()

    run = Run(Path(path), guard)
    try:
        passed = run.passes()
    except Exception:
        passed = False
        run.lines.append(f"The checker itself failed:\n{traceback.format_exc()}")
    write("\n".join(run.lines))
    os._exit(0 if passed else 1)  # without waiting for any thread that the learner started


if __name__ == "__main__":
    main(*sys.argv[1:])
