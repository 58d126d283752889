"""The habits that people bring from other libraries."""

import pydoc

import pytest
from sklearn.datasets import make_friedman1

import vectorforge_py as vf

X, Y = make_friedman1(300, random_state=0)
MODELS = [vf.DecisionTree, vf.RandomForest, vf.GradientBoosting, vf.AdaBoost, vf.AdditiveBoosting]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("n_estimators", "use ntrees"),
        ("num_leaves", "use max_leaf_nodes"),
        ("random_state", "use seed"),
        ("reg_lambda", "use l2_regularization"),
        ("colsample_bytree", "use mtry"),
        ("subsample", "use max_samples"),
        ("objective", "use loss"),
        ("eval_set", "give validation to fit"),
        ("callbacks", "give it to fit"),
        ("categorical_feature", "are read as categories"),
        ("no_such_thing", "its arguments are .*max_depth"),
    ],
)
def test_a_foreign_parameter_gets_our_name(theirs, ours):
    message = f'GradientBoosting has no argument "{theirs}"; .*{ours}'
    with pytest.raises(TypeError, match=message):
        vf.GradientBoosting(**{theirs: 1})
    with pytest.raises(ValueError, match=message):
        vf.GradientBoosting().set_params(**{theirs: 1})


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("eval_set", "use validation"),
        ("group", "use groups"),
        ("init_score", "use offset"),
        ("eval_metric", "give metric to the constructor"),
        ("early_stopping_rounds", "give it to the constructor"),
    ],
)
def test_a_foreign_argument_of_fit_gets_our_name(theirs, ours):
    with pytest.raises(TypeError, match=ours):
        vf.GradientBoosting(2).fit(X, Y, **{theirs: 1})


def test_a_foreign_argument_of_predict_gets_our_name():
    with pytest.raises(TypeError, match="use predict_raw"):
        vf.GradientBoosting(2).fit(X, Y).predict(X, raw_score=True)


def test_the_advice_is_for_the_model_at_hand():
    with pytest.raises(TypeError, match="use criterion"):
        vf.RandomForest(objective="poisson")
    with pytest.raises(TypeError, match=r"its arguments are .*max_depth"):
        vf.DecisionTree(n_estimators=5)


@pytest.mark.parametrize("make", MODELS[:4])
@pytest.mark.parametrize(("share", "count"), [(0.3, 3), (0.01, 1), (1.0, 10)])
def test_mtry_takes_a_share(make, share, count):
    by_share, by_count = (make(3, mode="regression", mtry=m).fit(X, Y) for m in (share, count))
    assert by_share.to_bytes() == by_count.to_bytes()


def test_mtry_above_1_must_be_whole():
    with pytest.raises(ValueError, match="mtry"):
        vf.GradientBoosting(2, mtry=2.5).fit(X, Y)


def test_chosen_parameters_are_flat_and_agree_with_the_model():
    model = vf.GradientBoosting(max_samples=0.75).fit(X, Y)
    chosen = model.chosen_params_
    assert chosen["ntrees"] == model.ntrees_
    boosters = [f"booster{k + 1}_" for k in range(chosen["boosters"])]
    assert {chosen[each + "max_samples"] for each in boosters} == {0.75}
    assert all(f"max_depth {chosen[each + 'max_depth']}," in str(model) for each in boosters)
    assert vf.load_model(model.to_bytes()).chosen_params_ == chosen
    assert vf.GradientBoosting(3).fit(X, Y).chosen_params_ == {}


@pytest.mark.parametrize("subject", [vf, *MODELS])
def test_help_opens_on_prose(subject):
    first_screen = pydoc.plain(pydoc.render_doc(subject)).splitlines()[:45]
    assert "Literal" not in "".join(first_screen)
    assert subject.__doc__.splitlines()[2].strip() in "".join(first_screen)
