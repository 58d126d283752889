"""The committed files of each format open in both languages, and give what they gave when saved."""

import re
import subprocess

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.fixtures import FOLDERS, output, read_cells, read_table

import vectorforge_py as vf
from vectorforge_py._base.model import Model


def outputs_in(folder):
    return sorted(path.name for path in folder.glob("*.*.csv"))


def test_the_format_that_is_written_has_a_folder():
    ids = {"id": [f"row {k}" for k in range(40)]}
    assert vf.DecisionTree().fit(ids, range(40)).to_bytes()[8] == max(FOLDERS)
    assert vf.StandardScaler().fit([[1]]).to_bytes()[8] == 2


def test_every_kind_of_model_has_a_file():
    exports = [getattr(vf, name) for name in vf.__all__ if name not in vf.sklearn.__all__]
    kinds = {kind for kind in exports if isinstance(kind, type) and issubclass(kind, Model)}
    # No new fit is written in format 1.
    paths = [path for v, folder in FOLDERS.items() if v > 1 for path in folder.glob("*.vf")]
    assert {type(vf.load_model(path)) for path in paths} == kinds


@pytest.mark.parametrize(
    "array",
    [
        "abridged.column",
        "formats.name",
        "terms.step",
        "fallback0.boosting.link",
        "fallback0.targets.leaf",
        "fallback0.spread.initial",
        "later.column",
        "results.holdout.by",
        "results.holdout.copies",
        "parameters.stops_by_recent",
        "columns.underscores",
        "columns.exact",
        "surrogates.unlisted",
        "results.imported.from",
    ],
)
def test_each_array_of_format_3_is_in_a_file_that_the_fuzzer_reads_whole(array):
    makefile = (FOLDERS[3].parents[1] / "native" / "Makefile").read_text("utf-8")
    longest = max(map(int, re.findall(r"-max_len=(\d+)", makefile)))
    files = [path.read_bytes() for path in FOLDERS[3].glob("*.vf")]
    assert any(array.encode() in file and len(file) <= longest for file in files)


@pytest.mark.parametrize("version", FOLDERS)
def test_every_file_has_outputs_and_its_folders_format(version):
    paths = list(FOLDERS[version].glob("*.vf"))
    with_outputs = {file.split(".")[0] for file in outputs_in(FOLDERS[version])}
    assert with_outputs == {path.stem for path in paths}
    assert {path.read_bytes()[8:12] for path in paths} == {version.to_bytes(4, "little")}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "file"), [(v, file) for v, folder in FOLDERS.items() for file in outputs_in(folder)]
)
def test_python_reproduces(version, file):
    name, kind, _ = file.split(".")
    actual = output(vf.load_model(FOLDERS[version] / f"{name}.vf"), kind, read_table())
    expected = read_cells(FOLDERS[version] / file)
    assert actual.shape == expected.shape
    if name.startswith("dense-") and expected.dtype == float:  # BLAS chooses the order of sums
        assert_allclose(actual, expected, rtol=0, atol=1e-12)
    else:
        assert_array_equal(actual, expected)


@pytest.mark.slow
@pytest.mark.parametrize("folder", FOLDERS.values(), ids=FOLDERS)
def test_r_reproduces_all(folder):
    command = ["Rscript", folder.parent / "check.R", folder]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert sorted(result.stdout.split()) == outputs_in(folder)
