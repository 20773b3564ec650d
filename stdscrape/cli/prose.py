"""Output for the commands that print running text, unless a format for records is asked for."""

from ..export.formats import FORMATS
from ..export.rows import UntilShortfall
from .command import Args
from .output import emit_text, output_extension, partial_summary
from .sources import PageFunction, make_job, run_job, say_how_it_ended
from .terminal import note


def wants_markdown(args: Args) -> bool:
    return args.markdown or FORMATS.get(args.format or output_extension(args)) == "markdown"


def wants_records(args: Args) -> bool:
    name = args.format or output_extension(args)
    return name == "table" or FORMATS.get(name) not in (None, "markdown")


def emit_prose(args: Args, read: PageFunction) -> int:
    """Write the "text" of each record that `read` gives for a source. Returns the exit code."""
    job = make_job(args, args.words, read)
    if wants_records(args):
        return run_job(args, job)
    rows = UntilShortfall(job)
    texts = [
        f"==> {row['source']} <==\n{row['text']}\n" if "source" in row else row["text"] + "\n" for row in rows
    ]
    if texts and (path := emit_text(args, "\n".join(texts), not rows.shortfall)) and rows.shortfall:
        note(partial_summary(args.output, path, "the text"))
    say_how_it_ended(job)
    return 0 if texts and not rows.shortfall else 1
