"""AdditiveBoosting and its scorecards."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import log_loss

import vectorforge_py as vf


@cache
def table(rows=3000, seed=0):
    """X, and the true score: a wave, a step, categories, a gap that matters, and one pair."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {name: rng.uniform(-1, 1, rows) for name in ("wave", "step", "u", "v", "idle")}
    )
    X["town"] = rng.choice(["Bern", "Köln", "Oslo", None], rows)
    X["grade"] = pd.Categorical.from_codes(rng.integers(0, 3, rows), list("xyz"), ordered=True)
    X["step"] = X["step"].mask(rng.random(rows) < 0.1)
    score = np.sin(3 * X["wave"]) + (X["step"] > 0.3) - 2 * X["step"].isna() + 3 * X["u"] * X["v"]
    return X, (score + (X["town"] == "Köln") + X["grade"].cat.codes / 2).to_numpy()


def noisy(score, size=0.3, seed=0):
    return score + np.random.default_rng(10 + seed).normal(0, size, len(score))


def flags(score, seed=0):
    return (np.random.default_rng(20 + seed).random(len(score)) < expit(score - 1)).astype(int)


@cache
def numbers_model():
    X, score = table()
    return vf.AdditiveBoosting().fit(X, noisy(score))


@cache
def classes_model():
    X, score = table(6000)
    return vf.AdditiveBoosting(0, mode="classification").fit(X, flags(score - 3 * X["u"] * X["v"]))


def strange_rows():
    """Fresh rows with gaps in every column, and with labels that are new."""
    X = table(400, 1)[0].astype({"grade": object})
    X.loc[::9, ["town", "grade"]] = "new"
    return X.mask(np.random.default_rng(9).random(X.shape) < 0.1)


def matches(cell, end, values, known):
    labels = cell["categories" + end] or []
    if known:
        is_in = values.isin(labels) | (cell["unseen" + end] & values.notna() & ~values.isin(known))
    else:
        is_in = (values > cell["lower" + end]) & (values <= cell["upper" + end])
    return (is_in | (cell["missing" + end] & values.isna())).to_numpy()


def add_up(model, X):
    """Each row's raw score from the table of terms alone."""
    terms, known = model.terms(), model.schema().set_index("column")["levels"]
    total, counts = np.full(len(X), terms["contribution"][0]), np.zeros(len(X))
    for cell in terms[1:].to_dict("records"):
        axes = [
            (end, cell["feature" + end]) for end in ("", "2") if pd.notna(cell["feature" + end])
        ]
        is_in = np.all([matches(cell, end, X[name], known[name]) for end, name in axes], axis=0)
        total, counts = total + is_in * cell["contribution"], counts + is_in
    assert (counts == terms["term"].nunique() - 1).all()
    return total


def test_the_terms_add_up_exactly_to_the_score():
    X = strange_rows()
    for model in (numbers_model(), classes_model(), vf.load_model(numbers_model().to_bytes())):
        assert_array_equal(add_up(model, X), model.predict_raw(X))


def test_each_term_is_centred_on_the_weighted_rows():
    X, score = table()
    weights = np.random.default_rng(9).lognormal(size=len(X)) * (np.arange(len(X)) % 7 > 0)
    model = vf.AdditiveBoosting().fit(X, noisy(score), weights)
    values = model.splits().set_index(["tree", "node"])["value"]
    for tree, leaves in enumerate(model.apply(X).T):
        assert np.average(values[tree][leaves], weights=weights) == pytest.approx(0, abs=1e-12)
    assert (model.terms().groupby("term")["rows"].sum() == (weights > 0).sum()).all()


def test_it_finds_the_true_functions_and_the_true_pair():
    terms = numbers_model().terms()
    pairs = terms.dropna(subset="feature2")
    sizes = (pairs["contribution"] ** 2 * pairs["rows"]).groupby(pairs["term"]).sum()
    assert sizes["u & v"] > 0.99 * sizes.sum()
    assert len(sizes) <= 3
    X, score = table(2000, 1)
    assert np.mean((numbers_model().predict(X) - score) ** 2) < 0.025
    wave = terms[(terms["term"] == "wave") & np.isfinite(terms["lower"] + terms["upper"])]
    errors = wave["contribution"] - np.sin(1.5 * (wave["lower"] + wave["upper"]))
    assert errors.abs().max() < 0.15
    assert 0.001 < wave["spread"].median() < 0.05
    # What one column of a pair explains by itself is in its own term, and here that is nothing.
    assert terms[terms["term"].isin(["u", "v", "idle"])]["contribution"].abs().max() < 0.2
    alone = vf.AdditiveBoosting(0).fit(*table())
    assert alone.terms()["feature2"].isna().all()


