"""Whatever fits also saves, explains and exports, alike on any threads and in both languages."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from support import engines, sweep
from support.exported import assert_agrees

import vectorforge_py as vf
from vectorforge_py import r

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*is free text")]


def engine_for(seed):
    name = ["duckdb", "sqlite", "onnx", "c"][seed % 4]

    def run(model, X):
        return getattr(engines, f"run_{name}")(model, X)

    run.name = name
    return run


def explained_scores(model, X):
    if hasattr(model, "predict_raw"):
        return model.predict_raw(X)
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)


def check_explanations(model, X, background):
    for explanation in model.explain(X), model.explain(X, background=background):
        total = explanation.values.sum(axis=1) + explanation.base_values
        assert_allclose(total, explained_scores(model, X), atol=1e-8)


def check_seed(seed):
    """Returns whether the fit was accepted."""
    template, X, y, arguments, new = sweep.draw(seed)
    try:
        model = clone(template).set_params(n_jobs=1).fit(X, y, **arguments)
    except ValueError:
        with pytest.raises(r.RError):
            r.fit(template, X, y, **arguments)
        return False
    stored, expected = model.to_bytes(), model.predict(new)
    assert clone(template).set_params(n_jobs=3).fit(X, y, **arguments).to_bytes() == stored
    assert r.fit(template, X, y, **arguments).to_bytes() == stored

    loaded = vf.load_model(stored)
    assert_array_equal(loaded.predict(new), expected)
    assert_array_equal(r.run("unname(model$apply(X))", model=loaded, X=new), model.apply(new))
    assert np.isfinite(loaded.importance()).all()
    if not isinstance(model, vf.AdaBoost):
        check_explanations(loaded, new, X[:20])
    assert_agrees(engine_for(seed), loaded, new)
    return True


def test_random_options_together():
    accepted = 0
    for seed in range(sweep.SEEDS):
        try:
            accepted += check_seed(seed)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    assert accepted > sweep.SEEDS / 2
