"""Using the model of an automatic fit, beside CatBoost's default model of the same table."""

import pickle
import time
import warnings
from functools import partial

import catboost

import vectorforge_py as vf

from .real_tables import UNSEEN, RealTable
from .timing import THREADS, duration, looped, print_table, race, ratio

TABLES = ("diamonds", "cells", "taxi", "weather")


def _row(table: RealTable, quick: bool) -> dict[str, object]:
    X, X_test, y, _ = table.split(most_rows=3000 if quick else 28_572)
    text = list(X.select_dtypes(exclude="number"))
    start = time.perf_counter()
    ours = vf.GradientBoosting(mode=table.mode, n_jobs=THREADS).fit(X, y)
    fit = time.perf_counter() - start
    make = catboost.CatBoostClassifier if table.classifies else catboost.CatBoostRegressor
    theirs = make(thread_count=THREADS, verbose=0, allow_writing_files=False, cat_features=text)
    theirs.fit(X.fillna(dict.fromkeys(text, "")), y)
    filled = X_test.fillna(dict.fromkeys(text, ""))
    method = "predict_proba" if table.classifies else "predict"

    def lead(our_call: partial[object], their_call: partial[object]) -> str:
        seconds = race({"ours": our_call, "theirs": their_call}, 7, 1, pause=0.1)
        return f"{duration(seconds['ours'])}, × {ratio(seconds['theirs'] / seconds['ours'])}"

    def their_shap_values() -> object:
        rows = catboost.Pool(filled, cat_features=text)
        return theirs.get_feature_importance(rows, type="ShapValues", thread_count=THREADS)

    strongest = ours.importance().idxmax()
    known = X.iloc[0].to_dict()
    records = {"known": known, "unseen": known | dict.fromkeys(text[:1], "never seen")}
    seconds = race(
        {"dependence": partial(ours.partial_dependence, X, strongest)}
        | {name: looped(partial(ours.predict, record), 100) for name, record in records.items()},
        3,
        1,
    )
    size = len(ours.to_bytes())
    return {
        "Table": f"{table.name}, {len(X):,} x {X.shape[1]}",
        "Rounds": ours.ntrees_,
        "Fit": duration(fit),
        "Prediction": lead(
            partial(getattr(ours, method), X_test),
            partial(getattr(theirs, method), filled, thread_count=THREADS),
        ),
        "SHAP values": lead(partial(ours.explain, X_test), partial(their_shap_values)),
        "File": f"{size / 1e3:.0f} kB, {size / len(pickle.dumps(theirs)):.2f} of theirs",
        "Partial dependence / fit": f"{seconds['dependence'] / fit:.3f}",
        "One record": duration(seconds["known"] / 100),
        "With an unseen label": duration(seconds["unseen"] / 100) if text else "",
    }


def run(quick: bool) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        rows = (_row(table, quick) for table in UNSEEN if table.name in TABLES)
        print_table("The default model, beside CatBoost's", rows)
