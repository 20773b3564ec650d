"""The `images` command: a row for each image."""

from ...extract.links import images
from ...jobs.reader import Records, nothing_found
from ...runs.page import Page
from ..command import READING, Args, command
from ..output import output_format
from ..sources import make_job, run_job


@command("images SOURCE...", *READING)
def run_images(args: Args) -> int:
    """List a page's images, with their other sizes.

    example:
        stdscrape images saved.html --url https://example.org/gallery
    """
    return run_job(args, make_job(args, args.words, _image_rows))


def _image_rows(args: Args, page: Page) -> Records:
    if not (found := images(page.document)):
        raise nothing_found(page.document, "img", "no images on this page")
    if output_format(args) in ("json", "jsonl"):
        return [vars(image) for image in found]
    return [{**vars(image), "srcset": " ".join(image.srcset)} for image in found]
