"""Large batches and single records take their own routes, which must give the ordinary results."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.processes import run_script

import vectorforge_py as vf

FEW_ROWS = 7
"""So few always follow their paths."""
MODELS = {
    "boosted numbers": (vf.GradientBoosting(61, 8, min_samples_leaf=2), "number"),
    "boosted deep leaves": (
        vf.GradientBoosting(40, max_leaf_nodes=30, min_samples_leaf=1),
        "number",
    ),
    "boosted large trees": (vf.GradientBoosting(40, 12, min_samples_leaf=1), "number"),
    "boosted stumps": (vf.GradientBoosting(200, 1), "number"),
    "boosted classes": (vf.GradientBoosting(10), "class"),
    "boosted quantiles": (vf.GradientBoosting(9, quantile=[0.6, 0.4]), "number"),
    "forest": (vf.RandomForest(30, 7, mode="auto"), "class"),
    "extra trees": (vf.RandomForest(60, mode="auto", splitter="random"), "number"),
    "adaboost": (vf.AdaBoost(30, 4), "number"),
}


def table(rows, seed):
    """Every kind of column. The tables of two seeds differ in some of their categories."""
    rng = np.random.default_rng(seed)

    def with_gaps(values):
        return pd.Series(values).mask(rng.random(rows) < 0.1)

    grades = [f"g{k}" for k in range(9 + seed)]
    shops, grade = rng.integers(150 + 10 * seed, size=rows), rng.integers(len(grades), size=rows)
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=rows),
            "skewed": with_gaps(rng.lognormal(sigma=8, size=rows)),
            "extreme": with_gaps(rng.choice([-np.inf, -1e308, -0.0, 5e-324, 1e308, np.inf], rows)),
            "count": rng.integers(5, size=rows),
            "flag": rng.random(rows) < 0.5,
            "town": with_gaps(rng.choice(["Bern", "Köln", "東京", "Oslo"][: 3 + seed], rows)),
            "shop": pd.Categorical(shops),
            "grade": with_gaps(pd.Categorical.from_codes(grade, grades, ordered=True)),
        }
    )
    y = np.sin(9 * X["smooth"]) + shops % 3 + grade / 4 + X["town"].eq("Bern") + X["count"] / 2
    y += np.sign(X["extreme"]).fillna(2) + np.log(X["skewed"]).fillna(9) / 8 + X["flag"]
    return X, {"number": y, "class": pd.qcut(y, 3, list("abc"))}


@pytest.mark.parametrize("name", MODELS)
def test_a_large_batch_gives_what_small_ones_do(name):
    (model, target), (X, targets) = MODELS[name], table(3000, 0)
    model.fit(X, targets[target])
    new = table(2500, 1)[0]
    # A value that is just a threshold goes left.
    thresholds = model.splits().query("feature == 'smooth'")["threshold"].to_numpy()[:1500]
    new.loc[: len(thresholds) - 1, "smooth"] = thresholds
    for call in (model.apply, model.predict_proba if target == "class" else model.predict):
        whole = call(new)
        for first in range(0, 2500, 50):
            assert_array_equal(whole[first : first + FEW_ROWS], call(new[first : first + FEW_ROWS]))
        assert_array_equal(whole[:100], call(new[:100]))


@pytest.mark.slow
@pytest.mark.parametrize("simd", ["portable", "avx2", "avx512"])
@pytest.mark.parametrize("depth", [8, 13])
def test_a_large_batch_under_each_instruction_set(simd, depth):
    script = """
        os.environ["VECTORFORGE_SIMD"] = sys.argv[1]
        X = np.random.default_rng(0).random((5000, 3))
        model = MODELS["boosting"](ntrees=30, max_depth=int(sys.argv[2]), min_samples_leaf=2)
        model.fit(X, np.sin(30 * X).sum(axis=1))
        small = np.concatenate([model.predict(part) for part in np.split(X, 1000)])
        print((model.predict(X) == small).all())
    """
    assert run_script(script, simd, str(depth)).stdout == "True\n"


@pytest.mark.parametrize("name", ["boosted numbers", "forest"])
def test_a_record_and_a_frame_of_one_row_give_what_a_batch_does(name):
    (model, target), (X, targets) = MODELS[name], table(1000, 0)
    model.fit(X, targets[target])
    new = table(150, 1)[0].assign(unused=[[1]] * 150)
    expected = model.apply(new)
    records = new.to_dict("records")
    assert_array_equal([model.apply(record)[0] for record in records], expected)
    assert_array_equal([model.apply(new[i : i + 1])[0] for i in range(150)], expected)
    loose = [
        {key: f" {value} " if value == value else None for key, value in row.items()}
        for row in records
    ]
    assert_array_equal([model.apply(record)[0] for record in loose], expected)


@pytest.mark.parametrize("dtype", ["int64", "uint64[pyarrow]", "Int64", "Sparse[int]"])
def test_an_unused_id_of_any_type_does_not_stop_a_frame_of_one_row(dtype):
    X = pd.DataFrame({"x": [0.5, 1.5]}, dtype="double[pyarrow]" if "arrow" in dtype else float)
    tree = vf.DecisionTree().fit(X, [1.5, 5])
    assert tree.predict(X.assign(id=pd.Series([2**60 + 1] * 2, dtype=dtype))[1:]) == 5


def test_a_record_with_an_unseen_label_or_a_time_needs_no_table(monkeypatch):
    shops = ["Köln", "007", "12", "2024-03-01", *(f"s{k}" for k in range(5))]
    hours = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(900), "h")
    X = pd.DataFrame({"shop": shops * 100, "at": hours})
    model = vf.GradientBoosting(20).fit(X, np.arange(900) % 9 + np.arange(900) / 100)

    def agrees(shop, at):
        record = {"shop": shop, "at": at}
        return model.predict(record) == expected[shop, at]

    times = [hours[500], hours[99].to_pydatetime(), hours[300].date(), hours[9].tz_localize("EST")]
    respelled, unseen = ["KÖLN", " s1", "S2", 7, "12.0", " ", "2024-03-01 00:00:00+01:00"], ["x", 8]
    expected = {
        (shop, at): model.predict([{"shop": shop, "at": at}] * 2)[0]
        for shop in respelled + unseen
        for at in times
    }
    assert len({expected[shop, times[0]] for shop in respelled + unseen}) > 5
    assert all(agrees(shop, at) for shop in respelled for at in times)
    monkeypatch.setattr("vectorforge_py.trees._fitted.read_table", None)
    assert all(agrees(shop, at) for shop in unseen for at in times)


def test_a_wide_frame_is_read_as_a_narrow_one_is():
    rng = np.random.default_rng(0)
    types = ["float64", "float32", "int8", "uint64", "bool", "Int64", "category", "str"]
    X = pd.DataFrame(rng.integers(2, size=(60, 48)), index=rng.permutation(60)).add_prefix("x")
    X = X.astype(dict(zip(X.columns, types * 6, strict=True)))
    y = rng.normal(size=60)
    model = vf.DecisionTree(None).fit(X, y)
    kinds = vf.DecisionTree().fit(X.iloc[:, :8], y).schema()["kind"].tolist()
    assert model.schema()["kind"].tolist() == kinds * 6
    assert_array_equal(model.predict(X.iloc[:, ::-1]), y)
    explained, record = model.explain(X), X.to_dict("records")[3]
    assert_array_equal(model.explain(record).values, explained.values[3:4])
    assert model.explain(record).data.tolist() == explained.data[3:4].tolist()


def test_a_record_with_a_date_and_one_with_a_fault():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=50), "x": 1.0})
    tree = vf.DecisionTree(None).fit(X, np.arange(50.0))
    assert tree.predict({"day": "2024-02-02", "x": 1}) == tree.predict(X[32:33]) == 32
    for record, message in [({"x": 1}, 'no column "day"'), ({"day": 3, "x": 1}, "held dates")]:
        with pytest.raises(ValueError, match=message):
            tree.predict(record)
    with pytest.raises(ValueError, match="now holds durations"):
        tree.predict(
            X[:1].assign(day="2024-02-02", x=pd.Series([np.timedelta64(2, "ns")], dtype=object))
        )
    with pytest.raises(ValueError, match="more than one column"):
        vf.DecisionTree().fit(X[["x"]], X["x"]).predict(X[["x", "x"]][:1])
