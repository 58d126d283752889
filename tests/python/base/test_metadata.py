"""The user's own text in a model file."""

import pickle
from pathlib import Path

import pytest
from sklearn.preprocessing import FunctionTransformer
from support import tables

import vectorforge_py as vf

PAIRS = {"trained on": "2026-03, 日本", "note": 'a "b"\nc', "empty": ""}
MODELS = {
    "tree": lambda: vf.DecisionTree(),
    "linear": lambda: vf.SoftmaxRegression(),
    "pipeline": lambda: vf.Pipeline([vf.StandardScaler(), vf.DecisionTree()]),
    "blocks": lambda: vf.ColumnTransformer(["sepal width (cm)"], [], vf.StandardScaler()),
}


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_metadata_stays_with_a_loaded_model_until_it_is_refitted(make, tmp_path):
    X, y = tables.iris()
    model, path = make().fit(X, y), tmp_path / "model.vf"
    model.save(path, metadata=PAIRS)
    assert model.metadata_ == {}
    loaded = vf.load_model(path)
    assert list(loaded.metadata_.items()) == list(PAIRS.items())
    assert loaded.to_bytes() == path.read_bytes()
    assert pickle.loads(pickle.dumps(loaded)).metadata_ == PAIRS

    loaded.save(path, metadata={"note": "new"})
    assert vf.load_model(path).metadata_ == {"note": "new"}
    loaded.save(path, metadata={})
    assert path.read_bytes() == model.to_bytes()
    assert loaded.fit(X, y).metadata_ == {}


def test_a_file_of_format_1_takes_metadata_as_format_2(tmp_path):
    old = next((Path(__file__).parents[2] / "fixtures").glob("*1/*.vf"))
    vf.load_model(old).save(tmp_path / "new.vf", metadata=PAIRS)
    assert (old.read_bytes()[8], (tmp_path / "new.vf").read_bytes()[8]) == (1, 2)
    assert vf.load_model(tmp_path / "new.vf").to_bytes() == (tmp_path / "new.vf").read_bytes()


def test_a_pipeline_without_a_file_has_none():
    assert vf.Pipeline([FunctionTransformer(), vf.DecisionTree()]).fit([[1]], [1]).metadata_ == {}


@pytest.mark.parametrize(
    "metadata", [{"a": 1}, {1: "a"}, ["a"], {"": "a"}, {"a": "\0"}, {"a": "\ud800"}], ids=ascii
)
def test_anything_but_pairs_of_text_is_refused(metadata, tmp_path):
    with pytest.raises((TypeError, ValueError), match="metadata"):
        vf.DecisionTree().fit([[1]], [1]).save(tmp_path / "model.vf", metadata=metadata)
    assert not (tmp_path / "model.vf").exists()
