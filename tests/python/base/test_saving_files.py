"""What `save` does to the file that is already there, and the memory that it takes."""

import os
import stat
import tempfile
from pathlib import Path

import numpy as np
import pytest
from support.processes import run_script

import vectorforge_py as vf

MODEL = vf.DecisionTree().fit([[0], [1]], [0, 1])
OWNER, GROUP, OTHER = 61001, 61002, 61003

needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")
needs_root = pytest.mark.skipif(
    os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away"
)


@pytest.fixture
def shared():
    """A folder in which any user may make and rename files."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        yield Path(name)


def old_file(path, mode, contents=b"old"):
    path.write_bytes(contents)
    os.chown(path, OWNER, GROUP)
    path.chmod(mode)
    return path


def identity(path):
    found = path.stat()
    return found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)


def test_a_read_only_file_is_refused(tmp_path):
    path = tmp_path / "model.vf"
    path.write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"model\.vf"):
        MODEL.save(path)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_path_in_any_script_is_replaced_and_leaves_no_other_file(tmp_path):
    path = tmp_path / "Größe 日本" / "modèle 😀.vf"
    with pytest.raises(FileNotFoundError, match="modèle"):
        MODEL.save(path)
    path.parent.mkdir()
    path.write_bytes(b"old" * 10_000)
    MODEL.save(path)
    assert vf.load_model(path).to_bytes() == MODEL.to_bytes()
    assert list(path.parent.iterdir()) == [path]


@needs_links
def test_a_chain_of_dangling_links_is_written_through(tmp_path):
    (tmp_path / "models").mkdir()
    latest, current = tmp_path / "latest.vf", tmp_path / "models" / "current.vf"
    latest.symlink_to("models/current.vf")
    current.symlink_to("v2.vf")
    MODEL.save(latest)
    assert latest.is_symlink()
    assert current.is_symlink()
    assert (tmp_path / "models" / "v2.vf").read_bytes() == MODEL.to_bytes()


@needs_links
def test_a_link_that_leads_nowhere_is_an_error_and_stays(tmp_path):
    loop, lost = tmp_path / "loop.vf", tmp_path / "lost.vf"
    loop.symlink_to(loop)
    lost.symlink_to("absent/model.vf")
    for link in loop, lost:
        with pytest.raises(OSError, match=link.name):
            MODEL.save(link)
        assert link.is_symlink()


@needs_root
def test_root_keeps_the_owner_and_the_mode(tmp_path):
    path = old_file(tmp_path / "model.vf", 0o640)
    MODEL.save(path)
    assert identity(path) == (OWNER, GROUP, 0o640)
    assert path.read_bytes() == MODEL.to_bytes()


@needs_root
@pytest.mark.slow
def test_another_user_needs_permission_and_keeps_the_owner(shared):
    private = old_file(shared / "private.vf", 0o644)
    shorter = old_file(shared / "shorter.vf", 0o664)
    longer = old_file(shared / "longer.vf", 0o664, b"old" * 10_000)
    full = old_file(shared / "full.vf", 0o664)
    script = f"""
        import resource
        model = vf.DecisionTree().fit([[0], [1]], [0, 1])
        os.chdir(sys.argv[1])
        os.setgroups([{GROUP}]), os.setgid({OTHER}), os.setuid({OTHER})
        with pytest.raises(PermissionError):
            model.save("private.vf")
        model.save("shorter.vf"), model.save("longer.vf")
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        with pytest.raises(OSError, match="too large"):
            model.save("full.vf")
    """
    run_script(script, shared)
    assert private.read_bytes() == full.read_bytes() == b"old"
    assert shorter.read_bytes() == longer.read_bytes() == MODEL.to_bytes()
    assert identity(shorter) == identity(longer) == (OWNER, GROUP, 0o664)
    assert len(list(shared.iterdir())) == 4


def test_a_forest_that_is_packed_in_pieces_of_different_widths_loads_the_same():
    # A leaf's number of rows needs two bytes in some trees, and one in the others.
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(4000, 2)), rng.normal(size=4000)
    X[:380], y[:380] = 0, 0
    forest = vf.RandomForest(30, None, mode="regression", keep_targets=True).fit(X, y)
    loaded = vf.load_model(forest.to_bytes())
    assert loaded.splits().equals(forest.splits())
    assert np.array_equal(loaded.predict_quantiles(X, [0.3]), forest.predict_quantiles(X, [0.3]))


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["classification", "regression"])
def test_a_pipeline_saves_in_bounded_memory(mode, tmp_path):
    script = """
        from pathlib import Path

        def kilobytes(name):
            return int(Path("/proc/self/status").read_text().split(name + ":")[1].split()[0])

        rng = np.random.default_rng(0)
        X, y = rng.normal(size=(20_000, 2)), rng.integers(10, size=20_000)
        forest = vf.RandomForest(50, None, mode=sys.argv[1], n_jobs=1)
        model = vf.Pipeline([vf.StandardScaler(), forest]).fit(X, y)
        Path("/proc/self/clear_refs").write_text("5")  # This resets the peak.
        before = kilobytes("VmRSS")
        model.save(sys.argv[2])
        ratio = (kilobytes("VmHWM") - before) * 1024 / os.path.getsize(sys.argv[2])
        assert ratio <= 3, ratio
        assert np.array_equal(vf.load_model(sys.argv[2]).predict(X[:99]), model.predict(X[:99]))
    """
    run_script(script, mode, tmp_path / "model.vf")
