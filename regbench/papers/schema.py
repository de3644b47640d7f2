"""The parts of a paper's YAML file. docs/guides/your-paper.md describes each key."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    JsonValue,
    PositiveInt,
    model_validator,
)

from regbench.papers.figure import Figure
from regbench.protocols import find_protocol
from regbench.scoring.intervals import Spread
from regbench.scoring.metrics import find_metric
from regbench.searches import find_search

NoteKind = Literal["correction", "erratum", "known gap"]
EmphasisRule = Literal["tested", "overlap", "best", "none"]
Relation = Literal["beats", "no_worse_than", "ties", "gain_over"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)


def _number_as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def _quoted(value: Any) -> Any:
    if not isinstance(value, str):
        raise ValueError("put the figure in quotes, so that its trailing zeros are kept")
    return value


def _readable(text: str) -> str:
    Figure.parse(text)
    return text


Name = Annotated[str, BeforeValidator(_number_as_text)]
Prose = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
FigureText = Annotated[str, BeforeValidator(_quoted), AfterValidator(_readable)]
MetricName = Annotated[str, AfterValidator(lambda name: find_metric(name).name)]
ProtocolName = Annotated[str, AfterValidator(lambda name: find_protocol(name).name)]
SearchName = Annotated[str, AfterValidator(lambda name: find_search(name).name)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class DatasetEntry(Part):
    label: Name = ""
    log_scale: FiniteFloat | None = None
    """The mean over folds of ln(the target's standard deviation): `nll` minus `nll_z`."""
    protocol: ProtocolName | None = None
    """The dataset's protocol, if not the paper's. It may differ only in its number of folds."""


class Provenance(Part):
    """Where a row's figures were printed, if they are gathered from other papers."""

    label: Name = ""
    """The label of a row that is only quoted."""
    source: Prose
    first_hand: bool
    """Whether the figures are from the method's authors, and not quoted or rerun by others."""
    same_splits: bool
    """Whether the source's code shows that it used this protocol's very folds."""
    except_on: list[str] = []
    spread: Spread | None = None
    """What the ± of a row that is only quoted means, if that differs from its table's."""


class Method(Part):
    """One method of a published leaderboard. Its lists follow the order of the paper's datasets."""

    scores: list[FiniteFloat | None]
    seconds: list[Annotated[FiniteFloat, Field(ge=0)] | None] = []
    model: str | None = None
    """The built-in model that it is the default form of."""
    rerun: str | None = None
    """The id of the paper's row that reruns it."""


class PublishedLeaderboard(Part):
    """Scores that were published on the protocol's very test rows, and so enter the ranks."""

    source: Prose
    """A short name for whoever published them."""
    remark: Prose | None = None
    """What a reader of the paper's tables should know of them."""
    metric: MetricName = "rmse"
    methods: Annotated[dict[Name, Method], Field(min_length=1)]


class Tuning(Part):
    settings: dict[str, JsonValue] = {}
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = {}

    def over(self, base: "Tuning") -> "Tuning":
        """Return `base` with this tuning's pins and grids in place of its own."""
        settings = {name: pin for name, pin in base.settings.items() if name not in self.grid}
        grid = {name: values for name, values in base.grid.items() if name not in self.settings}
        return Tuning.model_construct(settings=settings | self.settings, grid=grid | self.grid)


class Row(Tuning):
    """A model with its settings. Unless `model` is given, the row's id starts with its name."""

    label: Name = ""
    model: str = ""
    paper: str | None = None
    """A shipped paper, whose row of the same id, or of the id `row`, this one starts from."""
    row: str | None = None
    search: SearchName | None = None
    bag: PositiveInt | None = None
    """The row's own bag. Like its `search`, it replaces the paper's."""
    output: str | None = None
    per_dataset: dict[str, Tuning] = {}
    without: list[str] = []
    """Datasets on which the row is not defined."""
    spread: Spread | None = None
    """What this row's published ± means, where that differs from its table's."""
    added: bool = False
    """Whether the row is an addition, which the paper itself does not have."""


class Style(Part):
    """How a table of scores is printed."""

    spread: Spread = "sd"
    models_in: Literal["rows", "columns"] = "rows"
    emphasis: EmphasisRule = "best"
    decimals: Literal["published", "own"] = "published"
    """Whose decimals to print. Figures from many papers may have too few to tell reruns apart."""
    show: str | None = None
    """A setting whose value is printed in each cell."""


class Layout(Style):
    """One of the paper's tables: its rows, datasets and figures."""

    title: Prose
    metric: MetricName = "rmse"
    datasets: list[str] = []
    """The table's datasets. If it is empty, they are all the paper's."""
    groups: Annotated[dict[Name, Annotated[list[str], Field(min_length=1)]], Field(min_length=1)]
    labels: dict[str, Name] = {}
    published: dict[str, list[FigureText | None]] = {}
    """Each row's figures, in the order of the datasets."""

    @model_validator(mode="before")
    @classmethod
    def _rows_are_one_unnamed_group(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "rows" not in data or "groups" in data:
            return data
        others = {key: value for key, value in data.items() if key != "rows"}
        return {**others, "groups": {"": data["rows"]}}

    @property
    def rows(self) -> list[str]:
        return [row for group in self.groups.values() for row in group]

    @property
    def quoted(self) -> list[str]:
        """The rows that have figures and no rerun."""
        return [row for row in self.published if row not in self.rows]


class Note(Part):
    """What is known about some published cells. An empty list selects all."""

    kind: NoteKind
    rows: Annotated[tuple[str, ...], Field(min_length=1)]
    datasets: tuple[str, ...] = ()
    tables: tuple[Name, ...] = ()
    evidence: Prose
    figure: FigureText | None = None
    """The figure that should have been printed, if the note is a correction."""
    unit: Literal["nll", "nll_z"] | None = None
    """The unit that the figure is really in, if the note is a correction."""

    @model_validator(mode="after")
    def _only_a_correction_corrects(self) -> Self:
        if (self.kind == "correction") != bool(self.figure or self.unit):
            raise ValueError("a correction needs a `figure` or a `unit`, and no other note has one")
        return self

    def covers(self, table: str, row: str, dataset: str) -> bool:
        selectors = ((table, self.tables), (row, self.rows), (dataset, self.datasets))
        return all(name in names for name, names in selectors if names)


class Claim(Part):
    """What the paper says of one row of a table, set against some others."""

    statement: Prose
    table: Name
    row: str
    beats: list[str] = []
    no_worse_than: list[str] = []
    ties: list[str] = []
    gain_over: str | None = None
    """The rival, if the claim is about how the lead over it differs between datasets."""
    largest_on: str | None = None
    grows_with: dict[str, FiniteFloat] = {}
    """A number for each dataset that takes part."""
    datasets: list[str] = []
    """The datasets that the claim is about. If it is empty, they are all the table's."""
    at_least: PositiveInt | None = None
    """The number of datasets on which it must hold, if the paper does not say it of every one."""
    quotes: dict[Name, Prose] = {}
    """The paper's own words, by their place in it."""
    concessions: dict[Name, Prose] = {}
    remark: Prose | None = None
    """What a reader of the ruling should know, in words that are not the paper's."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(bool(getattr(self, key)) for key in RELATIONS) != 1:
            raise ValueError(f"a claim needs exactly one of: {', '.join(RELATIONS)}")
        if bool(self.largest_on) + bool(self.grows_with) != bool(self.gain_over):
            raise ValueError("`gain_over` goes with either `largest_on` or `grows_with`")
        if self.gain_over and self.at_least:
            raise ValueError("`at_least` does not go with `gain_over`; leave it out")
        if self.grows_with and self.datasets:
            raise ValueError("`grows_with` names its own datasets; leave `datasets` out")
        if len(set(self.grows_with.values())) < len(self.grows_with):
            raise ValueError("the numbers of `grows_with` must all differ, since they are ranked")
        return self

    @property
    def relation(self) -> Relation:
        return next(key for key in RELATIONS if getattr(self, key))

    @property
    def rivals(self) -> list[str]:
        if self.gain_over:
            return [self.gain_over]
        return self.beats or self.no_worse_than or self.ties
