"""A selection as the commands that only read see it: what is stored fills in what was not said."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from regbench.analysis.matrix import Entrant, ScoreMatrix, plain_matrix
from regbench.core.errors import UsageError
from regbench.data.sources import refuse_unused_reading
from regbench.models.specs import registered
from regbench.report.commands import Commands
from regbench.request.names import NamedModel, texts
from regbench.request.options.cells import ViewOptions
from regbench.request.request import Request
from regbench.request.stored_defaults import all_variants, as_stored
from regbench.results.lookup import Results
from regbench.scoring.metrics import find_metric


class StoredRequest(Request):
    def __init__(self, options: ViewOptions) -> None:
        super().__init__(options, Results(options.results, options.fallback, options.data))
        self.labels, self.groups = texts(options.label), texts(options.group)
        self.metrics = [find_metric(name).name for name in texts(options.metric)]
        if self.params and not (self.paper or self.named):
            raise UsageError("--param goes with --model.")
        if options.reading.keys() - {"target"}:
            sources = (self.scope.sources.get(name) for name in self.datasets)
            refuse_unused_reading(options, filter(None, sources))

    @cached_property
    def commands(self) -> Commands:
        options = self.options
        places = (options.paper, options.results, options.catalogue, options.data_dir)
        return Commands(*(str(place) if place else None for place in places))

    def matrices(self) -> list[ScoreMatrix]:
        """A paper's tables (by default its main one), or else one for each protocol and metric."""
        if self.paper:
            return self._papers_matrices()
        entrants = self.entrants()
        return [
            plain_matrix([row for each in rows for row in _outputs(each)], self.results, metric)
            for rows in ([entrants] if entrants else all_variants(self))
            for metric in self.metrics or ["rmse"]
        ]

    def entrants(self) -> list[Entrant]:
        """Each --model, on the named datasets or else on those where any of them has a result."""
        found = as_stored(self, self.models) if self.models else []
        return self.described(self.models, found, "--model")

    def described(
        self, models: Sequence[NamedModel | None], entrants: Sequence[Entrant], option: str
    ) -> list[Entrant]:
        """With their labels and groups. None stands for a paper's row."""
        everyone = list(range(len(models)))
        own = [number for number, model in enumerate(models) if model and model.is_external]
        if len(self.labels) not in (0, len(everyone), len(own)):
            choices = f"each {option} ({len(everyone)})"
            if 0 < len(own) < len(everyone):
                choices += f", or for each of your own models ({len(own)})"
            raise UsageError(f"Give one --label for {choices}, in order; not {len(self.labels)}.")
        if len(self.groups) not in (0, min(1, len(everyone)), len(everyone)):
            raise UsageError(f"Give one --group for all, or one for each {option}, in order.")
        labelled = everyone if len(self.labels) == len(everyone) else own
        labels = dict(zip(labelled, self.labels, strict=False))
        groups = self.groups if self.groups[1:] else self.groups * len(everyone)
        return [
            replace(each, label=labels.get(n, each.label), group=groups[n] if groups else None)
            for n, each in enumerate(entrants)
        ]

    def guests(self, models: Sequence[NamedModel]) -> list[Entrant]:
        """Models from outside the paper, on all its datasets."""
        if self.params and not models:
            raise UsageError(
                "A paper fixes its rows' settings. --param is for a model added to it."
            )
        return as_stored(self, models) if models else []

    def _papers_matrices(self) -> list[ScoreMatrix]:
        paper, models = self.rerun.paper, self.parsed(self.added)
        if (self.labels or self.groups) and not models:
            raise UsageError("In a paper's table, --label and --group describe the --with rows.")
        guests = self.described(models, self.guests(models), "--with")
        metrics: Sequence[str | None] = self.metrics or [None]
        matrices = [
            self.rerun.matrix(table, metric, self.datasets, self.rows, guests)
            for table in paper.table_ids(self.tables or [paper.main_table])
            for metric in metrics
        ]
        if not (matrices := [matrix for matrix in matrices if matrix.rows]):
            raise UsageError(f"No cell of {paper.name} has that table, dataset and model.")
        return matrices


def _outputs(entrant: Entrant) -> list[Entrant]:
    """A row for each output of the model, unless the row names one."""
    spec = next((registered().get(cell.model) for cell in entrant.cells.values()), None)
    if entrant.output or spec is None or len(spec.outputs) == 1:
        return [entrant]
    return [
        replace(entrant, label=f"{entrant.label}, {name}", output=name) for name in spec.outputs
    ]
