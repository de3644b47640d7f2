"""A user's model by name: `file.py:Class` or `package.module:Class`."""

from dataclasses import replace
from importlib import metadata
from pathlib import Path

from regbench.core.errors import UsageError, unknown
from regbench.core.refs import ModelRef
from regbench.models.external.importer import Importer, is_local
from regbench.models.external.imports import distributions
from regbench.models.external.source import bound_names, byte_hash, code_hash
from regbench.models.external.spec import ExternalSpec


def is_external(model: str) -> bool:
    return ":" in model or model.endswith(".py")


def is_object(model: str) -> bool:
    """Return whether a stored name is of an object in memory, which no command line can name."""
    return model.startswith("object:")


def stored_name(model: str) -> str:
    """Return the name without its folders, which results use unless another file has it."""
    ref = ModelRef.parse(model)
    return str(ref.at(ref.file.name)) if ref.file else model


def external_spec(model: str) -> ExternalSpec:
    """Return a user's model's spec, refusing one that plainly cannot exist. Nothing is imported."""
    place, name = ModelRef.parse(model)
    if not (place and name.isidentifier()):
        raise UsageError(f"Name a model as FILE.py:Class or package.module:Class, not {model!r}.")
    spec = ExternalSpec(stored_name(model), model)
    file = Path(place if place.endswith(".py") else f"{place}.py").expanduser()
    if (place.endswith(".py") or "." not in place) and file.is_file():
        source = file.read_bytes()
        _check_defines(source, place, name)
        spec = replace(spec, revision=code_hash(source), released_revision=byte_hash(source))
        return replace(spec, file=file.resolve(), source=source)
    if place.endswith(".py"):
        raise UsageError(f"There is no file {place}. Give its path from the current folder.")
    revision, released = _module_revisions(place, name)
    return replace(spec, revision=revision, released_revision=released)


def absent_spec(name: str, revision: str) -> ExternalSpec:
    """Return the spec for a stored result whose model cannot be found."""
    return ExternalSpec(name, name, revision=revision, absent=True)


def _module_revisions(module: str, name: str) -> tuple[str, str]:
    """Return a package's version or else its sources' hash, in today's form and in format 1's."""
    package, *inner = module.split(".")
    found = Importer(Path.cwd()).locate(package, None) if package.isidentifier() else None
    places = [] if found is None else found.submodule_search_locations or [found.origin or ""]
    roots = [Path(place) for place in places]
    if not any(_has_module(root, inner, module, name) for root in roots):
        raise UsageError(
            f"There is no module {module}. Install it, or name its file: FILE.py:Class."
        )
    versions = [metadata.version(each) for each in distributions().get(package, ())]
    if versions and not any(is_local(str(root / "_")) for root in roots):
        return " ".join(each.partition("+")[0] for each in versions), " ".join(versions)
    files = [file for root in roots for file in (root, *sorted(root.rglob("*.py")))]
    sources = [file.read_bytes() for file in files if file.is_file()]
    return byte_hash("".join(map(code_hash, sources)).encode()), byte_hash(b"".join(sources))


def _has_module(root: Path, inner: list[str], module: str, name: str) -> bool:
    """Return whether the module exists. If it is Python source, it must define `name`."""
    path = root.joinpath(*inner)
    for file in (path, path / "__init__.py", path.with_name(f"{path.name}.py")):
        if file.suffix == ".py" and file.is_file():
            _check_defines(file.read_bytes(), module, name)
            return True
    return path.exists() or any(path.parent.glob(f"{path.name}.*"))


def _check_defines(source: bytes, place: str, name: str) -> None:
    names = bound_names(source)
    if names is not None and name not in names:
        raise unknown(f"class in {place}", name, [each for each in names if each[0].isupper()])
