"""The model file, pickle and copies."""

import copy
import pickle
import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from support import tables
from support.generated import CRITERIA, mixed_problem, mode_for
from support.models import every_model, with_options

import vectorforge_py as vf

COPIES = {
    "file": lambda model: vf.load_model(model.to_bytes()),
    "pickle": lambda model: pickle.loads(pickle.dumps(model)),
    "pickle protocol 0": lambda model: pickle.loads(pickle.dumps(model, 0)),
    "deepcopy": copy.deepcopy,
}
VERSION = slice(8, 12)


def sealed(stored):
    """The bytes with their checksum put right."""
    return bytes(stored[:-4]) + struct.pack("<I", zlib.crc32(stored[:-4]))


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("how", COPIES)
def test_a_copy_is_the_same_and_independent(make, criterion, how):
    X, y = mixed_problem(criterion)
    weights = np.random.default_rng(0).random(len(y))
    model = make(criterion=criterion, mode=mode_for(criterion)).fit(X, y, weights)
    stored, twin = model.to_bytes(), COPIES[how](model)
    assert type(twin) is type(model)
    assert twin.to_bytes() == stored
    assert_array_equal(twin.predict(X), model.predict(X))
    assert_array_equal(twin.importance(), model.importance())
    assert_frame_equal(twin.splits(), model.splits(), check_exact=True)
    assert (str(twin), twin.rules()) == (str(model), model.rules())
    assert twin.fit(X[:50], y[:50]).to_bytes() != stored
    assert model.to_bytes() == stored


@every_model
@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": None, "min_samples_leaf": 3, "threshold": "observed", "seed": 7},
        {"class_weight": {False: 2}, "monotonic_cst": {"normal": -1}, "max_leaf_nodes": 9},
        {"class_weight": "balanced", "mtry": 2, "ccp_alpha": 0.001, "splitter": "random"},
        {"max_bins": None, "max_samples": 0.5, "early_stopping_rounds": 2, "l2_regularization": 1},
    ],
    ids=str,
)
def test_a_loaded_model_refits_to_the_same_bytes(make, options):
    X, y = mixed_problem()
    stored = with_options(make, **options).fit(X, y > 0).to_bytes()
    assert vf.load_model(stored).fit(X, y > 0).to_bytes() == stored


@every_model
def test_pickle_keeps_the_type_of_the_labels(make):
    X, y = tables.iris()
    model = make(mode="classification").fit(X, pd.factorize(y)[0].astype(np.int8))
    assert_array_equal(COPIES["pickle"](model).predict(X), model.predict(X), strict=True)


@every_model
def test_save_and_load(make, tmp_path):
    model, path = make().fit(*tables.penguins()), tmp_path / "modèle 日本.vf"
    path.write_text("an older file")
    model.save(path)
    assert vf.load_model(str(path)).to_bytes() == path.read_bytes() == model.to_bytes()
    with pytest.raises(FileNotFoundError, match="absent"):
        model.save(tmp_path / "absent" / "model.vf")
    with pytest.raises(IsADirectoryError):
        model.save(tmp_path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
@every_model
def test_a_damaged_file_says_how(make):
    stored = make(max_depth=1).fit(*tables.penguins()).to_bytes()
    for size in range(1, len(stored)):
        with pytest.raises(ValueError, match="truncated"):
            vf.load_model(stored[:size])
    for position in range(len(stored)):
        flipped = bytearray(stored)
        flipped[position] ^= 0x10
        with pytest.raises(ValueError, match=r"corrupt|truncated|not a vectorforge"):
            vf.load_model(flipped)
    newer = bytearray(stored)
    newer[VERSION] = struct.pack("<I", 99)
    faults = {"newer": sealed(newer), "empty": b"", "longer": stored + b"\n", "not a": b"a,b\n1,2"}
    for message, fault in faults.items():
        with pytest.raises(ValueError, match=message):
            vf.load_model(fault)


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("criterion", ["gini", "quantile"])
def test_damage_behind_a_valid_checksum_is_refused_or_harmless(make, criterion):
    X, y = mixed_problem(criterion, 30)
    stored = make(criterion=criterion, mode=mode_for(criterion)).fit(X, y).to_bytes()
    assert sealed(stored) == stored
    rng, refused = np.random.default_rng(0), 0
    for position in rng.integers(len(stored), size=400):
        changed = bytearray(stored)
        changed[position] = rng.choice([0, 1, 2, 127, 255])
        try:
            model = vf.load_model(sealed(changed))
            assert len(model.predict(X)) == len(X)
            assert model.rules().startswith(f"[{model.splits().node[0]}] all rows")
        except ValueError:
            refused += 1
    assert 0 < refused < 400


def test_saving_over_a_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "model.vf"
    path.touch()
    path.chmod(0o666)
    vf.DecisionTree().fit([[0], [1]], [0, 1]).save(path)
    assert path.stat().st_mode & 0o777 == 0o666


@pytest.mark.parametrize("model", [vf.DecisionTree(), vf.KNN(1)], ids=["tree", "KNN"])
@pytest.mark.parametrize(
    ("level", "damaged"), [(b"low-", b"lox-"), (b"mid-", b"low-"), (b"mid-", b"high")]
)
def test_levels_that_do_not_match_the_classes_are_refused(model, level, damaged):
    y = pd.Categorical(["low-", "high"], ["low-", "mid-", "high"])
    stored = model.fit([[0], [1]], y).to_bytes()
    with pytest.raises(ValueError, match=r"classes\.level"):
        vf.load_model(sealed(damaged.join(stored.rsplit(level, 1))))
