"""The `meta` command: what a page says about itself."""

from ...extract.embedded import embedded_json
from ...extract.metadata import metadata
from ...jobs.reader import Nothing, Records
from ...runs.page import Page
from ..command import READING, Args, command, option
from ..output import output_format
from ..sources import make_job, run_job
from ..terminal import note


@command("meta SOURCE...", option("--scripts", "print the JSON in the page's scripts instead"), *READING)
def run_meta(args: Args) -> int:
    """Print a page's title, description, feeds, OpenGraph, JSON-LD and microdata.

    example:
        stdscrape meta https://example.org/product/7 --format json
    """
    return run_job(args, make_job(args, args.words, _script_rows if args.scripts else _meta_rows))


def _meta_rows(args: Args, page: Page) -> Records:
    found = dict(vars(metadata(page.document)))
    for problem in found.pop("problems"):
        note(f"{page.name}: {problem}")
    if not any(found.values()):
        raise Nothing("no metadata on this page")
    if output_format(args) in ("json", "jsonl"):
        return [found]
    del found["opengraph"]  # `meta` has all of it
    tags = {name: values for name, values in found.pop("meta").items() if values != [found.get(name)]}
    return [
        {"name": name, "value": item}
        for name, value in [*found.items(), *tags.items()]
        for item in (value if isinstance(value, list) else [value])
        if item
    ]


def _script_rows(args: Args, page: Page) -> Records:
    found = embedded_json(page.document)
    if not any(found.values()):
        raise Nothing("no JSON in this page's scripts")
    if output_format(args) in ("json", "jsonl"):
        return [found]
    return [{"name": name, "value": value} for name, value in found.items()]
