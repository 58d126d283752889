"""The committed files of format 1 open in both languages, and give what they gave when saved."""

import subprocess

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.fixtures import FOLDER, output, read_cells, read_table

import vectorforge_py as vf
from vectorforge_py._base.model import Model

MODELS = sorted(path.stem for path in FOLDER.glob("*.vf"))
EXPECTED = sorted(path.name for path in FOLDER.glob("*.*.csv"))


def test_every_kind_of_model_has_a_file_with_outputs():
    exports = [getattr(vf, name) for name in vf.__all__ if name not in vf.sklearn.__all__]
    kinds = {kind for kind in exports if isinstance(kind, type) and issubclass(kind, Model)}
    assert {type(vf.load_model(FOLDER / f"{name}.vf")) for name in MODELS} == kinds
    assert {file.split(".")[0] for file in EXPECTED} == set(MODELS)
    assert {(FOLDER / f"{name}.vf").read_bytes()[8:12] for name in MODELS} == {b"\1\0\0\0"}


@pytest.mark.parametrize("file", EXPECTED)
def test_python_reproduces(file):
    name, kind, _ = file.split(".")
    actual = output(vf.load_model(FOLDER / f"{name}.vf"), kind, read_table())
    expected = read_cells(FOLDER / file)
    assert actual.shape == expected.shape
    if name.startswith("dense-") and expected.dtype == float:  # BLAS chooses the order of sums
        assert_allclose(actual, expected, rtol=0, atol=1e-12)
    else:
        assert_array_equal(actual, expected)


def test_r_reproduces_all():
    command = ["Rscript", FOLDER.parent / "check.R", FOLDER]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert sorted(result.stdout.split()) == EXPECTED
