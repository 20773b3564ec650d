"""Send a command's records where they were asked for: a terminal, a pipe or a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import Any

from ..errors import counted
from ..export.rows import cell_text, gathered, plain_records
from ..export.save import FORMATS, Saved, file_format, write_file
from ..export.text_formats import write_json, write_text
from ..files import replacing, same_file
from .command import Args, UsageError
from .terminal import aligned, note, show, terminal_width


def output_format(args: Args) -> str:
    """The format to write. This is asked before any fetching, so that a slip costs nothing."""
    if args.format == "table":
        return "table"
    if args.format and args.format not in FORMATS:
        raise UsageError(f"there is no format {args.format!r}; choose from table, {', '.join(FORMATS)}")
    if args.output:
        if not args.format and os.path.splitext(args.output)[1][1:].lower() not in FORMATS:
            raise UsageError(
                f"cannot tell a format from {args.output!r}; end it in .csv, .json, .xlsx or the like, or add --format"
            )
        return file_format(args.output, args.format)
    format = FORMATS[args.format] if args.format else "table" if sys.stdout.isatty() else "csv"
    if format in ("xlsx", "sqlite"):
        raise UsageError(f"{format} needs a file; add -o FILE")
    return format


def protect_inputs(args: Args, inputs: Iterable[str | None]) -> None:
    for path in inputs:
        if args.output and path and path != "-" and same_file(args.output, path):
            raise UsageError(f"-o would overwrite {path}, which this command reads; choose another name")


def emit(args: Args, records: Iterable[Any]) -> int:
    """Write records. Returns the exit code: 1 if there were none."""
    format = output_format(args)
    escape = not args.no_escape_formulas
    if args.output and format != "table":
        saved = write_file(records, args.output, format, None, args.table, escape)
    elif format in ("json", "jsonl"):  # these need no header, so each record goes out as it comes
        saved = Saved(write_json(plain_records(records), sys.stdout.write, format == "jsonl"), 0)
    else:
        with gathered(records, None) as rows:
            saved = Saved(rows.total, 0)
            if rows.total and format == "table":
                body = [[cell_text(one.get(name)) for name in rows.columns] for one in rows.records]
                room = None if args.output else terminal_width()
                emit_text(args, "".join(aligned([rows.columns, *body], room)))
            elif rows.total:
                saved = Saved(rows.total, write_text(rows, show, format, escape))
    if saved.escaped:
        note(
            f"put an apostrophe before {counted(saved.escaped, 'cell')} that a spreadsheet would "
            "run as a formula; --no-escape-formulas turns that off"
        )
    if args.output:
        left = f"no records, so {args.output} was {'left as it was' if os.path.exists(args.output) else 'not written'}"
        note(f"wrote {counted(saved.records, 'record')} to {args.output}" if saved.records else left)
    return 0 if saved.records else 1


def emit_text(args: Args, text: str) -> None:
    if args.output:
        emit_bytes(args, [text.encode("utf-8", "replace")])
    else:
        show(text)


def emit_bytes(args: Args, pieces: Iterable[bytes]) -> None:
    if args.output:
        with replacing(args.output) as draft, open(draft, "wb") as file:
            file.writelines(pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
