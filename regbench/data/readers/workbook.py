"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from regbench.core.errors import UsageError, unknown
from regbench.data.archives import blocks
from regbench.data.limits import MAX_SHEET_CELLS, check_bytes
from regbench.data.readers import revision
from regbench.data.readers.header import find_header, head_of, naming_target, refuse_names_above
from regbench.data.readers.merged import Merge, filled_down, whole_header
from regbench.data.readers.table import TextRow, TextTable, as_text, collect
from regbench.data.recipe import Recipe

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,10})"[^<>]*(?<!/)>')


def read_workbook(path: Path, recipe: Recipe, notes: list[str]) -> TextTable:
    with path.open("rb") as stream:
        if stream.read(2) == b"PK":
            _check_size(path)
        stream.seek(0)
        try:
            sheet = _choose_sheet(path.name, CalamineWorkbook.from_filelike(stream), recipe, notes)
        except CalamineError as error:
            raise UsageError(f"Cannot read {path.name} as an Excel workbook: {error}.") from None
    head = head_of(_rows(sheet, recipe), recipe)
    header = find_header(path.name, head, recipe, notes)
    merges = _merges(sheet, len(header.cells))
    headings = [merge for merge in merges if merge.top <= header.number <= merge.bottom]
    if not recipe.names:
        header = whole_header(header, _rows(sheet, recipe), merges)
    refuse_names_above(path.name, header, head)
    body = (row for row in _rows(sheet, recipe) if row.number > header.number)
    table = collect(path.name, header.cells, filled_down(body, merges), separator=None)
    if headings or any(header.number < merge.top < merge.bottom for merge in merges):
        return replace(table, revision=revision.MERGED_CELLS)
    return table


def _merges(sheet: CalamineSheet, width: int) -> list[Merge]:
    offset = sheet.start[1] if sheet.start else 0
    return [
        Merge(top + 1, bottom + 1, left - offset, right - offset)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
        if 0 <= left - offset < width
    ]


def _check_size(path: Path) -> None:
    """Refuse a huge sheet: Calamine allocates the rectangle around its cells, or else aborts."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UsageError(
                f"{path.name} is an archive, or a workbook of another kind than .xlsx or .xls. "
                "Unpack it, or save it as .xlsx."
            )
        check_bytes(f"The unpacked {path.name}", sum(part.file_size for part in archive.filelist))
        for part in archive.filelist:
            letters, rows, overlap = {b""}, 0, b""
            with archive.open(part) as stream:
                for block in blocks(stream, path.name):
                    cells = _FILLED_CELL.findall(overlap + block)
                    letters.update(column for column, _ in cells)
                    rows = max([rows, *map(int, {row for _, row in cells})])
                    overlap = block[-256:]
            last = max(letters, key=lambda column: (len(column), column))
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last)))
            if rows * columns > MAX_SHEET_CELLS:
                raise UsageError(
                    f"A sheet of {path.name} reaches to {last.decode()}{rows}, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
                )


def _choose_sheet(
    file: str, workbook: CalamineWorkbook, recipe: Recipe, notes: list[str]
) -> CalamineSheet:
    names = workbook.sheet_names
    if recipe.sheet is not None:
        aliases = {str(number): name for number, name in enumerate(names, start=1)}
        aliases |= {name.strip().casefold(): name for name in names}
        if (name := aliases.get(recipe.sheet.strip().casefold())) is None:
            raise UsageError(f"{file}: {unknown('sheet', recipe.sheet, names)}")
        return workbook.get_sheet_by_name(name)
    heads = {
        name: head_of(_rows(workbook.get_sheet_by_name(name), recipe), recipe) for name in names
    }
    used = [name for name in names if heads[name]]
    likely = [name for name in used if naming_target(heads[name], recipe)] or used
    if not likely:
        raise UsageError(f"{file} is empty.")
    if len(likely) > 1:
        raise UsageError(f"{file} has the sheets {', '.join(likely)}. Choose one with --sheet.")
    if len(used) > 1:
        notes.append(f"Read the sheet {likely[0]!r}, the only one with the target.")
    return workbook.get_sheet_by_name(likely[0])


def _rows(sheet: CalamineSheet, recipe: Recipe) -> Iterator[TextRow]:
    if sheet.start is None:
        return
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        yield TextRow(number, [as_text(cell, recipe.decimal or ".") for cell in cells])
