"""The request of a command that fits nothing. Stored results fill in what it leaves unsaid."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.core.errors import UsageError
from regbench.data.sources import refuse_unused_reading
from regbench.request.names import RequestedModel, texts
from regbench.request.options.cells import ScoreOptions
from regbench.request.request import Request
from regbench.request.stored_defaults import as_stored
from regbench.results.lookup import Results
from regbench.scoring.metrics import find_metric


class StoredRequest(Request):
    def __init__(self, options: ScoreOptions, results: Results | None = None) -> None:
        super().__init__(options, results or Results(options.results, options.fallback))
        self.labels, self.groups = texts(options.label), texts(options.group)
        self.metrics = [find_metric(name).name for name in texts(options.metric)]
        if self.params and not (self.paper or self.named):
            raise UsageError("--param goes with --model.")
        if options.reading.keys() - {"target"}:
            sources = (self.results.inputs.sources.get(name) for name in self.datasets)
            refuse_unused_reading(options, filter(None, sources))

    def stored_models(self) -> list[RequestedModel]:
        """Place each --model on the named datasets, or else on those where any has a result."""
        return self.labelled(as_stored(self, self.models) if self.models else [], "--model")

    def added_models(self) -> list[RequestedModel]:
        """Place each --with on the paper's datasets."""
        models = self.parsed(self.added)
        if (self.labels or self.groups) and not models:
            raise UsageError("In a paper's table, --label and --group describe the --with rows.")
        return self.labelled(self.beside_paper(models), "--with")

    def beside_paper(self, models: Sequence[RequestedModel]) -> list[RequestedModel]:
        """Place models from outside the paper on all its datasets."""
        if self.params and not models:
            raise UsageError(
                "A paper fixes the settings of its own models. --param applies only to a model "
                "that you add with --with."
            )
        return as_stored(self, models) if models else []

    def labelled(self, models: Sequence[RequestedModel], option: str) -> list[RequestedModel]:
        """Give the models that `option` named their labels and groups."""
        if not models and (self.labels or self.groups):
            raise UsageError(f"--label and --group describe the models that {option} names.")
        everyone = list(range(len(models)))
        own = [number for number, model in enumerate(models) if model.is_external]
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
            replace(x, given_label=labels.get(n, x.label), group=groups[n] if groups else None)
            for n, x in enumerate(models)
        ]
