"""`regbench fetch`."""

from regbench.cli.declare import Given, offers
from regbench.cli.output import emit
from regbench.data.options import DataOptions
from regbench.request.options.commands import FetchOptions

EXAMPLE = "--paper cgclr --to mirror"


@offers(FetchOptions)
def fetch(given: Given) -> None:
    from regbench.data import sources
    from regbench.data.files import fetch_each
    from regbench.papers import load_paper

    names, paper, to = given.pop("dataset", []), given.pop("paper", None), given.pop("to", None)
    data, to = DataOptions(**given), to and to.expanduser()
    names = sources.with_suites_expanded(names, data)
    names += load_paper(paper).datasets if paper else ()
    names = names or [entry.name for entry in sources.catalogue_entries(data)]
    for name, paths in fetch_each(names, lambda name: sources.fetch(name, data, to)):
        emit(f"{name}: {', '.join(map(str, paths)) or 'needs no download'}\n")
