"""What `help` shows of an estimator is complete, and its example works."""

import doctest
import inspect
import re

import pytest

from regbench.models.specs import registered


@pytest.fixture(params=sorted(registered()))
def model(request):
    if registered()[request.param].checkpoint:
        request.getfixturevalue("tiny_weights")
    return registered()[request.param].load()


def described_settings(docstring):
    """The names before the colon in each `name, name : meaning` of the Parameters section."""
    section = docstring.partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    entries = re.findall(r"^(\w+(?:, \w+)*) : \S", section, re.MULTILINE)
    return [name for entry in entries for name in entry.split(", ")]


def test_the_docstring_describes_each_setting_once(model):
    assert sorted(described_settings(inspect.getdoc(model))) == sorted(model().get_params())


def test_the_example_runs_as_printed(model):
    name = model.__name__
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(model), {}, name, None, None)
    assert any(f"{name}(" in line.source for line in example.examples), "it has no example"
    report = []
    outcome = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert not outcome.failed, "".join(report)
