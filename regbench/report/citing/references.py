"""Reads the shipped bibliography, and finds the entries for a model, a dataset or a method."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from regbench.report.render.tex import escape

_ENTRY = re.compile(r"^@(\w+)\{(\w+),\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^ +(\w+) = \{(.*)\},$", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    kind: str
    key: str
    fields: Mapping[str, str]
    subjects: tuple[str, ...]
    """What it is cited for, such as `model:catboost` or `dataset:boston`."""

    @property
    def author_year(self) -> str:
        """How plain text cites it, such as `Chen and Guestrin, 2016`."""
        surnames = [name.partition(",")[0] for name in self.fields["author"].split(" and ")]
        authors = f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
        return f"{authors}, {self.fields.get('year', 'n.d.')}"

    def bibtex(self) -> str:
        """Write the entry in ASCII, since BibTeX can neither sort nor abbreviate other letters."""
        fields = "".join(f"  {name} = {{{value}}},\n" for name, value in self.fields.items())
        fields = "".join(x if x.isascii() else f"{{{escape(x)}}}" for x in fields)
        return f"@{self.kind}{{{self.key},\n{fields}}}\n"


@cache
def bibliography() -> list[Reference]:
    text = (files(__package__) / "references.bib").read_text(encoding="utf-8")
    references = []
    for kind, key, body in _ENTRY.findall(text):
        fields = dict(_FIELD.findall(body))
        subjects = tuple(fields.pop("keywords").split(", "))
        references.append(Reference(kind, key, fields, subjects))
    return references


def references_for(subject: str) -> list[Reference]:
    """List the works to cite for a subject, oldest first."""
    found = [each for each in bibliography() if subject in each.subjects]
    return sorted(found, key=lambda each: each.fields.get("year", ""))
