"""The spelling of labels, beside Python's own, which is what stored models hold."""

import datetime

import numpy as np
import pandas as pd

from vectorforge_py._data.spelling import label_texts

RNG = np.random.default_rng(0)


def test_floats_are_spelled_as_python_spells_them_and_whole_ones_as_integers():
    values = RNG.normal(size=2000) * 10.0 ** RNG.integers(-30, 30, 2000)
    labels = [*values.tolist(), np.float32(0.1), np.float32(2**30), -0.0, np.inf, 5e-324]
    assert label_texts(labels) == [str(int(x) if x.is_integer() else x) for x in labels]


def test_times_are_spelled_as_python_spells_them():
    naive = pd.to_datetime(RNG.integers(-(2**62), 2**62, 100))
    labels = [datetime.date.min, datetime.date.max, datetime.datetime.max]
    for times in naive, naive.floor("us"), naive.floor("s"):
        labels += [*times, *times.tz_localize("UTC")]
    labels += [*naive.floor("us").tz_localize("UTC").tz_convert("America/St_Johns").to_pydatetime()]
    assert label_texts(labels) == [str(label) for label in labels]


def test_mixed_labels_keep_their_order():
    midnight = pd.Timestamp("2021-03-01", tz="Asia/Tokyo")
    labels = [1.5, True, "a", 2**53 + 1, midnight, np.False_, 2.0]
    expected = ["1.5", "TRUE", "a", "9007199254740993", "2021-03-01 00:00:00+09:00", "FALSE", "2"]
    assert label_texts(labels) == expected