def test_what_training_never_saw_adds_nothing():
    terms = numbers_model().terms().set_index(["term", "values"])["contribution"].to_dict()
    assert terms["wave", "(missing)"] == terms["town", "(other)"] == 0
    assert terms["step", "(missing)"] < -1.5


def test_the_reported_loss_is_that_of_fresh_rows():
    reported = float(str(numbers_model()).split("squared error) ")[1].split(",")[0])
    X, score = table(20_000, 1)
    fresh = np.mean((numbers_model().predict(X) - noisy(score, seed=1)) ** 2)
    assert reported == pytest.approx(fresh, rel=0.1)


@pytest.mark.parametrize("order", [None, ["no", "yes"], ["yes", "no"]])
def test_a_constraint_holds_everywhere(order):
    X, score = table()
    y = noisy(score) if order is None else pd.Categorical.from_codes(flags(score), order)
    model = vf.AdditiveBoosting(monotonic_cst={"wave": 1, "u": -1}).fit(X, y)
    for name, sign in (("wave", 1), ("u", -1)):
        scores = [
            model.predict_raw(X[:30].assign(**{name: x})) for x in np.linspace(-1.1, 1.1, 150)
        ]
        assert (sign * np.diff(scores, axis=0) >= 0).all()
    assert model.importance()["wave"] > 0.1


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["huber", "absolute_error", "poisson", "gamma", "tweedie"])
def test_each_loss_recovers_the_score(loss):
    (X, score), (new, expected) = table(), table(1000, 1)
    rng = np.random.default_rng(9)
    y = {"poisson": rng.poisson(np.exp(score)), "gamma": rng.gamma(4, np.exp(score) / 4)}
    y = y.get(loss.replace("tweedie", "poisson"), score + rng.standard_t(2, len(X)) / 4)
    model = vf.AdditiveBoosting(loss=loss).fit(X, y)
    assert np.mean((model.predict_raw(new) - expected) ** 2) < 0.1 * expected.var()


@pytest.mark.slow
def test_quantiles_classes_and_survival():
    (X, score), (new, expected) = table(), table(3000, 1)
    bounds = vf.AdditiveBoosting(quantile=[0.1, 0.9]).fit(X, noisy(score, 1)).predict(new)
    assert_allclose((noisy(expected, 1, 1)[:, None] < bounds).mean(axis=0), [0.1, 0.9], atol=0.025)
    classes = vf.AdditiveBoosting().fit(X, np.array(list("abc"))[np.digitize(score, [0, 1.5])])
    assert classes.score(new, np.array(list("abc"))[np.digitize(expected, [0, 1.5])]) > 0.85
    assert classes.terms()["output"][:3].tolist() == list("abc")
    times = np.random.default_rng(9).exponential(np.exp(-score))
    cox = vf.AdditiveBoosting().fit(X, vf.Surv(times.clip(max=2), times < 2))
    assert np.corrcoef(cox.predict_raw(new), expected)[0, 1] > 0.93


@pytest.mark.slow
def test_an_offset_is_no_part_of_the_terms():
    X, score = table()
    y = np.random.default_rng(9).poisson(np.exp(score + 2 * X["idle"]))
    model = vf.AdditiveBoosting().fit(X, y, offset=2 * X["idle"])
    assert model.importance()["idle"] < 0.01
    assert_allclose(model.predict(X, offset=1), np.e * model.predict(X, offset=0))


def test_groups_keep_it_from_learning_what_only_tells_them_apart():
    rng = np.random.default_rng(9)
    groups = np.repeat(np.arange(60), 20)
    X, y = rng.normal(size=(60, 5))[groups], noisy(rng.normal(size=60)[groups], 0.1)
    assert vf.AdditiveBoosting().fit(X, y).score(X, y) > 0.9
    assert vf.AdditiveBoosting().fit(X, y, groups=groups).score(X, y) < 0.5


