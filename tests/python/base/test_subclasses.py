"""A user's own attributes and subclasses do not change a fit."""

import pytest
from sklearn.base import clone
from support import tables

import vectorforge_py as vf

KINDS = [
    vf.DecisionTree,
    vf.RandomForest,
    vf.GradientBoosting,
    vf.AdaBoost,
    vf.KMeans,
    vf.DecisionTreeClassifier,
    vf.RandomForestClassifier,
]


@pytest.mark.parametrize("kind", KINDS)
def test_extra_arguments_and_attributes_do_not_reach_the_core(kind, monkeypatch):
    seeded = {"random_state": 0} if "random_state" in kind().get_params() else {"seed": 0}

    class Annotated(kind):
        def __init__(self, note="none"):
            super().__init__(**seeded)
            self.note = note

    passed = []
    name = "fit_arrays" if kind is vf.KMeans else "fit"
    fit = getattr(vf._core, name)
    monkeypatch.setattr(vf._core, name, lambda *given: passed.append(given[1]) or fit(*given))
    model = clone(Annotated("first try"))
    model.author = "me"
    assert model.fit(*tables.iris()).to_bytes() == kind(**seeded).fit(*tables.iris()).to_bytes()
    assert passed[0] == passed[1]
