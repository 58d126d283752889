"""Cost-complexity pruning, and the choice of its strength by cross-validation."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from support import tables
from support.fixtures import PICKLES
from support.generated import CRITERIA, mixed_problem, mode_for, quantile_for
from support.streams import folds

import vectorforge_py as vf

ROW_LOSSES = {
    "squared_error": lambda y, predicted: (y - predicted) ** 2,
    "absolute_error": lambda y, predicted: np.abs(y - predicted),
    "quantile": lambda y, predicted: np.maximum(0.25 * (y - predicted), 0.75 * (predicted - y)),
}


def row_losses(criterion, tree, X, y):
    if criterion in ROW_LOSSES:
        return ROW_LOSSES[criterion](y, tree.predict(X))
    return ((tree.predict_proba(X) - (y[:, None] == tree.classes_)) ** 2).sum(axis=1) / 2


def tree_for(criterion, **options):
    mode = mode_for(criterion)
    return vf.DecisionTree(
        4, mode=mode, criterion=criterion, quantile=quantile_for(criterion, 0.25), **options
    )


@pytest.mark.parametrize("criterion", CRITERIA)
def test_prune_gives_the_fit_with_that_alpha(criterion):
    X, y = mixed_problem(criterion)
    tree = tree_for(criterion).fit(X, y)
    before = tree.to_bytes()
    path = tree.pruning_path().drop_duplicates("ccp_alphas", keep="last")
    for step in path[path["ccp_alphas"] > 0].itertuples():
        pruned = tree.prune(step.ccp_alphas)
        assert pruned.to_bytes() == clone(pruned).fit(X, y).to_bytes()
        assert pruned.ccp_alpha == step.ccp_alphas
        assert len(set(pruned.apply(X))) == step.leaves
        if criterion in CRITERIA[2:5]:
            assert_allclose(ROW_LOSSES[criterion](y, pruned.predict(X)).mean(), step.impurities)
    assert step.leaves == 1
    assert tree.to_bytes() == before == tree.prune(0).to_bytes()


@pytest.mark.parametrize("criterion", ["gini", "entropy", *ROW_LOSSES])
@pytest.mark.parametrize("weighted", [False, True])
def test_cross_validation_follows_the_one_standard_error_rule(criterion, weighted):
    X, y = mixed_problem(criterion, 203)
    weights = np.random.default_rng(1).uniform(0.5, 2, 203) if weighted else np.ones(203)
    tree = tree_for(criterion, ccp_alpha="cv", seed=5).fit(X, y, weights)
    table = tree.cv_table_
    alphas = table["ccp_alphas"].to_numpy()
    probes = np.r_[np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), 1e300]

    losses = np.empty((len(probes), len(y)))
    for held in folds(len(y), seed=5):
        rest = np.setdiff1d(np.arange(len(y)), held)
        full = tree_for(criterion).fit(X.iloc[rest], y[rest], weights[rest])
        for k, probe in enumerate(probes):
            losses[k, held] = row_losses(criterion, full.prune(probe), X, y)[held]
    errors = np.average(losses, axis=1, weights=weights)
    spreads = np.linalg.norm((losses - errors[:, None]) * weights, axis=1) / weights.sum()
    chosen = np.flatnonzero(errors <= errors.min() + spreads[errors.argmin()])[-1]

    assert_allclose(table["error"], errors)
    assert_allclose(table["standard_error"], spreads)
    assert_array_equal(np.flatnonzero(table["chosen"]), [chosen])
    expected = tree_for(criterion, ccp_alpha=alphas[chosen]).fit(X, y, weights)
    assert_frame_equal(tree.splits(), expected.splits(), check_exact=True)
    assert_frame_equal(vf.load_model(tree.to_bytes()).cv_table_, table)


def test_cross_validation_keeps_the_signal_and_drops_the_noise():
    rng = np.random.default_rng(0)
    X, noise = rng.random((500, 3)), rng.normal(size=500)
    tree = vf.DecisionTree(None, ccp_alpha="cv")
    assert len(tree.fit(X, noise).splits()) == 1
    assert tree.fit(X, noise + 5 * (X[:, 1] > 0.5)).splits()["feature"].dropna().tolist() == ["x2"]


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_cross_validation_on_fewer_rows_than_folds(rows):
    tree = vf.DecisionTree(ccp_alpha="cv").fit(*mixed_problem(rows=rows))
    assert tree.cv_table_["chosen"].sum() == 1


@pytest.mark.parametrize("criterion", ["gini", "squared_error", "quantile"])
@pytest.mark.parametrize("ccp_alpha", ["cv", 1e6])
@pytest.mark.parametrize("options", [{}, {"mtry": 2}, {"splitter": "random"}], ids=str)
def test_prune_can_go_below_the_alpha_of_the_fit(criterion, ccp_alpha, options):
    X, y = mixed_problem(criterion)
    whole = tree_for(criterion, **options).fit(X, y)
    tree = tree_for(criterion, ccp_alpha=ccp_alpha, **options).fit(X, y)
    assert len(tree.splits()) < len(whole.splits())
    for model in (tree, vf.load_model(tree.to_bytes()), pickle.loads(pickle.dumps(tree))):
        assert_frame_equal(model.pruning_path(), whole.pruning_path(), check_exact=True)
        for alpha in whole.pruning_path()["ccp_alphas"][:4]:
            expected = tree_for(criterion, ccp_alpha=alpha, **options).fit(X, y).to_bytes()
            assert model.prune(alpha).to_bytes() == expected
            assert model.prune(1e9).prune(alpha).to_bytes() == expected


def test_a_file_without_the_pruned_nodes_can_only_be_pruned_further():
    tree = vf.load_model(PICKLES.with_name("format-1") / "tree-pruned.vf")
    alpha = tree.cv_table_.query("chosen")["ccp_alphas"].item()
    assert_frame_equal(tree.prune(alpha).splits(), tree.splits())
    assert len(tree.prune(1e9).splits()) == 1
    for model, lower in ((tree, alpha / 2), (tree.prune(1e9), alpha)):
        with pytest.raises(ValueError, match=r"alpha must be at least .* fit it again"):
            model.prune(lower)


def test_rows_of_next_to_no_weight_do_not_shrink_the_standard_error():
    y = np.random.default_rng(0).normal(size=4000)
    weights = np.where(np.arange(4000) < 400, 1, 1e-9)
    table = vf.DecisionTree(ccp_alpha="cv").fit(np.zeros((4000, 1)), y, weights).cv_table_
    assert table["standard_error"].item() == pytest.approx(np.std(y[:400] ** 2) / 20, rel=0.02)


@pytest.mark.parametrize("power", [-254, 250, 500])
def test_cross_validation_does_not_depend_on_the_unit_of_y(power):
    X, y = mixed_problem()
    plain, scaled = (
        vf.DecisionTree(ccp_alpha="cv").fit(X, y * 2.0**each).cv_table_ for each in (0, power)
    )
    assert_array_equal(scaled["standard_error"], plain["standard_error"] * 4.0**power)
    assert_array_equal(scaled["chosen"], plain["chosen"])


def test_errors():
    tree = vf.DecisionTree().fit(*tables.iris())
    with pytest.raises(AttributeError, match="ccp_alpha"):
        _ = tree.cv_table_
    with pytest.raises(ValueError, match="alpha"):
        tree.prune(-1)


@pytest.mark.parametrize("table", [tables.breast_cancer, tables.diabetes])
def test_cv_min_takes_the_smallest_tree_of_least_error(table):
    X, y = table()
    tree = vf.DecisionTree(None, mode=tables.mode_of(y), ccp_alpha="cv_min").fit(X, y)
    path = tree.cv_table_
    expected = path[path["error"] == path["error"].min()]["leaves"].min()
    assert path[path["chosen"]]["leaves"].tolist() == [expected]
    assert tree.splits()["feature"].isna().sum() == expected


def test_a_survival_tree_is_validated_by_its_concordance():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 3))
    y = vf.Surv(rng.exponential(np.exp(2 * np.sign(X[:, 0]) + X[:, 1])), rng.random(6000) < 0.7)
    tree = vf.DecisionTree(None, min_samples_leaf=10, ccp_alpha="cv_min").fit(X[:3000], y[:3000])
    path = tree.cv_table_
    assert path["error"].iloc[-1] == pytest.approx(0.5)
    assert len(path) < 60
    for step in path.iloc[[0, len(path) // 2, -2]].itertuples():
        held_out = 1 - tree.prune(step.ccp_alphas).score(X[3000:], y[3000:])
        assert step.error == pytest.approx(held_out, abs=0.025)
