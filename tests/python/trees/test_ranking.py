"""Ranking within queries, against scikit-learn's NDCG and LightGBM's ranker."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.queries import generate, mean_ndcg

import vectorforge_py as vf

DATA, NEW = generate(300, 20, 10, seed=0), generate(400, 20, 10, seed=1)


def ranker(ntrees=20, **options):
    return vf.GradientBoosting(ntrees, loss="lambdarank", **options)


def fit(model, data=DATA, **arguments):
    return model.fit(data.X, data.y, groups=data.query, **arguments)


@pytest.mark.parametrize("ntrees", [1, 20])
def test_the_score_and_the_history_are_scikit_learns_ndcg(ntrees):
    """One shallow tree ties most rows."""
    model = fit(
        ranker(ntrees, max_depth=2, metric="ndcg"), validation=(*NEW[:2], None, None, NEW[2])
    )
    last = model.history().iloc[-1]
    for name, data in {"training": DATA, "validation": NEW}.items():
        expected = mean_ndcg(data, model.predict(data.X))
        assert model.score(data.X, data.y, groups=data.query) == pytest.approx(expected)
        assert last[f"{name}_ndcg"] == pytest.approx(expected) == 1 - last[name]


@pytest.mark.slow
@pytest.mark.new_peer
def test_it_ranks_new_queries_as_well_as_lightgbm():
    import lightgbm

    theirs = lightgbm.LGBMRanker(max_depth=6, num_leaves=64, n_jobs=1, verbose=-1)
    bar = mean_ndcg(NEW, theirs.fit(DATA.X, DATA.y, group=np.bincount(DATA.query)).predict(NEW.X))
    assert mean_ndcg(NEW, fit(ranker(100)).predict(NEW.X)) > bar - 0.005
    assert mean_ndcg(NEW, fit(ranker("auto")).predict(NEW.X)) > bar


def test_a_column_that_only_tells_easy_queries_from_hard_ones_is_of_no_use():
    ease = DATA.query % 2
    X, y = np.column_stack([DATA.X[:, 1], ease]), (DATA.X[:, 1] > 0) + 3 * ease
    for loss, important in ("lambdarank", 0), ("squared_error", 1):
        model = vf.GradientBoosting(10, loss=loss).fit(X, y, groups=DATA.query)
        assert model.feature_importances_[important] > 0.8


def test_queries_need_not_be_adjacent_and_may_have_any_labels():
    order = np.random.default_rng(0).permutation(len(DATA.y))
    frame = pd.DataFrame(DATA.X).add_prefix("x").assign(query=[f"q{q}" for q in DATA.query])
    shuffled = ranker().fit(frame.iloc[order], DATA.y[order], groups="query")
    assert_allclose(shuffled.predict(frame), fit(ranker()).predict(DATA.X), atol=1e-9)
    expected = mean_ndcg(DATA, shuffled.predict(frame))
    assert shuffled.score(frame, DATA.y, groups="query") == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("ntrees", [5, "auto"])
def test_threads_change_nothing(ntrees):
    data = generate(12, 3000, 10, seed=2) if ntrees == 5 else DATA
    one, several = (fit(ranker(ntrees, n_jobs=n), data).to_bytes() for n in (1, 3))
    assert one == several


def test_a_row_without_weight_is_absent():
    kept = np.arange(len(DATA.y)) % 5 > 0
    weighted = fit(ranker(max_bins=None), sample_weight=kept * 1.0)
    absent = fit(ranker(max_bins=None), type(DATA)(*(each[kept] for each in DATA)))
    assert_allclose(weighted.predict(NEW.X), absent.predict(NEW.X), atol=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "model"),
    [(200_000, ranker(10)), (3000, ranker("auto")), (3000, ranker(early_stopping_rounds=10))],
)
def test_one_long_query_is_ranked(rows, model):
    data, new = (generate(1, rows, 10, seed, noise=0.2) for seed in (3, 4))
    fit(model, data)
    assert mean_ndcg(new, model.predict(new.X)) > 3 * mean_ndcg(new, np.zeros(len(new.y)))


@pytest.mark.slow
def test_an_automatic_fit_beats_a_plain_one_on_a_few_long_queries():
    data, new = generate(8, 2500, 10, seed=5), generate(60, 2500, 10, seed=6)
    plain, automatic = (mean_ndcg(new, fit(ranker(n), data).predict(new.X)) for n in (100, "auto"))
    assert automatic > plain


def test_queries_with_nothing_to_order_give_a_constant():
    model = ranker().fit(DATA.X, DATA.query % 3, groups=DATA.query)
    assert np.ptp(model.predict(NEW.X)) == 0


def test_a_ranker_saves_and_explains():
    model = fit(ranker(early_stopping_rounds=3))
    loaded = vf.load_model(model.to_bytes())
    assert_array_equal(loaded.predict(NEW.X), model.predict(NEW.X))
    values, base = loaded.explain(NEW.X[:20])[:2]
    assert_allclose(values.sum(axis=1) + base, model.predict(NEW.X[:20]), atol=1e-12)


MISTAKES = {
    "give fit the query of each row as groups": lambda: ranker().fit(DATA.X, DATA.y),
    "a relevance of at least 0": lambda: fit(ranker(), DATA._replace(y=DATA.y - 1)),
    "from 0 to 31": lambda: fit(ranker(), DATA._replace(y=DATA.y * 100)),
    "ranking needs the groups too": lambda: fit(ranker(), validation=NEW[:2]),
    "no query has two rows": lambda: fit(ranker(), DATA._replace(query=np.arange(len(DATA.y)))),
    "intervals do not go with": lambda: fit(ranker(intervals=True)),
    "NDCG, which needs groups": lambda: fit(ranker()).score(NEW.X, NEW.y),
    "pass a value for each row": lambda: fit(
        ranker(), DATA._replace(query=np.bincount(DATA.query))
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()


def test_groups_change_the_score_only_of_a_model_that_ranks():
    X, y, query = DATA.X, DATA.y, DATA.query
    plain = vf.GradientBoosting(5).fit(X, y, groups=query)
    assert plain.score(X, y, groups=query) == pytest.approx(vf.r2_score(y, plain.predict(X)))
    watched = vf.GradientBoosting(5, metric="ndcg").fit(X, y, groups=query)
    assert watched.score(X, y, groups=query) == pytest.approx(mean_ndcg(DATA, watched.predict(X)))
