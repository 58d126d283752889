"""Every way of giving `groups` and `time` reaches the core as the same groups and times."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from scipy import sparse
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support.grouped import DAYS, GROUPS, IDS, MODELS, ROWS, TIMES, WITH_IDS, X, Y, every_tree_model

import vectorforge_py as vf
from vectorforge_py._data.grouping import read_groups

forest, boosting = MODELS["forest"], MODELS["boosting"]
TABLES = {
    "pandas": lambda table: table,
    "polars": pl.from_pandas,
    "arrow": pa.table,
    "columns": lambda table: table.to_dict("list"),
    "records": lambda table: table.to_dict("records"),
}
every_table = pytest.mark.parametrize("convert", TABLES.values(), ids=TABLES)


@every_tree_model
@pytest.mark.parametrize(("name", "spellings"), [("groups", GROUPS), ("time", TIMES)])
def test_every_spelling_gives_the_same_bytes(make, name, spellings):
    whole = spellings["integers"]
    forms = [*spellings.values(), whole.tolist(), pl.Series(whole), pa.array(whole), whole[:, None]]
    assert len({make().fit(X, Y, **{name: form}).to_bytes() for form in forms}) == 1


def test_dates_and_booleans_are_the_groups_that_their_text_is():
    for values, text in [
        (TIMES["dates"], TIMES["text"]),
        (IDS < 9, np.where(IDS < 9, "TRUE", "FALSE")),
    ]:
        assert (
            forest().fit(X, Y, groups=values).to_bytes()
            == forest().fit(X, Y, groups=text).to_bytes()
        )


@every_tree_model
@every_table
def test_named_groups_are_no_predictor_and_a_named_time_is_one(make, convert):
    model = make().fit(convert(WITH_IDS), Y, groups="id", time="day")
    assert model.to_bytes() == make().fit(X, Y, groups=IDS, time=DAYS).to_bytes()
    assert model.feature_names_in_.tolist() == ["a", "b", "day"]
    np.testing.assert_array_equal(model.predict(X), model.predict(convert(WITH_IDS)))


@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        np.ma.masked_array,
        lambda ids: ids.tolist(),
        lambda ids: [Decimal(each) for each in ids.tolist()],
        lambda ids: pd.Series(ids, dtype="Int64"),
        lambda ids: pd.Series(ids, dtype="category"),
        lambda ids: pl.Series(ids).cast(pl.Int128),
        pa.array,
    ],
)
def test_ids_past_2_to_the_53_stay_distinct(convert):
    ids = IDS + 2**60
    column = read_groups(convert(ids))
    assert [column.levels[code] for code in column.values] == [str(each) for each in ids]
    expected = forest().fit(X, Y, groups=ids.astype(str)).to_bytes()
    assert forest().fit(X, Y, groups=convert(ids)).to_bytes() == expected


def test_a_list_may_mix_ids_that_no_one_integer_type_holds():
    assert len(read_groups([-1, 2**63, 2**63 + 1]).levels) == 3


def test_a_validation_set_need_not_have_the_groups():
    expected = boosting().fit(X, Y, groups=IDS, validation=(X[:50], Y[50:100])).to_bytes()
    for held in (X[:50], WITH_IDS[:50], X[:50].to_numpy()):
        model = boosting().fit(WITH_IDS, Y, groups="id", validation=(held, Y[50:100]))
        assert model.to_bytes() == expected


@pytest.mark.parametrize("kind", [vf.RandomForest, vf.GradientBoosting])
def test_a_warm_start_takes_named_groups(kind):
    def grown(table, first, second):
        model = kind(3, mode="regression", warm_start=True).fit(table, Y, groups=first)
        return model.set_params(ntrees=6).fit(table, Y, groups=second).to_bytes()

    assert grown(WITH_IDS, "id", "id") == grown(X, IDS, IDS)
    with pytest.raises(ValueError, match="warm_start keeps trees that have it as a predictor"):
        grown(WITH_IDS, IDS, "id")


def test_positions_in_constraints_count_the_predictors():
    by_name = boosting(monotonic_cst={"a": 1}, interaction_cst=[["a", "day"]])
    by_position = boosting(monotonic_cst=[1, 0, 0], interaction_cst=[[0, 2]])
    expected = by_name.fit(WITH_IDS, Y, groups="id").to_bytes()
    assert by_position.fit(WITH_IDS, Y, groups="id").to_bytes() == expected
    assert vf.load_model(expected).fit(WITH_IDS, Y, groups="id").to_bytes() == expected


@every_tree_model
@pytest.mark.parametrize("name", ["groups", "time"])
def test_bad_values_are_refused_by_name(make, name):
    for table, values, message in [
        (X, "who", f'{name} names the column "who", which X does not have'),
        (X.to_numpy(), "a", "X has no column names"),
        (sparse.csr_array(X.to_numpy()), "a", "X has no column names"),
        (X.set_axis(["a", "a", "b"], axis=1), "a", "X has 2 of that name"),
        (X, IDS[1:], f"X has {ROWS} rows, but {name} has {ROWS - 1} values"),
        (X, [1, None, *IDS[2:]], f"{name} must be given for every row, but row 2"),
        (X, np.ones((ROWS, 2)), f"{name} must have one value for each row"),
    ]:
        with pytest.raises(ValueError, match=message):
            make().fit(table, Y, **{name: values})


def test_a_time_needs_an_order():
    with pytest.raises(ValueError, match="time must hold dates, times, numbers or ordered levels"):
        forest().fit(X, Y, time=TIMES["ordered"].cat.as_unordered())


class Recorder(vf.DecisionTree):
    """A tree that keeps the groups and times of its fit."""

    def fit(self, X, y, *, groups=None, time=None):
        self.given_ = groups, time
        return super().fit(X, y, groups=groups, time=time)


@every_table
def test_a_pipeline_looks_names_up_in_its_input(convert):
    def fitted(table, **options):
        return vf.Pipeline([vf.StandardScaler(), vf.PCA(2), boosting()]).fit(table, Y, **options)

    model = fitted(convert(WITH_IDS), groups="id", time="day")
    assert model.to_bytes() == fitted(X, groups=IDS, time=DAYS).to_bytes()
    for each in (model, vf.load_model(model.to_bytes())):
        np.testing.assert_array_equal(each.predict(convert(WITH_IDS)), model.predict(X))
    with pytest.raises(ValueError, match='time names the column "when", which X does not have'):
        fitted(X, time="when")


def test_a_pipeline_hides_the_groups_from_a_step_that_refuses_other_columns():
    last = Recorder()
    model = vf.Pipeline([StandardScaler(), last]).fit(WITH_IDS, Y, groups="id", time="day")
    np.testing.assert_array_equal(last.given_, [IDS, DAYS])
    assert last.n_features_in_ == 3
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict(WITH_IDS), model.predict(X)
    )


WRAPPERS = {
    "alone": lambda model: model,
    "scikit-learn's pipeline": lambda model: make_pipeline(StandardScaler(), model),
    "our pipeline": lambda model: vf.Pipeline([vf.StandardScaler(), model]),
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_metadata_routing_gives_each_fit_its_own_rows(wrap):
    def given(model):
        if isinstance(model, vf.Pipeline):
            return model.steps[-1].given_
        return (model if isinstance(model, Recorder) else model[-1]).given_

    routed = {"groups": IDS, "day": DAYS}
    with sklearn.config_context(enable_metadata_routing=True):
        model = wrap(Recorder(mode="regression").set_fit_request(groups=True, time="day"))
        found = cross_validate(
            model, X, Y, cv=GroupKFold(2), params=routed, return_estimator=True, return_indices=True
        )
        search = GridSearchCV(model, {}, cv=GroupKFold(2), error_score="raise").fit(X, Y, **routed)
    for fitted, rows in zip(found["estimator"], found["indices"]["train"], strict=True):
        np.testing.assert_array_equal(given(fitted), [IDS[rows], DAYS[rows]])
    np.testing.assert_array_equal(given(search.best_estimator_), [IDS, DAYS])


@every_tree_model
def test_every_model_can_request_groups_and_time(make):
    with sklearn.config_context(enable_metadata_routing=True):
        model = make(mode="regression").set_fit_request(groups=True, time=True)
        search = GridSearchCV(model, {}, cv=GroupKFold(2), error_score="raise")
        search.fit(X, Y, groups=IDS, time=DAYS)
    assert search.best_estimator_.to_bytes() == make().fit(X, Y, groups=IDS, time=DAYS).to_bytes()


@pytest.mark.parametrize("name", ["groups", "time"])
@pytest.mark.parametrize("given", [["a", "b"], 0])
def test_several_names_or_a_position_are_told_what_to_pass(name, given):
    with pytest.raises(
        ValueError, match=f"{name} .*; pass a value for each row, or the name of one"
    ):
        vf.DecisionTree().fit(X, Y, **{name: given})
