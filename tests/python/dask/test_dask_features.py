"""A fit on a cluster derives the features that a local fit does, and reads free text alike."""

import pickle
from functools import partial

import dask
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support.cluster import assert_fits_as_local, local_client, partitioned

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py._data.outcomes import RowArguments
from vectorforge_py.dask import _gathering, _survey
from vectorforge_py.dask._partitions import Partition

pytestmark = pytest.mark.slow

FILLERS = np.array([a + b for a in ("ba", "ko", "mi", "su", "te") for b in ("l", "n", "rk", "st")])
SHOPS = np.array([f"{kind} {name}" for kind in ("Bakery", "bakery,", "GARAGE") for name in FILLERS])


def sentences(rng, rows, words=5):
    return pd.Series([" ".join(row) for row in rng.choice(FILLERS, (rows, words))], dtype=object)


def loans(rows):
    """A table whose y follows a weekday, a word, a shop and a ratio."""
    rng = np.random.default_rng(rows)
    refunds, shops = rng.random(rows) < 0.3, rng.integers(0, len(SHOPS), rows)
    X = pd.DataFrame(
        {
            "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 60, rows), "D"),
            "note": sentences(rng, rows) + np.where(refunds, " refund", ""),
            "shop": SHOPS[shops],
            "debt": rng.lognormal(size=rows),
            "income": rng.lognormal(size=rows),
        }
    )
    y = 2.0 * (X["when"].dt.day_of_week > 4) + 2 * refunds + 3 * (X["debt"] > X["income"])
    y += 1.5 * rng.normal(size=len(SHOPS))[shops] + rng.normal(size=rows)
    X.loc[::50, "note"], X.loc[7::50, "note"], X.loc[::70, "debt"] = None, " ", np.nan
    return X, y


