"""The `forms` command: a row for each field."""

from ...extract.forms import forms
from ...jobs.reader import Records, nothing_found
from ...runs.page import Page
from ..command import READING, Args, command
from ..sources import make_job, run_job


@command("forms SOURCE...", *READING)
def run_forms(args: Args) -> int:
    """List each form's fields, with the values that a browser would send.

    example:
        stdscrape forms https://example.org/login
    """
    job = make_job(args, args.words, _form_rows)
    job.takes_login = True
    return run_job(args, job)


def _form_rows(args: Args, page: Page) -> Records:
    if not (found := forms(page.document)):
        raise nothing_found(page.document, "form", "no form on this page")
    return [
        {"form": index, "method": form.method, "action": form.action, "name": name, "value": value}
        for index, form in enumerate(found)
        for name, value in form.pairs or [("", "")]
    ]
