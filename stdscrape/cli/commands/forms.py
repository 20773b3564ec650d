"""The `forms` command: a row for each field."""

from ...extract.forms import forms
from ..command import READING, Args, command
from ..inputs import Input, Records, nothing_found
from ..sources import Sources


@command("forms SOURCE...", *READING)
def run_forms(args: Args) -> int:
    """List each form's fields, with the values that a browser would send.

    example:
        stdscrape forms https://example.org/login
    """
    return Sources(args, args.words, takes_login=True).emit(_form_rows)


def _form_rows(page: Input, args: Args) -> Records:
    if not (found := forms(page.document)):
        raise nothing_found(page.document, "form", "no form on this page")
    return [
        {"form": index, "method": form.method, "action": form.action, "name": name, "value": value}
        for index, form in enumerate(found)
        for name, value in form.pairs or [("", "")]
    ]
