"""The row of a table that `--versus` names."""

from collections.abc import Sequence

from regbench.analysis.matrix import Line, Sheet
from regbench.core.errors import UsageError, unknown
from regbench.report.names import proper_name
from regbench.request.options.cells import Model
from regbench.request.stored_request import View


def baseline_rows(view: View, sheets: Sequence[Sheet], given: Model) -> list[int | None]:
    """Its position in each sheet, or None in one that lacks it."""
    found = [_by_label(sheet, given) for sheet in sheets]
    if not any(found):
        found = _by_model(view, sheets, given)
    if not any(found):
        names = dict.fromkeys(_name(line) for sheet in sheets for line in sheet.lines)
        raise unknown("row for --versus", str(given), names)
    for sheet, positions in zip(sheets, found, strict=True):
        if positions[1:]:
            choices = "; ".join(_name(sheet.lines[position]) for position in positions)
            raise UsageError(f"--versus {given} could mean several rows. Name one of: {choices}.")
    return [positions[0] if positions else None for positions in found]


def _name(line: Line) -> str:
    return line.row or line.label


def _by_label(sheet: Sheet, given: Model) -> list[int]:
    """A paper's id or a typed label comes first, since rows may share a printed one."""
    lines = list(enumerate(sheet.lines))
    exact = [n for n, line in lines if given == _name(line)]
    return exact or [n for n, line in lines if given in (line.label, proper_name(line))]


def _by_model(view: View, sheets: Sequence[Sheet], given: Model) -> list[list[int]]:
    """The rows with just its settings, or else those that have more besides."""
    try:
        (model,) = view.parsed([given])
    except UsageError:  # It may as well be a mistyped label.
        return []

    def matches(line: Line, exactly: bool) -> bool:
        if model.output and any(each.output != model.output for each in line.readings.values()):
            return False
        for cell in (each.cell for each in line.readings.values()):
            asked = model.cell(cell.dataset, cell.protocol)
            pins, own = {**asked.grid, **asked.settings}, {**cell.grid, **cell.settings}
            alike = pins == own if exactly else pins.items() <= own.items()
            if cell.model != asked.model or not alike:
                return False
        return bool(line.readings)

    def rows(sheet: Sheet, exactly: bool) -> list[int]:
        return [n for n, line in enumerate(sheet.lines) if matches(line, exactly)]

    return [rows(sheet, exactly=True) or rows(sheet, exactly=False) for sheet in sheets]
