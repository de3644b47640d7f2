"""What the tests of the reader share."""

import io

import openpyxl
import pandas as pd
from hypothesis import HealthCheck, settings
from numpy.testing import assert_array_equal

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def assert_reads_as(source, frame):
    expected = pd.get_dummies(frame.drop(columns="price"), drop_first=True)
    assert_array_equal(source.load().X, expected.to_numpy(float))
    assert_array_equal(source.load().y, frame["price"])


def workbook(merges=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
        for cells in merges:
            sheet.merge_cells(cells)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def rows_of(frame):
    return [list(frame), *map(list, frame.itertuples(index=False))]
