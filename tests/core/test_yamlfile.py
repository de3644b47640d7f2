from typing import Any

import pytest
from pydantic import BaseModel, ConfigDict

from regbench.core.errors import UsageError
from regbench.core.yamlfile import MAX_BYTES, MAX_DEPTH, load_yaml


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid")
    model: str
    score: float = 0.0


class Paper(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str
    rows: list[str | Row] = []


@pytest.fixture
def load(tmp_path):
    def load(content, schema=Paper):
        path = tmp_path / "paper.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_yaml(path, schema)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_into_the_schema(load, encoding):
    text = "title: Über\r\nrows:\r\n- &a {model: rf, score: 1}\r\n- {<<: *a, score: 2}\r\n"
    rows = [Row(model="rf", score=1), Row(model="rf", score=2)]
    assert load(text.encode(encoding)) == Paper(title="Über", rows=rows)


def test_text_stays_text_and_exponents_are_numbers(load):
    text = "[no, on, 1:30, 2020-01-01, 010, 1e-3, -.5, 10_000, true, null]"
    expected = ["no", "on", "1:30", "2020-01-01", "010", 0.001, -0.5, 10000, True, None]
    assert load(text, list[Any]) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("- a\n", "line 1: expected keys with values"),
        ("rows: []\n", "line 1: 'title' is missing"),
        ("rows: []\ntitel: a\n", "line 2, at titel: unknown key; the nearest is 'title'"),
        ("title: a\nrows: rf\n", "line 2, at rows: expected a list"),
        ("title: a\nrows:\n- rf\n- model: a\n  score: x\n", r"line 5, at rows\[1\].score: .*'x'"),
        ("title: a\nrows:\n- model: a\n  model: b\n", r"line 4, at rows\[0\].model: .*on line 3"),
        ("title: a\nrows: [a, b\n", "line 3: .*begun on line 2"),
        ("title: a\n\trows: []\n", "line 2"),
        ("title: *a\n", "line 1: .*alias"),
        ("title: a\n---\ntitle: b\n", "line 2: .*single document"),
        ("title: !!int a\n", "line 1, at title: 'a' is not a valid int"),
        ("title: " + "9" * 5000, "line 1, at title: .* is not a valid int"),
        ("title: a\n[1]: b\n", "line 2: a key must be a plain name"),
        ("title: a\n<<: 3\n", "line 2"),
        ("title: !!python/name:os.getcwd ''\n", "line 1: .*constructor"),
        ("title: a\n# café\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("rows: &a [*a]\n", "line 1: the alias .a contains itself"),
        ("[" * (MAX_DEPTH + 1), "nested deeper than the limit"),
        ("#" * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_mistake_is_told_with_its_place(load, content, message):
    with pytest.raises(UsageError, match=rf"paper\.yaml,? .*{message}"):
        load(content)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read .*gone\.yaml: No such file"):
        load_yaml(tmp_path / "gone.yaml", Paper)
