"""Tables with many categories, sparse tables, and one record at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.ensemble import RandomForestClassifier

import vectorforge_py as vf

from .boosting import OURS, contenders, held_out_loss
from .timing import THREADS, duration, looped, measure_fit, print_table, race, ratio
from .workloads import Workload, documents, load_split, movielens, raw_flights

Row = dict[str, object]
LIGHT = ("LightGBM", "LightGBM, quantised")


def _boosters(*peers: str, mode: str = "classification") -> dict[str, Any]:
    models = contenders(mode)
    models["XGBoost"].set_params(enable_categorical=True)
    return {who: models[who] for who in (OURS, *peers)}


def _compare(
    label: str, models: dict[str, Any], data: Workload, held_out: Workload
) -> Iterator[Row]:
    fits = race({who: partial(model.fit, *data) for who, model in models.items()}, 5, 4)
    method = "predict" if data.mode == "regression" else "predict_proba"
    batches = race(
        {who: partial(getattr(m, method), held_out.X) for who, m in models.items()}, 5, 1
    )
    for who, model in models.items():
        yield {
            "Workload": label if who == OURS else "",
            "Library": who,
            "Fit": duration(fits[who]),
            "× vectorforge's time": ratio(fits[who] / fits[OURS]),
            "Prediction": duration(batches[who]),
            "Held-out loss": f"{held_out_loss(model, held_out):.4f}",
        }


def _comparisons(on_flights: dict[str, Any]) -> Iterator[Row]:
    yield from _compare("raw flights, boosting", on_flights, *raw_flights())
    yield from _compare("movielens, boosting", _boosters(*LIGHT, mode="regression"), *movielens())
    counts, weighted = (
        [documents(20_000, 5000, 20, seed, kind) for seed in (0, 1)] for kind in (True, False)
    )
    yield from _compare("counts, boosting", _boosters("LightGBM", "XGBoost"), *counts)
    yield from _compare("weighted, boosting", _boosters(*LIGHT), *weighted)
    forests = {
        OURS: vf.RandomForest(50, None, n_jobs=THREADS),
        "scikit-learn": RandomForestClassifier(50, n_jobs=THREADS, random_state=0),
    }
    yield from _compare("counts, forest", forests, *counts)


def _one_row(on_flights: dict[str, Any]) -> Iterator[Row]:
    frame, codes = raw_flights()[0].X[:1], load_split("flights")[0]
    on_codes = _boosters()[OURS].fit(*codes)
    calls = {
        "a numpy row, with categories as codes": partial(on_codes.predict, codes.X[:1]),
        "a dict": partial(on_flights[OURS].predict, frame.to_dict("records")[0]),
        "a one-row frame": partial(on_flights[OURS].predict, frame),
        "a one-row frame, in LightGBM": partial(on_flights["LightGBM"].predict, frame),
    }
    for name, seconds in race({name: looped(call, 50) for name, call in calls.items()}).items():
        yield {"Input": name, "Time": duration(seconds / 50)}


def _large_sparse(rows: int) -> Iterator[Row]:
    for name in ("counts", "weighted"):
        load = partial(documents, rows, rows // 10, 50, counts=name == "counts")
        X = load().X
        stored = X.data.nbytes + X.indices.nbytes + X.indptr.nbytes
        extra, seconds = measure_fit(_boosters()[OURS].set_params(ntrees=10), load)
        yield {
            "Values": name,
            "Fit": duration(seconds),
            "Peak extra memory": f"{extra / 1e6:.0f} MB",
            "× the size of X": ratio(extra / stored),
        }


def run(quick: bool) -> None:
    on_flights, rows = _boosters(*LIGHT, "XGBoost"), 50_000 if quick else 1_000_000
    print_table("Categories and sparse tables", _comparisons(on_flights))
    print_table("One flight through 100 boosted trees", _one_row(on_flights))
    print_table(f"10 rounds of boosting on a sparse {rows:,} x {rows // 10:,}", _large_sparse(rows))
