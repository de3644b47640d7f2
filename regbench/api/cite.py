"""BibTeX for a selection, and the paragraph that describes its experiment."""

from collections.abc import Sequence
from typing import get_args

from regbench.analysis.build import score_matrices
from regbench.core.errors import UsageError, unknown
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.report.citing.experiment import Experiment, experiments
from regbench.report.citing.methods import Methods
from regbench.report.citing.prose import as_latex, as_text
from regbench.report.citing.references import references_for
from regbench.report.table import printable
from regbench.report.tables.cautions import data_warnings
from regbench.request.options.commands import CiteOptions, Prose
from regbench.request.stored_request import StoredRequest


@takes(CiteOptions)
def cite(options: CiteOptions) -> str:
    """Return BibTeX for the selection, or with `methods=True` the paragraph that describes it."""
    if options.format and not options.methods:
        raise UsageError("--format goes with --methods. The references are always BibTeX.")
    if options.format not in (None, *get_args(Prose)):
        raise unknown("format", str(options.format), get_args(Prose))
    request = StoredRequest(options)
    selected = experiments(score_matrices(request), request.labels)
    if uncited := dict.fromkeys(name for each in selected for name in each.uncited()):
        note(f"regbench knows no reference for {'; '.join(uncited)}. Add your own.")
    if not options.methods:
        return _bibtex(selected)
    return (as_latex if options.format == "latex" else as_text)(_paragraphs(selected))


def _bibtex(selected: Sequence[Experiment]) -> str:
    subjects = (subject for each in selected for subject in each.subjects())
    references = {x.key: x for subject in subjects for x in references_for(subject)}
    return "\n".join(each.bibtex() for each in references.values())


def _paragraphs(selected: Sequence[Experiment]) -> list[str]:
    """Write a paragraph for each protocol, and note what its author should know besides."""
    if not any(each.evaluated for each in selected):
        raise UsageError(
            "--methods describes stored results, and this selection has none. With the same "
            "options, `regbench table` gives the commands that make them."
        )
    for each in selected:
        described = {row.label for row in each.evaluated}
        used = {name for row in each.evaluated for name in row.scores}
        absent = [row.label for row in each.rows if row.label not in described]
        absent += [label for name, label in each.datasets.items() if name not in used]
        if absent:
            note(f"The paragraph leaves out what has no usable result: {'; '.join(absent)}.")
        for warning in dict.fromkeys(x for matrix in each.matrices for x in data_warnings(matrix)):
            note(printable(warning))
    return [Methods(each).paragraph() for each in selected if each.evaluated]
