"""What is timed. A file that a case names is made by `inputs.make`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.interfaces import plain

RIDGE = "sklearn.linear_model:Ridge"
EIGHT = ["yacht", "diabetes", "boston", "energy", "concrete", "wine", "kin8nm", "plant"]
UCI = ["boston", "concrete", "energy", "kin8nm", "naval", "power", "protein-full", "wine-red"]
UCI += ["yacht"]
_THREE = ["rf", "gp", "ngboost"]
CGCLR = ["conduct", "housing", "bike", "electrical", "plant", "wine", "concrete"]


@dataclass(frozen=True)
class Case:
    """One job, as a command, as a function of the API, and done in the plain way."""

    name: str
    size: str
    command: str | None
    function: str | None
    options: dict[str, Any]
    plain: Callable[..., object]
    plain_arguments: tuple[Any, ...] = ()
    first: str | None = None
    """An argument that goes before the options."""

    @property
    def command_line(self) -> list[str]:
        words = [word for word in (self.command, self.first) if word]
        for name, value in self.options.items():
            words.append("--as" if name == "name" else f"--{name.replace('_', '-')}")
            if value is not True:
                words.append(",".join(value) if isinstance(value, list) else str(value))
        return words

    @property
    def words(self) -> list[str]:
        """All that may name an input."""
        return [*self.command_line, *map(str, self.plain_arguments)]


def _reading(name, command, function, way, first=None, **more) -> list[Case]:
    """Return the cases for a reader of results: on one dataset, and on a whole paper."""
    small = {"dataset": "yacht", "model": _THREE, "results": "reference", **more}
    large = {"paper": "uci", "results": "reference", **more}
    everything = (UCI, more.get("model", ["*"]))
    return [
        Case(name, "small", command, function, small, way, (["yacht"], small["model"]), first),
        Case(name, "large", command, function, large, way, everything, first),
    ]


def _fitting(name, size, datasets, way, command=None) -> Case:
    options = {"dataset": datasets, "model": RIDGE, "jobs": 1}
    return Case(name, size, command, "run", options, way, tuple(f"{x}.npz" for x in datasets))


def _on_a_table(size: str, rows: int) -> list[Case]:
    table, forecasts = f"{rows}x32.csv", f"{rows}x32.forecasts.csv"
    loaded = {"dataset": table, "target": "y"}
    split = {**loaded, "protocol": "kfold:5"}
    imported = (split | {"name": "mine"}, plain.score_forecasts, (table, forecasts), forecasts)
    return [
        Case("load", size, None, "load", loaded, plain.read_csv, (table,)),
        Case("splits", size, "splits", "splits", split | {"out": "s"}, plain.split, (table,)),
        Case("import", size, "import", "import_forecasts", *imported),
    ]


def _curve(size: str, datasets: list[str]) -> Case:
    results = f"{'+'.join(datasets)}.curves"
    options = {"dataset": datasets, "model": "linear", "results": results, "out": "figure.pdf"}
    arguments = (datasets, ["linear"], results)
    return Case("curve", size, "plot", "plot", options, plain.draw, arguments, "curve")


def _status(size: str, cells: int) -> Case:
    results = f"{cells}.cells"
    arguments = (["*"], ["*"], results)
    return Case("status", size, "status", None, {"results": results}, plain.mean_scores, arguments)


def _explaining(size: str, dataset: str) -> Case:
    return Case(
        "explain", size, "explain", "explain", {"dataset": dataset}, plain.fit_cgclr, (dataset,)
    )


def _of_datasets(name, size, function, way, datasets, first=None, **more) -> Case:
    options = {"dataset": datasets, **more}
    return Case(name, size, name, function, options, way, (datasets,), first)


_SHIPPED = {"results": "reference"}
_A_PAPER = {"paper": "cgclr", **_SHIPPED}
_ONE_DATASET = {"dataset": "yacht", **_SHIPPED}

CASES = [
    _fitting("run", "small", ["diabetes"], plain.loop, "run"),
    _fitting("run", "large", EIGHT, plain.loop, "run"),
    _fitting("second-run", "small", ["diabetes"], plain.cross_validate),
    _fitting("second-run", "large", ["protein-full"], plain.cross_validate),
    _fitting("fold", "small", EIGHT[:5], plain.bare_forks),
    _fitting("fold", "large", ["conduct"], plain.bare_forks),
    *_on_a_table("small", 3_000),
    *_on_a_table("large", 300_000),
    *_reading("table", "table", "table", plain.mean_scores),
    *_reading("leaderboard", "leaderboard", "leaderboard", plain.mean_ranks),
    *_reading("compare", "compare", "compare", plain.paired_tests, model=_THREE),
    _of_datasets("check", "small", "check", plain.mean_scores, ["concrete"], **_A_PAPER),
    _of_datasets("check", "large", "check", plain.mean_scores, CGCLR, **_A_PAPER),
    _of_datasets("export", "small", "export", plain.write_scores, ["yacht"], **_SHIPPED),
    _of_datasets("export", "large", "export", plain.write_scores, UCI, **_SHIPPED),
    _status("small", 30),
    _status("large", 1_000),
    *_reading("cite", "cite", "cite", plain.mean_scores),
    *_reading("plot", "plot", "plot", plain.draw, "cost", out="figure.pdf"),
    _curve("small", ["yacht"]),
    _curve("large", EIGHT[:5]),
    Case("report", "small", "report", None, _ONE_DATASET, plain.import_pandas),
    Case("report", "large", "report", None, _SHIPPED, plain.import_pandas),
    *_reading("html_report", None, "html_report", plain.draw),
    _of_datasets("study", "small", "study", plain.draw, ["yacht"], "calibration", **_SHIPPED),
    _of_datasets("study", "large", "study", plain.draw, UCI, "calibration", **_SHIPPED),
    _explaining("small", "yacht"),
    _explaining("large", "wine"),
    _of_datasets("fetch", "small", None, plain.read_catalogue, ["yacht"]),
    _of_datasets("fetch", "large", None, plain.read_catalogue, CGCLR),
    Case("list", "small", "list", None, {}, plain.read_catalogue, (), "datasets"),
    Case("list", "large", "list", None, {"dataset": "bike"}, plain.read_catalogue, (), "models"),
]

_MEAN = "--model mean --jobs 1"
GROWTH = {
    "folds": (10, f"run --dataset diabetes {_MEAN} --protocol kfold:10x{{}}"),
    "predictions": (
        10,
        f"run --dataset kin8nm {_MEAN} --protocol kfold:10x{{}} --keep-predictions",
    ),
    "one-fold": (
        50_000,
        f"run --dataset {{}}x4.csv --target y {_MEAN} --protocol kfold:10x100 --folds 1",
    ),
    "conformal": (
        20_000,
        "run --dataset {}x4.csv --target y --model conformal --budget smoke --folds 1",
    ),
    "stored": (1_000, "status --results {}.cells"),
    "exported": (1_000, "export --results {}.cells"),
}
"""Each has a usual size, and a command that is run at that size and at ten times it."""
