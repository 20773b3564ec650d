"""The `images` command: a row for each image."""

from ...extract.links import images
from ..command import READING, Args, command
from ..inputs import Input, Records, nothing_found
from ..output import output_format
from ..sources import Sources


@command("images SOURCE...", *READING)
def run_images(args: Args) -> int:
    """List a page's images, with their other sizes.

    example:
        stdscrape images saved.html --url https://example.org/gallery
    """
    return Sources(args, args.words).emit(_image_rows)


def _image_rows(page: Input, args: Args) -> Records:
    if not (found := images(page.document)):
        raise nothing_found(page.document, "img", "no images on this page")
    if output_format(args) in ("json", "jsonl"):
        return [vars(image) for image in found]
    return [{**vars(image), "srcset": " ".join(image.srcset)} for image in found]
