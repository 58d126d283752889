"""Exports of models that were fitted on numbers and dates as people spell them."""

import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.engines import c_texts, compile_c
from support.exported import assert_agrees
from support.spelled import DATES, NUMBERS, spelled_table

import vectorforge_py as vf


def reads_text(engine):
    return engine.name not in ("c", "onnx")


@pytest.mark.slow
@pytest.mark.parametrize("name", [*NUMBERS, *DATES])
def test_spelled_and_converted_columns(engine, name):
    clean, spelled, y = spelled_table([name], 0)
    tree = vf.DecisionTree(None).fit(spelled, y)
    assert_agrees(engine, tree, clean)
    if reads_text(engine):
        assert_agrees(engine, tree, spelled)


def test_sql_reads_each_value_to_the_bit(engine):
    clean, spelled, _ = spelled_table(list(NUMBERS), 1, rows=300)
    scaler = vf.StandardScaler().fit(spelled)
    found = engine(scaler, spelled if reads_text(engine) else clean)
    assert_array_equal(found.to_numpy(float), scaler.transform(clean))


@pytest.mark.parametrize(
    "cells",
    [
        ["1.018", "2.000.000", "950"],
        ["1,018", "38,2518", ",5"],
        ["45%", "(5)%", "(6%)", "7 %", "0"],
        ["1 year", "2 years", "3years"],
        ["$5k", "-$7.5k", "$-8k"],
        ["1 Aug 2008", "Sept. 2, 2008", "2008-08-15", "2008-10", "Thu 2nd Oct 2008"],
        ["15-AUG-49", "1-aug-50", "29-Feb-00", "1-Mar-00"],
        ["1/1/2020", "2/2/2021"],
        ["5/13/24 12:05 AM", "5/13/24 12 pm", "5/13/24", "5/13/24 1:30 p.m.", "2024-05-13T09:00Z"],
    ],
    ids=lambda cells: cells[0],
)
def test_cells_of_several_shapes(engine, cells):
    X = pd.DataFrame({"x": cells})
    if reads_text(engine):
        assert_agrees(engine, vf.DecisionTree(None).fit(X, range(len(X))), X)


def test_a_converted_number_is_not_taken_for_text(engine):
    tree = vf.DecisionTree().fit({"x": ["2,5", "1.018,5"]}, [0, 1])
    assert_agrees(engine, tree, pd.DataFrame({"x": [1.018, 1018]}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "cell"),
    [
        (["1 m", "2 m"], "5 mm"),
        (["1 kg", "2 kg"], "1,018 kg"),
        (["$1", "$2"], "€5"),
        (["1,5", "2,5"], "1.018"),
        (["1.018,5", "2,5"], "0.125"),
        (["1,018.5", "2"], "1,5"),
        (["1,018.5", "2"], "1.2.3"),
        (["1,5E-03", "2"], "1,5E-03"),
        (["15/05/2024", "16/05/2024"], "05/15/2024"),
        (["15/05/2024", "16/05/2024"], "29/02/2023"),
        (["15/05/2024", "16/05/2024"], "15/05/2024 noon"),
        (["15/05/2024", "16/05/2024"], "soon"),
        (["1 Aug 2008", "2 Aug 2008"], "03/04/2024"),
        (["1/1/2020", "1/1/2021"], "03/04/2024"),
    ],
)
def test_sql_names_the_column_of_a_cell_that_it_cannot_read(engine, cells, cell):
    tree = vf.DecisionTree().fit({"x": cells}, [0, 1])
    if reads_text(engine):
        with pytest.raises(Exception, match='column "x" has a cell that the query cannot read as'):
            engine(tree, pd.DataFrame({"x": [cell]}))


def test_c_and_onnx_say_what_to_pass(tmp_path):
    tree = vf.DecisionTree().fit({"a": ["$1.50", "$2"], "b": ["1 Aug 2008", "2 Aug 2008"]}, [0, 1])
    library = compile_c(tree.to_c("model"), tmp_path)
    assert c_texts(library, "formats", "column") == ["$1234.5", "DD Mon YYYY"]
    assert [each.doc_string for each in tree.to_onnx().graph.input] == [
        'Fitted on text like "$1234.5". Pass the number.',
        'Fitted on text like "DD Mon YYYY". Pass the seconds since 1970 UTC.',
    ]
