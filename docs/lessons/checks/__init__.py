"""What check.py asks of each chapter. NAME.py here holds the `STEPS` for the learner's NAME.py."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

COURSE = Path(__file__).resolve().parent.parent


def part_names():
    return sorted(path.stem for path in (COURSE / "solutions").glob("*.py"))


class Case:
    """An input that tries one idea, and the hint for someone who gets it wrong.

    Where several mistakes fail one case, `hint` is a function of the learner's result as it is
    shown. `call` replaces the step's way to show the input.
    """

    def __init__(self, *args, hint, call=None):
        self.args = args
        self.hint = hint
        self.call = call


@dataclass
class Step:
    """Passes if `yours(module, *case.args) == ours(*case.args)` for each case, smallest first.

    `call` shows the input, as in "decode({!r}, {!r})". With `shrink`, the first argument of a case
    that fails (text or bytes) is cut down for as long as it fails, which suits whole pages.
    """

    title: str
    call: str
    yours: Callable
    ours: Callable
    cases: list
    shrink: bool = False