def test_with_time_the_model_is_grown_on_the_latest_rows_too():
    X, score = table()
    X = X.assign(day=np.arange(len(X)))
    model = vf.AdditiveBoosting().fit(X, noisy(score) + 5 * (X["day"] > 2900), time="day")
    assert "rows later than those learned from" in str(model)
    assert np.mean(model.predict(X[-50:]) - score[-50:]) > 4


def test_threads_and_sparse_storage_change_no_byte():
    X, score = table(1000)
    X = X[["wave", "u", "v"]].clip(0).to_numpy()
    expected = vf.AdditiveBoosting(n_jobs=1).fit(X, score).to_bytes()
    assert vf.AdditiveBoosting(n_jobs=3).fit(X, score).to_bytes() == expected
    assert vf.AdditiveBoosting().fit(sparse.csr_array(X), score).to_bytes() == expected


@pytest.mark.parametrize("repeats", [1, 2, 5])
def test_identifiers_are_not_stored(repeats):
    X, score = table(1000)
    X = X.assign(id=[f"secret{k // repeats}" for k in range(1000)])
    assert b"secret" not in vf.AdditiveBoosting().fit(X, noisy(score, 1)).to_bytes()


def test_many_categories_that_matter_all_get_their_effect():
    rng = np.random.default_rng(0)
    codes, effects = rng.integers(0, 12_000, 100_000), rng.normal(size=12_000)
    X = pd.DataFrame({"code": pd.Categorical(codes)})
    model = vf.AdditiveBoosting().fit(X, noisy(effects[codes], 0.1))
    assert np.mean((model.predict(X) - effects[codes]) ** 2) < 0.02


def test_the_median_of_mostly_tied_targets_is_found():
    X = table()[0][["u", "v"]]
    model = vf.AdditiveBoosting(0, loss="absolute_error").fit(
        X, np.where(X["u"] > 0.5, 10 + X["v"] / 9, 0)
    )
    assert_allclose(model.predict(pd.DataFrame({"u": [0, 0.9], "v": 0})), [0, 10], atol=0.2)


def test_one_enormous_weight_does_not_decide_the_fit():
    (X, score), (new, expected) = table(), table(2000, 1)
    model = vf.AdditiveBoosting().fit(X, noisy(score), np.r_[1e6, np.ones(len(X) - 1)])
    assert np.mean((model.predict(new) - expected) ** 2) < 0.1


@pytest.mark.parametrize(("X", "y"), [([[1]], [2.5]), ([[1, None]] * 4, [1.0, 2, 3, 4])])
def test_with_nothing_to_learn_it_is_the_mean(X, y):
    model = vf.AdditiveBoosting().fit(X, y)
    assert model.terms()[["term", "contribution"]].to_numpy().tolist() == [["(intercept)", 2.5]]


def test_high_scores_stand_for_the_commoner_class():
    X, score = table()
    for labels in (["good", "bad"], ["fine", "unwell"]):
        card = vf.AdditiveBoosting(0).fit(X, np.array(labels)[flags(score - 1.5)]).scorecard()
        assert np.corrcoef(card.predict(X), score)[0, 1] < -0.5


@pytest.mark.parametrize("class_weight", [None, {"good": 1, "bad": 20}])
@pytest.mark.parametrize("levels", [["good", "bad"], ["bad", "good"]])
def test_the_commoner_class_of_counted_rows_is_the_one_of_more_weight(levels, class_weight):
    X = pd.DataFrame({"debt": np.repeat(np.arange(100.0), 2)})
    y = pd.Categorical(["good", "bad"] * 100, levels)
    counts = np.where(y == "good", 200, 1 + X["debt"])
    card = vf.AdditiveBoosting(class_weight=class_weight).fit(X, y, counts).scorecard()
    assert card.predict(X)[0] > card.predict(X)[-1]


def test_weights_that_favour_the_rare_class_do_not_reverse_a_card():
    X, score = table()
    y = np.array(["good", "bad"])[flags(score - 1.5)]
    balancing = 1 / pd.Series(y).map(pd.Series(y).value_counts())
    card = vf.AdditiveBoosting(0).fit(X, y, balancing).scorecard()
    assert np.corrcoef(card.predict(X), score)[0, 1] < -0.5
    model = vf.AdditiveBoosting(0).fit(X, y, np.where(y == "bad", 50, 1))
    with pytest.raises(ValueError, match='as in good="bad" or good="good"'):
        model.scorecard()
    assert np.corrcoef(model.scorecard(good="good").predict(X), score)[0, 1] < -0.5