def cuts_of(rows):
    """With a partition of one row, and an empty one."""
    return [0, 1, 1, rows // 3, rows - 20, rows]


def assert_as_local(model, X, y, **others):
    return assert_fits_as_local(model, X, y, cuts=cuts_of(len(X)), **others)


def derived(model):
    features = model.features()
    return set(features["feature"][features["kind"] != "column"])


def has_fallback(model):
    return 'an unseen label in "shop" is predicted' in " ".join(str(model).split())


SIMPLE = {"weekday(when)", 'note has "refund"'}
RATIOS = {"debt / income", "income / debt"}
quick = partial(vf.GradientBoosting, max_depth=3, learning_rate=0.9, early_stopping_rounds=1)
forest = partial(vf.RandomForest, 4, 5, mode="regression")


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client() as client, dask.config.set({"dataframe.convert-string": False}):
        yield client


def test_a_large_table_is_sampled_for_its_features_and_then_divided(caplog):
    caplog.set_level("INFO", "vectorforge_py.dask")
    X, y = loans(123_000)
    X.iloc[-500:], y.iloc[-500:] = X.iloc[:500], y.iloc[:500]
    model = assert_as_local(quick(), X, y, sample_weight=np.arange(len(X)) % 100)
    assert [each.args[0] for each in caplog.records if each.name == "vectorforge_py.dask"] == [2]
    assert derived(model) >= SIMPLE
    assert derived(model) & RATIOS
    assert has_fallback(model)
    assert model.schema()["kind"].tolist() == ["date", "text", "category", "number", "number"]


@pytest.mark.parametrize("form", [lambda times: times, lambda times: times.astype(str)])
def test_midnights_in_a_zone_keep_their_weekdays(form):
    X, y = loans(900)
    X = form(X["when"].dt.tz_localize("Asia/Tokyo")).to_frame()
    model = assert_as_local(vf.GradientBoosting(3, 1, derive=True), X, y)
    assert "weekday(when) <= Fri" in model.rules(tree=0)


def test_searched_features_with_classes_and_a_validation_set():
    # So many classes are not cross-validated, even on few rows.
    X, y = loans(9300)
    classes = pd.qcut(y, 40, labels=False).map("c{}".format)
    model = quick(max_depth=2, learning_rate=1, mtry=2)
    assert_as_local(model, X[:9100], classes[:9100], validation=(X[9100:], classes[9100:]))
    assert derived(model) & RATIOS


@pytest.mark.parametrize("case", ["plain", "copies", "weights", "groups", "time", "validation"])
def test_a_small_table_is_cross_validated_on_one_worker(case):
    X, y = loans(600)
    row = np.arange(9000)
    others = {
        "groups": {"groups": row[:600] % 40, "offset": row[:600] / 600},
        "time": {"time": X["when"]},
        "validation": {"validation": loans(200)},
        "weights": {"sample_weight": (row % 15 == 14) * (1 + row / 7000)},
    }.get(case, {})
    if case == "copies":
        picked = np.sort(np.random.default_rng(0).integers(0, 600, 5000))
        X, y = (each.iloc[picked].reset_index(drop=True) for each in (X, y))
    if case == "weights":
        X, y = loans(9000)
    model = assert_as_local(quick(loss="squared_error"), X, y, **others)
    assert "weekday(when)" in derived(model)


def test_labels_and_classes_that_only_rows_of_no_weight_have():
    X, y = loans(5000)
    weights = 1.0 * (np.arange(5000) % 8 == 7)
    X["shop"] = X["shop"].where(weights > 0, [f"z{i % 300}" for i in range(5000)])
    classes = pd.Series(np.where(y > y.median(), "high", "low")).where(X.index > 0, "none")
    model = assert_as_local(quick(class_weight="balanced"), X, classes, sample_weight=weights)
    assert model.classes_.tolist() == ["high", "low", "none"]


@pytest.mark.parametrize("make", [partial(vf.GradientBoosting, 4, 3), forest], ids=["gb", "rf"])
@pytest.mark.parametrize("derive", [True, False])
def test_a_plain_booster_and_a_forest_out_of_core(make, derive):
    X, y = loans(9000)
    model = assert_as_local(make(derive=derive, max_samples=1500, mtry=9), X, y)
    assert derived(model) & SIMPLE == (SIMPLE if derive else set())
    assert has_fallback(model)
    new = X[:40].replace({"shop": dict.fromkeys(SHOPS[:20], "Bakery unseen")})
    predicted = vfd.predict(model, partitioned(new, [0, 0, 15, 40])).compute()
    np.testing.assert_array_equal(predicted, model.predict(new))


def test_the_parts_of_a_forest_in_memory_have_the_same_features():
    X, y = loans(900)
    model = vfd.fit(forest(derive=True, warm_start=True), X, y)
    local = clone(model).fit(X, y)
    assert model.to_bytes() == local.to_bytes()
    assert derived(model) >= SIMPLE
    # A warm start keeps its features, although another word now matters.
    y = 5.0 * X["note"].str.contains("kol", na=False)
    vfd.fit(model.set_params(ntrees=8), X, y)
    assert model.to_bytes() == local.set_params(ntrees=8).fit(X, y).to_bytes()


PROSE = sentences(np.random.default_rng(0), 1200)


@pytest.mark.parametrize(
    ("cells", "rows_in_partition", "kind", "passes"),
    [
        (PROSE, 400, "text", 1),
        (PROSE, 30, "text", 1),  # No partition has enough cells to tell.
        (PROSE.where(PROSE.index < 400), 400, "text", 1),
        (np.append(PROSE[:960], PROSE[:240]), 600, "text", 1),  # One in four may repeat.
        (np.append(PROSE[:959], " " + PROSE[:241]), 600, "category", 2),
        (np.tile(PROSE[:40], 30), 400, "category", 1),
    ],
    ids=["prose", "tiny partitions", "missing", "at the limit", "past the limit", "labels"],
)
def test_free_text_is_judged_on_the_whole_table(client, cells, rows_in_partition, kind, passes):
    X, y = pd.DataFrame({"x": np.arange(1200), "cells": cells}), pd.Series(np.arange(1200) % 7)
    cuts, reads = range(0, 1201, rows_in_partition), []
    with pytest.MonkeyPatch.context() as patch:
        reduce = _survey.reduce_in_groups
        patch.setattr(_survey, "reduce_in_groups", lambda *given: reads.append(1) or reduce(*given))
        model = assert_fits_as_local(vf.GradientBoosting(1, 2, derive=False), X, y, cuts=cuts)
    assert (model.schema()["kind"][1], len(reads)) == (kind, passes)


def test_the_survey_sends_no_free_text():
    partition = Partition(PROSE.to_frame("note") * 20, RowArguments(np.zeros(len(PROSE))))
    columns, _, _ = _survey._summarize(partition, 0, "regression", 0, ())
    assert len(pickle.dumps(columns)) < 25 * len(PROSE)


@pytest.mark.parametrize(
    ("model", "work"),
    [(quick(), "cross-validating 3,000 rows"), (forest(derive=True), "deriving features")],
    ids=["boosting", "forest"],
)
def test_the_memory_for_gathered_rows_counts_their_text(monkeypatch, model, work):
    everyone = _gathering.list_workers
    monkeypatch.setattr(
        _gathering,
        "list_workers",
        lambda client: [each._replace(memory=550 * 2**20) for each in everyone(client)],
    )
    X, y = loans(3000)
    cuts = range(0, 3001, 300)
    vfd.fit(model, partitioned(X, cuts), partitioned(y, cuts))
    with pytest.raises(MemoryError, match=rf"^{work}.* limit of \d+ MiB, but has 550 MiB"):
        vfd.fit(model, partitioned(X.assign(note=X["note"] * 100), cuts), partitioned(y, cuts))
