"""Writes the reference pages on commands, the API, models and datasets from the code."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer

import regbench
from regbench.api.listings import model_lines
from regbench.cli import app
from regbench.cli.commands import COMMANDS
from regbench.data.catalogue import CatalogueEntry, shipped_catalogue
from regbench.data.options import FINDING, READING, DataOptions
from regbench.data.recipe import Recipe
from regbench.data.sources import find_source
from regbench.models.spec import ModelSpec

DOCS = Path(__file__).parent
NOTICE = "<!-- Generated from the code by `make reference`. Do not edit. -->"

GRID_DATASET = "concrete"
MODEL_PAGES = {
    "anchor-moe": "anchor-moe anchor-moe-crossfit",
    "cgclr": "cgclr",
    "clusterwise": "pilot ldt dc mlr em-mlr em-clr node-ga2m",
    "modern": "catboost-uncertainty quantile-forest conformal realmlp tabm tabpfn tabicl",
    "networks": "dnn sime dense-moe mc-dropout deep-ensemble concrete-dropout",
    "probabilistic": "ngboost gp gamlss distforest",
    "stack": "stack",
    "trees": "cart rf xgboost catboost lightgbm",
}
PARSING_KEYS = {"separator", "decimal", "encoding", "header_row", "names", "missing"}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def escaped(text: str) -> str:
    """Keep plain text from being read as Markdown's emphasis, mathematics or HTML."""
    return re.sub(r"([*$<])", r"\\\1", text)


def fenced(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


def commands() -> Iterator[str]:
    yield "# Commands"
    yield "`regbench COMMAND --help` prints the same text, and `regbench --version` the version."
    yield table(["Command", "Purpose"], [(f"[`{n}`](#{n})", text) for n, text in COMMANDS.items()])
    group: Any = typer.main.get_command(app)
    first_with: dict[str, str] = {}
    for name, summary in COMMANDS.items():
        _, command, _ = group.resolve_command(typer.Context(group), [name])
        yield f"## {name}"
        yield summary
        yield fenced("sh", command.epilog.splitlines()[-1].strip())
        for heading, options in option_tables(command).items():
            first = first_with.setdefault(options, name)
            if first == name:
                yield f"**{heading}**\n\n{options}"
            else:
                yield f"**{heading}:** as for [`{first}`](#{first})."


def option_tables(command: Any) -> dict[str, str]:
    """Return a table of a command's options for each heading of its help."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for parameter in command.params:
        if record := parameter.get_help_record(typer.Context(command)):
            usage, meaning = record
            heading = getattr(parameter, "rich_help_panel", None) or "Options"
            if parameter.param_type_name == "argument":
                heading = "Arguments"
            sections.setdefault(heading, []).append((f"`{usage}`", escaped(meaning)))
    headings = sorted(sections, key=lambda heading: heading in (READING, FINDING, "Options"))
    return {heading: table(["Option", "Meaning"], sections[heading]) for heading in headings}


def api() -> Iterator[str]:
    yield "# Python API"
    yield (
        "[Using regbench from Python](../guides/python.md) explains the arguments. "
        "The estimators are listed under [Models](models.md)."
    )
    members = {name: getattr(regbench, name) for name in regbench.__all__}
    for name in sorted(members, key=lambda name: inspect.isclass(members[name])):
        member = members[name]
        yield f"## {name}"
        if not (inspect.isclass(member) and issubclass(member, Exception)):
            yield fenced("python", call(f"regbench.{name}", member))
        yield inspect.getdoc(member) or ""


def call(name: str, function: Any) -> str:
    """Write a signature with its defaults, but without its types."""
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return textwrap.fill(f"{name}{bare}", 88, subsequent_indent="    ", break_on_hyphens=False)


def models() -> Iterator[str]:
    yield "# Models"
    yield (
        f"Grids can depend on a dataset's shape, and those below are for `{GRID_DATASET}`. "
        "`regbench list models --dataset NAME` prints them for another. "
        "[Tuning](../concepts/tuning.md) explains the budgets `paper` and `lean`."
    )
    listed = list(model_lines(find_source(GRID_DATASET, DataOptions())))
    rows = [(f"[`{spec.name}`](#{spec.name})", escaped(spec.summary)) for spec, _ in listed]
    yield table(["Model", "Summary"], rows)
    for spec, lines in listed:
        yield f"## {spec.name}"
        yield "\n".join(f"- {name}: {text}" for name, text in model_facts(spec, lines) if text)
        yield fenced("text", class_docstring(spec))


def model_facts(spec: ModelSpec, lines: dict[str, str]) -> list[tuple[str, str]]:
    pages = [page for page, names in MODEL_PAGES.items() if spec.name in names.split()]
    return [
        ("Estimator", f"`regbench.models.{spec.ref.member}`"),
        ("Source and departures", ", ".join(f"[{x}.md](../models/{x}.md)" for x in pages)),
        ("Needs the extra", f"`{spec.extra.name}`" if spec.extra else ""),
        ("Forecast", "a distribution" if spec.probabilistic else "a point"),
        ("Outputs", ", ".join(f"`{name}`" for name in spec.outputs if name != "main")),
        ("Devices", "CPU or GPU" if spec.gpu else "CPU"),
        ("Defaults", f"`{lines['settings']}`" if "settings" in lines else ""),
        ("`paper` grid", escaped(lines["paper"])),
        ("`lean` grid", escaped(lines["lean"])),
    ]


def class_docstring(spec: ModelSpec) -> str:
    """Read an estimator's docstring from its source, which is far quicker than importing it."""
    source = DOCS.parent.joinpath(*spec.ref.place.split(".")).with_suffix(".py")
    body = ast.parse(source.read_bytes()).body
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    return ast.get_docstring(classes[spec.ref.member]) or spec.summary


def datasets() -> Iterator[str]:
    yield "# Datasets"
    yield (
        "These are the entries of [datasets.yaml](../../datasets.yaml), with the columns counted "
        "after encoding. [Getting datasets](../guides/datasets.md) says where the files come from."
    )
    entries = shipped_catalogue()
    yield table(
        ["Name", "Rows", "Columns", "What is predicted"],
        [
            (f"`{name}`", f"{entry.rows:,}", str(entry.columns), escaped(entry.summary))
            for name, entry in entries.items()
        ],
    )
    yield "## Licences and citations"
    rows = [(f"`{name}`", entry.licence, entry.citation) for name, entry in entries.items()]
    yield table(["Name", "Licence", "Citation"], rows)
    yield "## Preparation"
    yield "Each step is a [catalogue key](formats.md#catalogues)."
    rows = [(f"`{name}`", preparation(entry)) for name, entry in entries.items()]
    yield table(["Name", "Steps"], rows)


def preparation(entry: CatalogueEntry) -> str:
    keys = set(Recipe.model_fields) - PARSING_KEYS
    steps = entry.model_dump(mode="json", include=keys, exclude_defaults=True)
    return "; ".join(f"`{key}: {value}`".replace("'", "") for key, value in steps.items())


def pages() -> dict[Path, str]:
    """Return the text that each generated page should have."""
    return {
        DOCS / "reference" / f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n"
        for page in (commands, api, models, datasets)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
