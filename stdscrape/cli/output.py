"""Send a command's records where they were asked for: a terminal, a pipe or a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ..errors import counted
from ..export.formats import FORMATS, EmptyColumns, Saved
from ..export.rows import Rows, UntilShortfall, cell_text, plain_records, read_rows
from ..export.text_formats import write_json, write_text
from ..values.origin import Origin, with_values
from .command import Args, UsageError
from .secrets import secrets_pattern, without_secrets
from .terminal import note, show

if TYPE_CHECKING:
    from ..values.typed import ColumnTypes

_PLAIN_FORMATS = {"table": "an aligned table", "lines": "bare lines"}  # those that `save` does not have


def output_extension(args: Args) -> str:
    return str(os.path.splitext(args.output or "")[1][1:].lower())


def output_format(args: Args) -> str:
    """Return the format to write. Ask before fetching, so that a mistake costs no requests."""
    if args.format in _PLAIN_FORMATS:
        if args.append:
            raise UsageError(f"cannot append to {_PLAIN_FORMATS[args.format]}; choose another --format")
        return str(args.format)
    if args.format and args.format not in FORMATS:
        raise UsageError(
            f"there is no format {args.format!r}; choose from table, lines, {', '.join(FORMATS)}"
        )
    if args.output:
        if not args.format and output_extension(args) not in FORMATS:
            raise UsageError(
                f"cannot tell a format from {args.output!r}; end it in .csv, .json, .xlsx or the like, or add --format"
            )
        from ..export.save import file_format

        return file_format(args.output, args.format, args.append)
    if not args.format:
        return "table" if sys.stdout.isatty() else "csv"
    format = FORMATS[args.format]
    if format in ("xlsx", "sqlite"):
        raise UsageError(f"{format} needs a file; add -o FILE")
    return format


def emit(
    args: Args,
    records: Iterable[Any],
    languages: set[str] | None = None,
    if_empty: EmptyColumns = lambda: None,
    origin: Origin | None = None,
    count_pages: Callable[[], int] = lambda: 0,
) -> int:
    """Write records, and say so in one line. Return the exit code: 1 if there were none, or some are missing.

    `languages` are those of the records' pages, and may fill up as the records are read.
    `count_pages` is called at the end, for the number of pages that a list had.
    """
    if_empty = if_empty if args.allow_empty else lambda: None
    format = output_format(args)
    types = _types_for(args, format, languages)
    escape = not args.no_escape_formulas
    if secrets := secrets_pattern(args):
        records = (with_values(record, without_secrets(record, secrets)) for record in plain_records(records))
    if args.output and format not in _PLAIN_FORMATS:
        from ..export.save import SaveOptions, write_file

        report = _changes_report(args, escape)
        options = SaveOptions(
            format, None, args.table, escape, args.append, args.key, report, origin, if_empty, languages
        )
        saved = write_file(records, args.output, options, types)
    else:
        saved = _print_records(args, records, format, types)
    is_result = not saved.shortfall and (saved.records > 0 or if_empty() is not None)
    if is_result and not saved.records and format == "json" and not args.output:
        show("[]\n")
    doubts = types.doubts if types else []
    for warning in [*doubts, *saved.warnings("--no-escape-formulas")]:
        note(warning)
    summary = [_saved_summary(args, saved, is_result, count_pages()), _converted_summary(types)]
    if any(summary):
        note("; ".join(filter(None, summary)))
    return 0 if is_result else 1


def _print_records(args: Args, records: Iterable[Any], format: str, types: ColumnTypes | None) -> Saved:
    """Write to stdout. An aligned table or bare lines go to the -o file, if there is one."""
    if format in ("json", "jsonl") and not types:  # with no header, each record goes out as it comes
        run = UntilShortfall(records)
        total = write_json(plain_records(run), sys.stdout.write, format == "jsonl")
        return Saved(total, 0, shortfall=run.shortfall)
    with read_rows(records, format, None, types=types) as rows:
        escaped, path = 0, ""
        if rows.total and format in _PLAIN_FORMATS:
            text = _aligned_table(rows, args) if format == "table" else _bare_lines(rows)
            path = emit_text(args, text, not rows.shortfall)
        elif rows.total:
            escaped = write_text(rows, show, format, not args.no_escape_formulas)
        return Saved(rows.total, escaped, path, rows.shortfall)


def _changes_report(args: Args, escape: bool) -> Callable[[Rows], object] | None:
    from ..export.save import changes_writer

    if args.changes == "-":  # with no changes there is no header either, so that cron sends no mail
        return lambda rows: rows.total and write_text(rows, show, "csv", escape)
    return changes_writer(args.changes, args.output, escape) if args.changes else None


def _aligned_table(rows: Rows, args: Args) -> str:
    from .layout import aligned, terminal_width

    body = [[cell_text(record.get(name)) for name in rows.columns] for record in rows.records]
    return "".join(aligned([rows.columns, *body], None if args.output else terminal_width()))


def _bare_lines(rows: Rows) -> str:
    """Return one column, with no header and no quotes. The "source" column is left out."""
    columns = rows.columns
    if len(columns) > 1 and columns[:-1] != ["source"]:
        raise UsageError(f"--format lines is for one column, and there are {len(columns)}; try tsv")
    return "".join(
        " ".join(cell_text(record.get(columns[-1])).splitlines()) + "\n" for record in rows.records
    )


def _types_for(args: Args, format: str, languages: set[str] | None) -> ColumnTypes | None:
    is_typed = (format in ("xlsx", "sqlite") or args.decimal) if args.typed is None else args.typed
    if not is_typed:
        return None
    from ..values.typed import ColumnTypes

    types = ColumnTypes(args.decimal)
    types.languages = set() if languages is None else languages
    return types


def _converted_summary(types: ColumnTypes | None) -> str:
    if not types or not types.conversions:
        return ""
    labels = [f"{name} ({str(one.unit) or one.kind})" for name, one in types.conversions.items()]
    return f"converted {', '.join(labels)}"


def _saved_summary(args: Args, saved: Saved, is_result: bool, pages: int) -> str:
    """Say what became of the -o file, if there is one."""
    if not args.output:
        return ""
    if not saved.records and not is_result:
        return f"no records, so {_untouched(args.output)}"
    verb, what = "appended" if args.append else "wrote", counted(saved.records, "record")
    counts = saved.counts or {}
    if counts:
        listed = [f"{counts[name]:,} {name}" for name in ("new", "changed", "removed") if name in counts]
        verb, what = "saved", f"{what} ({', '.join(listed)})"
    if saved.path != args.output:
        return partial_summary(args.output, saved.path, what)
    summary = f"{verb} {what} to {saved.path}"
    if pages > 1:
        summary += f" from {pages:,} pages"
    if counts.get("missing"):
        summary += f"; it has {counted(counts['missing'], 'row')} that this run did not give"
    return summary


def partial_summary(output: str, path: str, what: str) -> str:
    return f"wrote {what} to {path}, as the run is not whole; {_untouched(output)}"


def _untouched(output: str) -> str:
    return f"{output} was {'left as it was' if os.path.exists(output) else 'not written'}"


def emit_text(args: Args, text: str, is_whole: bool = True) -> str:
    """Write text to the -o file or to stdout. Return the name of the file, if any."""
    text = without_secrets(text, secrets_pattern(args))
    if not args.output:
        show(text)
        return ""
    from ..export.save import partial_path

    path: str = args.output if is_whole else partial_path(args.output)
    emit_bytes(path, [text.encode("utf-8", "replace")])
    return path


def emit_bytes(path: str | None, pieces: Iterable[bytes]) -> None:
    if path:
        from ..files import replacing

        with replacing(path) as draft, open(draft, "wb") as file:
            file.writelines(pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
