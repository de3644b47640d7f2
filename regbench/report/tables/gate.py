"""The gate's judgements for people, for a CI job's summary, and as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from xml.etree import ElementTree

from regbench.analysis.gate import Basis, Judgement
from regbench.report.commands import Commands
from regbench.report.render.formats import render
from regbench.report.render.markdown import code, escape, to_markdown
from regbench.report.render.records import Record
from regbench.report.table import Table, printable
from regbench.report.wording import counted, decimals_of

_XML = '<?xml version="1.0" encoding="utf-8"?>'


@dataclass(frozen=True)
class GateReport:
    judgements: Sequence[Judgement]
    earlier: str
    """The earlier results, in words."""
    commands: Commands

    @property
    def failures(self) -> list[Judgement]:
        return [judgement for judgement in self.judgements if not judgement.passed]

    @property
    def passed(self) -> bool:
        return not (self.failures or self._nothing_judged)

    @property
    def _nothing_judged(self) -> bool:
        """Whether no cell could have failed, since there was nothing to compare any with."""
        return all(judgement.basis == "not judged" for judgement in self.judgements)

    @property
    def headline(self) -> str:
        cells = counted(len(self.judgements), "cell")
        if self.failures:
            return f"Failed: {len(self.failures)} of {cells}."
        if self._nothing_judged:
            return f"Failed: none of {cells} could be judged. Give a baseline with --against DIR."
        judged = sum(judgement.basis != "not judged" for judgement in self.judgements)
        return f"Passed: {judged} of {cells} judged, and none failed."

    @property
    def summary(self) -> list[str]:
        """A line of counts for each basis, so that no cell passes for what it was not judged on."""
        lines = []
        for basis, title in self._titles.items():
            outcomes = Counter(j.outcome for j in self.judgements if j.basis == basis)
            detail = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
            if outcomes or basis != "unusable":
                lines.append(f"{title}: {outcomes.total()}" + (f" ({detail})" if detail else ""))
        return lines

    def render(self, format: Literal["terminal", "markdown", "csv", "json"] = "terminal") -> str:
        if format in ("csv", "json"):
            return render([], format, records=self.records())
        return self._as_markdown() if format == "markdown" else self._as_text()

    def _as_text(self) -> str:
        """Write a line for each cell. Failures come last, where a CI log opens."""
        lines = []
        for judgement in sorted(self.judgements, key=lambda judgement: not judgement.passed):
            lines.append(f"{_status(judgement):4}  {_title(judgement)}: {self._finding(judgement)}")
            if not judgement.passed:
                lines.append(f"      rerun: {self._command(judgement)}")
        return "\n".join(map(printable, [*lines, "", *self.summary, self.headline])) + "\n"

    def _as_markdown(self) -> str:
        parts = [f"### regbench check\n\n**{escape(self.headline)}**"]
        parts.append("\n".join(f"- {escape(line)}" for line in self.summary))
        if self.failures:
            commands = dict.fromkeys(map(self._command, self.failures))
            parts += [to_markdown(self._table("Failures", self.failures)), code(commands)]
        if others := [judgement for judgement in self.judgements if judgement.passed]:
            table = to_markdown(self._table("", others))
            parts.append(f"<details><summary>The other cells</summary>\n\n{table}\n</details>")
        return "\n\n".join(part.rstrip() for part in parts) + "\n"

    def to_junit(self) -> str:
        counts = {
            "tests": str(len(self.judgements) + int(self._nothing_judged)),
            "failures": str(len(self.failures) + int(self._nothing_judged)),
            "errors": "0",
            "skipped": str(sum(j.basis == "not judged" for j in self.judgements)),
        }
        root = ElementTree.Element("testsuites", counts)
        suite = ElementTree.SubElement(root, "testsuite", counts, name="regbench check")
        for judgement in self.judgements:
            names = {"classname": judgement.score.cell.dataset, "name": _title(judgement)}
            case = ElementTree.SubElement(
                suite, "testcase", {k: printable(v) for k, v in names.items()}
            )
            message = printable(self._finding(judgement))
            if not judgement.passed:
                failure = ElementTree.SubElement(case, "failure", message=message)
                failure.text = f"{message}\nrerun: {printable(self._command(judgement))}"
            elif judgement.basis == "not judged":
                ElementTree.SubElement(case, "skipped", message=message)
        if self._nothing_judged:
            case = ElementTree.SubElement(
                suite, "testcase", classname="gate", name="Any cell judged"
            )
            ElementTree.SubElement(case, "failure", message=self.headline)
        ElementTree.indent(root)
        return f"{_XML}\n{ElementTree.tostring(root, 'unicode')}\n"

    def records(self) -> list[Record]:
        return [
            {
                "dataset": judgement.score.cell.dataset,
                "model": judgement.score.cell.variant,
                "output": judgement.score.output,
                "metric": judgement.score.metric,
                "passed": judgement.passed,
                "basis": judgement.basis,
                "outcome": judgement.outcome,
                "ours": judgement.margin and judgement.margin.ours,
                "expected": judgement.margin and judgement.margin.expected,
                "tolerance": judgement.margin and judgement.margin.tolerance,
                "reason": judgement.reason,
                "command": self._command(judgement),
            }
            for judgement in self.judgements
        ]

    @property
    def _titles(self) -> dict[Basis, str]:
        return {
            "paper": "Judged against the paper",
            "earlier": f"Judged against {self.earlier}",
            "not judged": "Not judged",
            "unusable": "Without a usable result",
        }

    def _source(self, judgement: Judgement) -> str:
        return self.earlier if judgement.basis == "earlier" else "the paper"

    def _finding(self, judgement: Judgement) -> str:
        ours, expected, tolerance = _figures(judgement)
        text = judgement.outcome + (f" ({judgement.reason})" if judgement.reason else "")
        if not expected:
            return text
        source = self._source(judgement)
        return f"{text}; ours {ours}, expected {expected} from {source}, tolerance {tolerance}"

    def _command(self, judgement: Judgement) -> str:
        score = judgement.score
        if judgement.basis == "paper" and score.close:  # Only the other folds can settle it.
            score = replace(score, folds=score.fold_count)
        return self.commands.to_rerun(score)

    def _table(self, caption: str, judgements: Sequence[Judgement]) -> Table:
        header = ["Cell", "Outcome", "Ours", "Expected", "Tolerance", "Against", "Note"]
        rows = [
            [_title(j), j.outcome, *figures, self._source(j) if figures[1] else "", j.reason]
            for j in judgements
            for figures in [_figures(j)]
        ]
        return Table.plain(caption, header, rows)


def _status(judgement: Judgement) -> str:
    if not judgement.passed:
        return "FAIL"
    return "skip" if judgement.basis == "not judged" else "ok"


def _title(judgement: Judgement) -> str:
    return f"{judgement.name}, {judgement.score.measure.label}"


def _figures(judgement: Judgement) -> tuple[str, str, str]:
    """Format our score, the expected one and the tolerance. An unusable result has the last two."""
    score, margin = judgement.score, judgement.margin
    if margin:
        expected, tolerance = margin.expected, margin.tolerance
    elif judgement.basis == "unusable" and score.published and not score.published.excuse:
        expected, tolerance = score.published.best.mean, score.published.tolerance
    else:
        return "", "", ""
    decimals = decimals_of(score.measure, max(expected, tolerance))
    ours = f"{margin.ours:.{decimals}f}" if margin else "none"
    return ours, f"{expected:.{decimals}f}", f"{tolerance:.{decimals}f}"
