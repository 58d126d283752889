"""Events and exposure, units, out-of-bag curves and standard errors, against brute force."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vectorforge_py as vf

ROWS = 120


def problem():
    random = np.random.default_rng(3)
    X = random.normal(size=(ROWS, 3))
    # With so few distinct times, each of a forest's spans is one time, and its curves are exact.
    times = np.minimum(np.ceil(random.exponential(4 * np.exp(X[:, 0]))), 8)
    events = random.random(ROWS) < 0.7
    return X, times + 0.5 * random.random(ROWS) * ~events, events, random.uniform(0.2, 3, ROWS)


def printed_sums(tree):
    lines = re.findall(r"\[(\d+)\].* (\S+) events?, \D+ ([^ )]+)\)", tree.rules(digits=12))
    return np.array(lines, dtype=float)[:, 1:]


def sums_by_node(tree, X, values):
    splits = tree.splits()
    sums = np.zeros((len(splits), 2))
    np.add.at(sums, tree.apply(X), values)
    for split in splits.dropna(subset="feature")[::-1].itertuples():
        sums[split.node] = sums[int(split.left)] + sums[int(split.right)]
    return sums


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("options", [{}, {"ccp_alpha": "cv_min"}, {"monotonic_cst": [0, 1, -1]}])
@pytest.mark.parametrize("survival", [False, True])
def test_events_and_exposure_are_the_sums_of_the_rows(survival, options, weighted):
    X, times, events, weights = problem()
    weights = weights * (np.arange(ROWS) > 5) if weighted else np.ones(ROWS)
    tree = vf.DecisionTree(4, **options)
    if survival:
        tree.fit(X, vf.Surv(times, events), weights)
    else:
        events = np.random.default_rng(1).poisson(np.exp(X[:, 2]), ROWS)
        tree.fit(X, events, weights, offset=np.log(times))
    values = np.c_[events, times] * weights[:, None]
    for each in (tree, tree.prune(0.01), tree.prune(0.05).prune(0), vf.load_model(tree.to_bytes())):
        assert_allclose(printed_sums(each), sums_by_node(each, X, values), 1e-9, 1e-9)


def test_a_survival_tree_gives_its_times_a_unit():
    tree = vf.DecisionTree(0).fit(np.c_[:3], vf.Surv([2, 3, 10], [1, 0, 0]))
    assert "(3 rows, 1 event, time at risk 15 weeks)" in tree.rules(time_unit="weeks")


@pytest.mark.parametrize("unit", ["days", "hours", "minutes", "seconds"])
def test_the_thresholds_of_a_duration_share_a_unit(unit):
    X = pd.DataFrame({"wait": pd.to_timedelta([0, 1, 4, 9], unit=unit)})
    found = re.findall(r"<= (.*):", vf.DecisionTree().fit(X, [0, 1, 10, 11]).rules())
    assert found == [f"2.5 {unit}", f"0.5 {unit}", f"6.5 {unit}"]


def draws(forest, tree, rows=ROWS):
    options = {"max_samples": forest.max_samples, "bootstrap": forest.bootstrap}
    return forest._state.core.inspect("draws", tree=tree, rows=rows, seed=42, **options)["counts"]


def kaplan_meier(times, events, weights, at):
    steps = [
        1 - weights[events & (times == t)].sum() / weights[times >= t].sum()
        for t in np.unique(times[events & (weights > 0) & (times <= at)])
    ]
    return np.prod(steps)


@pytest.mark.parametrize("options", [{}, {"bootstrap": False, "max_samples": 0.8}], ids=str)
def test_out_of_bag_curves_pool_the_leaves_of_the_trees_that_did_not_draw_the_row(options):
    X, times, events, _ = problem()
    forest = vf.RandomForest(5, 3, oob_score=True, **options).fit(X, vf.Surv(times, events))
    leaves, counts = forest.apply(X), np.column_stack([draws(forest, t) for t in range(5)])
    expected = np.full((ROWS, 2), np.nan)
    for row in np.flatnonzero((counts == 0).any(axis=1)):
        fellows = (counts * (leaves == leaves[row]))[:, counts[row] == 0]
        weights = (fellows / fellows.sum(axis=0)).sum(axis=1)
        expected[row] = [kaplan_meier(times, events, weights, at) for at in (2, 5)]
    assert np.isnan(expected).any()
    assert_allclose(forest.oob_survival(X, [2, 5]), expected, atol=1e-12)
    assert_array_equal(
        vf.load_model(forest.to_bytes()).oob_survival(X, 5)[:, 0],
        forest.oob_survival(X, [2, 5])[:, 1],
    )


@pytest.mark.parametrize("max_samples", [None, 50])
@pytest.mark.parametrize("case", ["groups", "copies", "zero weights"])
def test_out_of_bag_curves_follow_groups_copies_and_weights(case, max_samples):
    X, times, events, weights = problem()
    rows = np.arange(ROWS) % (70 if case == "copies" else ROWS)
    more = {
        "groups": {"groups": rows[::-1] // 4},
        "copies": {},
        "zero weights": {"sample_weight": weights * (rows % 5 > 0)},
    }[case]
    forest = vf.RandomForest(1, 2, oob_score=True, max_samples=max_samples)
    forest.fit(X[rows], vf.Surv(times[rows], events[rows]), **more)
    expected = forest.predict_survival(X[rows], [2, 5])
    expected[np.isnan(forest.oob_prediction_)] = np.nan
    assert_array_equal(forest.oob_survival(X[rows], [2, 5]), expected)


def test_out_of_bag_curves_refuse_other_rows():
    X, times, events, _ = problem()
    y = vf.Surv(times, events)
    forest = vf.RandomForest(5, oob_score=True).fit(X, y)
    with pytest.raises(ValueError, match="120 rows that the forest was fitted on, but X has 3"):
        forest.oob_survival(X[:3], 1)
    with pytest.raises(ValueError, match="training rows in their order"):
        forest.oob_survival(X[::-1], 1)
    for other in (vf.RandomForest(2).fit(X, y), vf.RandomForest(2, oob_score=True).fit(X, events)):
        with pytest.raises(ValueError, match="survival y with oob_score on"):
            other.oob_survival(X, 1)


def assert_errors_of_means(tables):
    """Table k has the means of the first k + 1 terms, which tell what each term was."""
    sums = np.array([table["importance"] * (k + 1) for k, table in enumerate(tables)])
    terms = np.diff(sums, axis=0, prepend=0)
    expected = terms.std(axis=0, ddof=1) / np.sqrt(len(terms))
    assert_allclose(tables[-1]["standard_error"], expected, 1e-9, 1e-12)
    assert np.isnan(tables[0]["standard_error"].iloc[0])


def test_standard_errors_are_those_of_a_mean_of_trees_or_of_shuffles():
    X, times, _, _ = problem()
    forests = [
        vf.RandomForest(count, 2, 1, "regression", oob_importance=True).fit(X, times)
        for count in range(1, 9)
    ]
    assert_errors_of_means(
        [each.importance("permutation", standard_error=True) for each in forests]
    )
    assert_errors_of_means(
        [
            forests[-1].importance("permutation", X, times, repeats=count, standard_error=True)
            for count in range(1, 6)
        ]
    )
    with pytest.raises(ValueError, match=r'only importance\("permutation"\) has a standard_error'):
        forests[0].importance(standard_error=True)