@pytest.mark.parametrize("good", ["good", "bad"])
@pytest.mark.parametrize("levels", [["good", "bad"], ["bad", "good"]])
def test_a_cards_odds_hold_on_new_rows_despite_class_weight(levels, good):
    (X, score), (new, new_score) = table(8000), table(20_000, 1)
    names = np.array(["good", "bad"])
    y = pd.Categorical(names[flags(score - 2)], levels)
    card = vf.AdditiveBoosting(0, class_weight="balanced").fit(X, y).scorecard(good=good)
    odds = 50 * 2 ** ((card.predict(new) - 600) / 20)
    share = (names[flags(new_score - 2, 1)] == good).mean()
    assert (odds / (1 + odds)).mean() == pytest.approx(share, abs=0.02)


def test_a_cards_reasons_are_the_columns_that_lose_most_points():
    card, X = classes_model().scorecard(), table(300, 1)[0]
    worst = X.iloc[[card.predict(X).argmin()]]
    lost = pd.Series(np.ravel(card.explain(worst).values), X.columns).sort_values()[:2]
    reasons = card.reasons(worst, top=2)
    assert reasons["column"].tolist() == lost.index.tolist()
    assert reasons["contribution"].tolist() == lost.tolist()
    assert (lost < 0).all()


def test_a_card_sends_measures_to_the_model_that_it_was_made_from():
    card, (X, score) = classes_model().scorecard(), table(300, 1)
    y = flags(score)
    for call in (
        lambda: card.predict_proba(X),
        lambda: card.score(X, y),
        lambda: card.importance("permutation", X, y),
    ):
        with pytest.raises(ValueError, match="a scorecard predicts points"):
            call()


@pytest.mark.parametrize("good", [0, 1])
def test_a_scorecard_is_whole_points_on_the_given_scale(good):
    model, X = classes_model(), table(20_000, 1)[0]
    card = model.scorecard(500, 4, 40, good=good)
    terms = card.terms()
    assert (terms["contribution"] % 1 == 0).all()
    assert terms[terms["rows"] > 0].groupby("term").size().max() <= 7
    assert_array_equal(add_up(card, strange_rows()), card.predict(strange_rows()))
    log_odds = (card.predict(X) - 500) / 40 * np.log(2) + np.log(4)
    errors = (log_odds if good else -log_odds) - model.predict_raw(X)
    assert abs(errors.mean()) < 0.03
    assert errors.std() < 0.2
    assert str(vf.load_model(card.to_bytes())) == str(card)


@pytest.mark.parametrize("double", [20, 1])
def test_a_scorecard_reports_its_cost_on_held_out_rows(double):
    X, score = table(50_000, 1)
    y, model = flags(score - 3 * X["u"] * X["v"], 1), classes_model()
    card = model.scorecard(600, 1, double)
    words = str(card).splitlines()[2].replace(":", "").replace(",", "").split()
    reported = float(words[3]) - float(words[8])
    shares = expit((600 - card.predict(X)) / double * np.log(2))
    assert reported == pytest.approx(
        log_loss(y, shares) - log_loss(y, model.predict_proba(X)), abs=0.004
    )


def test_bad_input_is_refused():
    X, score = table(100)
    with pytest.raises(ValueError, match="two classes"):
        numbers_model().scorecard()
    with pytest.raises(ValueError, match='good must be "0" or "1"'):
        classes_model().scorecard(good="yes")
    with pytest.raises(ValueError, match="odds must be"):
        classes_model().scorecard(odds=0)
    with pytest.raises(ValueError, match="pairs must be"):
        vf.AdditiveBoosting(-1).fit(X, score)
    with pytest.raises(ValueError, match="AdditiveBoosting takes"):
        vf.AdditiveBoosting().fit(X, np.column_stack([score, score]))
    with pytest.raises(ValueError, match="at most 5000 columns"):
        vf.AdditiveBoosting().fit(np.eye(3, 5001), [1.0, 2, 3])
