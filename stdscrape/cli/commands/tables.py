"""The `tables` command: print one of a page's tables, or help a person to choose."""

import sys

from ...jobs.table_reader import TableChooser, describe_table
from ..command import PAGING, READING, Args, command, option, whole
from ..output import emit
from ..sources import make_job, only_page, run_job
from ..terminal import note, preview, show


@command(
    "tables SOURCE...",
    option("-i --index N", "which table, counting from 0", type=int),
    option("-m --match TEXT", "only tables that hold this text"),
    option("--all", "join the tables that have the same columns"),
    option("--links", "add a column of URLs after each column with links"),
    option("--header-rows N", "how many rows are the header", type=whole),
    option("--hidden-cells", "keep the rows and cells that are not shown"),
    *PAGING,
    *READING,
)
def run_tables(args: Args) -> int:
    """Print a table's rows.

    Of several tables, a terminal gets a preview of each, and a pipe or a file gets the largest.

    example:
        stdscrape tables https://example.org/films --match Director -o films.xlsx
    """
    chooser = TableChooser(args.index, args.match, args.all, args.links, args.header_rows, args.hidden_cells)
    job = make_job(args, args.words, chooser)
    is_browsing = sys.stdout.isatty() and not (args.format or args.output or job.paging)
    if not is_browsing or len(job.sources) > 1 or args.index is not None or args.all:
        return run_job(args, job)
    page = only_page(job)
    found = chooser.tables_on(page)
    if len(found) == 1:
        return emit(args, chooser.read(page, is_first=True).records, {page.language})
    from ..layout import aligned, terminal_width

    for index, table in enumerate(found):
        show(f"[{index}] {describe_table(table)}\n")
        head = [[preview(text, 28) for text in row[:8]] for row in [table.columns, *table.rows[:3]]]
        show("".join(aligned(head, terminal_width()) if table.columns else ()) + "\n")
    can_join = len({tuple(table.columns) for table in found}) < len(found)
    offer = "; --all joins those with the same columns" if can_join else ""
    note(f"choose one with --index N or --match TEXT{offer}")
    return 0
