"""Interrupts, forks, threads and exhausted resources."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.generated import mixed_problem
from support.models import EXACT_MODELS, MODELS, every_model
from support.processes import run_script

pytestmark = pytest.mark.slow

every_model_name = pytest.mark.parametrize("name", MODELS)


@pytest.mark.parametrize("name", EXACT_MODELS)
def test_ctrl_c_ends_a_fit_and_leaves_the_previous_model(name):
    """Alternating labels give a tree as deep as the table is long, which takes hours to grow.

    Bins keep a tree small, so the binned booster takes as long by its number of rounds.
    """
    script = """
        import signal, threading
        model = EXACT_MODELS[sys.argv[1]](max_depth=None).fit([[1], [2]], ["a", "b"])
        before = model.to_bytes()
        if model.get_params().get("max_bins"):
            model.set_params(ntrees=10**6)
        X, y = np.arange(1e6).reshape(-1, 1), np.arange(10**6) % 2 == 0
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threads = set(os.listdir("/proc/self/task"))
        for n_jobs in (1, 3):
            timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
            timer.start()
            with pytest.raises(KeyboardInterrupt):
                model.set_params(n_jobs=n_jobs).fit(X, y)
            timer.join()
            assert model.to_bytes() == before
        assert set(os.listdir("/proc/self/task")) - {str(timer.native_id)} == threads
        print(*model.predict([[1], [2]]))
    """
    assert run_script(script, name).stdout == "a b\n"


def test_ctrl_c_ends_the_trials_of_automatic_boosting():
    script = """
        import signal, threading
        X = np.random.default_rng(0).random((30_000, 60))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model = MODELS["automatic boosting"](n_jobs=3, learning_rate=0.001)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            model.fit(X, X.sum(axis=1))
        print(model.__sklearn_is_fitted__())
    """
    assert run_script(script).stdout == "False\n"


@pytest.mark.parametrize(("splitter", "rows"), [("optimal", 5000), ("lookahead", 1_000_000)])
def test_ctrl_c_ends_a_planning_search(splitter, rows):
    script = """
        import signal, threading
        X = np.random.default_rng(0).random((int(sys.argv[2]), 21))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model = vf.DecisionTree(3, splitter=sys.argv[1], n_jobs=3)
        threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            model.fit(X[:, 1:], X[:, 0])
        print(model.__sklearn_is_fitted__())
    """
    assert run_script(script, splitter, str(rows)).stdout == "False\n"


def test_a_threaded_fit_in_a_forked_worker():
    script = """
        import multiprocessing
        X = np.random.default_rng(0).random((30_000, 6))
        def fit(name):
            return MODELS[name](n_jobs=3).fit(X, X.sum(axis=1)).to_bytes()
        expected = list(map(fit, MODELS))
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(fit, MODELS) == expected)
    """
    assert run_script(script).stdout == "True\n"


def test_a_very_deep_tree_on_a_small_stack():
    script = """
        import pickle, threading
        from concurrent.futures import ThreadPoolExecutor
        X, y = np.arange(1.0, 20_001).reshape(-1, 1), np.arange(20_000) % 2 == 0
        def work():
            tree = vf.DecisionTree(None).fit(X, y)
            for copy in (vf.load_model(tree.to_bytes()), pickle.loads(pickle.dumps(tree))):
                assert (copy.predict(X) == y).all()
            assert len(tree.rules()) < 200 * len(tree.splits())
            assert tree.pruning_path()["leaves"].iloc[-1] == len(tree.prune(1).splits()) == 1
            assert tree.importance().tolist() == [1]
            return str(tree)
        threading.stack_size(128 * 1024)
        with ThreadPoolExecutor(1) as pool:
            print(pool.submit(work).result())
    """
    assert "20000 leaves, depth 19999" in run_script(script).stdout.replace("20,000", "20000")


def test_running_out_of_memory_is_a_memory_error():
    script = """
        # Too many rows for the address space that the allocator holds in reserve.
        X = np.random.default_rng(0).random((4_000_000, 5))
        y = X[:, 0].copy()
        for make in MODELS.values():
            model = make(n_jobs=2).fit(X[:50], y[:50])
            before = model.to_bytes()
            for megabytes in (2, 12, 30):
                limit_memory(megabytes)
                with pytest.raises(MemoryError):
                    model.fit(X, y)
                limit_memory(None)
                assert model.to_bytes() == before
            assert model.fit(X[:5000], y[:5000]).score(X[-999:], y[-999:]) > 0.5
        print("survived")
    """
    assert run_script(script).stdout == "survived\n"


def test_a_full_disk_leaves_the_old_file(tmp_path):
    script = """
        import resource
        X = np.random.default_rng(0).random((3000, 2))
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
        for make in MODELS.values():
            with pytest.raises(OSError, match="model.vf"):
                make(max_depth=9).fit(X, X[:, 0]).save(sys.argv[1])
    """
    path = tmp_path / "model.vf"
    path.write_bytes(b"the old file")
    run_script(script, path)
    assert path.read_bytes() == b"the old file"
    assert list(tmp_path.iterdir()) == [path]


@every_model
def test_threads_predict_while_one_refits(make):
    X, y = mixed_problem("gini", 500)
    problems = [(X, np.array(list("abc"))[y]), (X.iloc[:, :0:-1], y == 1)]
    model = make()
    answers = [model.fit(*problem).predict(X).tolist() for problem in problems]

    def predict():
        return all(model.predict(X).tolist() in answers for _ in range(50))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            readers = [pool.submit(predict) for _ in range(4)]
            while not all(reader.done() for reader in readers):
                for problem in problems:
                    model.fit(*problem)
    finally:
        sys.setswitchinterval(interval)
    assert all(reader.result() for reader in readers)


def test_the_progress_bar_needs_an_interactive_session():
    script = """
        import signal
        X, y = np.arange(1e6).reshape(-1, 1), np.arange(10**6) % 2 == 0
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        def fit_for_a_while():
            signal.alarm(3)
            with pytest.raises(KeyboardInterrupt):
                vf.RandomForest(7, None, bootstrap=False, n_jobs=1).fit(X, y)
        fit_for_a_while()
        sys.ps1 = ">>> "
        vf.RandomForest().fit(X[:99], y[:99])
        print("|", end="", file=sys.stderr)
        fit_for_a_while()
    """
    result = run_script(script)
    quiet, shown = result.stderr.split("|")
    assert quiet == result.stdout == ""
    assert "0/7 trees" in shown
    assert shown.splitlines()[-1].isspace()


def test_a_decimal_comma_changes_neither_files_nor_rules(tmp_path):
    """Few machines have such a locale, so the test compiles one that defines only numbers."""
    characters, source = tmp_path / "characters", tmp_path / "source"
    entries = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    characters.write_text(f"<code_set_name> ASCII\nCHARMAP\n{entries}END CHARMAP\n")
    source.write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    # It warns of the other categories, and so exits with 1.
    subprocess.run(["localedef", "-c", "-f", characters, "-i", source, tmp_path / "comma"])
    script = """
        import locale
        X, y = np.arange(3000.0).reshape(-1, 1) / 7, pd.Categorical(np.arange(3000) // 1000 + 0.5)
        def outputs():
            models = [make(class_weight={1.5: 2.5}).fit(X, y) for make in MODELS.values()]
            return [(model.to_bytes(), model.rules(), str(model)) for model in models]
        expected = outputs()
        os.environ["LOCPATH"] = sys.argv[1]
        locale.setlocale(locale.LC_NUMERIC, "comma")
        print(locale.str(1.5), outputs() == expected)
    """
    assert run_script(script, tmp_path).stdout == "1,5 True\n"
